"""A stand-in for `claude` or `codex`. It logs each run and acts out the next step of a script."""

import json
import os
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

name, arguments = Path(sys.argv[1]), sys.argv[2:]
script = json.loads(name.with_suffix(".script").read_text())

if arguments in (["auth", "status"], ["login", "status"]):
    print(json.dumps({"loggedIn": script["logged_in"]}))
    sys.exit(not script["logged_in"])
if arguments == ["debug", "models"]:
    print(script["models"])
    sys.exit()

log = name.with_suffix(".log")
step = script["steps"][len(log.read_text().splitlines())]
sleeper = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
children = [subprocess.Popen(sleeper, start_new_session=away) for away in step.get("children", [])]
images = [path for flag, path in pairwise(arguments) if flag == "-i"]
run = {
    "arguments": arguments,
    "stdin": sys.stdin.buffer.read().decode(),
    "environment": dict(os.environ),
    "folder": [path.name for path in Path().iterdir()],
    "images": [Path(part).read_bytes().hex() for path in images for part in path.split(",")],
    "pids": [os.getpid(), *(child.pid for child in children)],
}
with log.open("a") as file:
    print(json.dumps(run), file=file)

for event in step.get("events", []):
    sys.stdout.buffer.write(json.dumps(event, ensure_ascii=False).encode() + b"\n")
if "last_message" in step:
    Path(arguments[arguments.index("-o") + 1]).write_bytes(step["last_message"].encode())
sys.stderr.write(step.get("stderr", ""))
time.sleep(step.get("sleep", 0))
sys.exit(step.get("code", 0))
