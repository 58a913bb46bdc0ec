"""The real `ibgamer ui`, in a home of its own."""

import contextlib
import itertools
import json
import os
import re
import subprocess
import sys
import time

import httpx

from tests.support import DEFINITION, PROFILE, action, page

PATIENCE_SECONDS = 120

# The red of the whole page is the count of ticks, so a picture tells which step it shows.
COUNTER = page("""
var seen = {ticks: 0, presses: 0, label: "<img src=x onerror=alert(1)>"}, score = 0;
onkeydown = (event) => { if (event.key === "x") score = ++seen.presses; };
document.documentElement.style.background = "black";
setInterval(() => {
  document.documentElement.style.background = `rgb(${(++seen.ticks * 8) % 256}, 0, 0)`;
}, 32);
""")
WAITS = {"actions": [action("wait"), action("press", keys=["x"])]}

_numbers = itertools.count(1)


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never came."
        time.sleep(0.05)
    return found


class Ui:
    def __init__(self, home, process):
        self.home = home
        self.process = process
        self.address = re.search(r"http://\S+", process.stdout.readline())[0]
        self.url = self.address.partition("/?")[0].rstrip("/")
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE_SECONDS, trust_env=False)

    def call(self, method, path, **body):
        answer = self.http.request(method, f"/api{path}", json=body if method != "GET" else None)
        assert answer.is_success, answer.text
        return answer.json()

    def add(self, html=COUNTER, profiles=(WAITS,), files=None, **definition):
        """A game of the library. Keywords replace keys of game.json."""
        id = f"sample-{next(_numbers)}"
        contents = {"index.html": html, "game.json": json.dumps({"id": id, **DEFINITION, **definition})}
        for number, profile in enumerate(profiles, 1):
            contents[f"profiles/v{number}.json"] = json.dumps(PROFILE | profile)
        for name, text in (contents | (files or {})).items():
            path = self.home / "library" / id / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return id

    def finished(self, job):
        return until(lambda: (found := self.call("GET", f"/jobs/{job['id']}"))["ended"] and found)

    def stop_jobs(self):
        for job in self.call("GET", "/jobs")["jobs"]:
            self.finished(self.call("POST", f"/jobs/{job['id']}/stop"))


@contextlib.contextmanager
def serving(home, *arguments):
    with (home / "log").open("w+", encoding="utf-8") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "ibgamer", "ui", "--port", "0", *arguments],
            stdout=subprocess.PIPE,
            stderr=log,
            encoding="utf-8",
            env=os.environ | {"IBGAMER_HOME": str(home), "COLUMNS": "200"},
        )
        with process:
            try:
                ui = Ui(home, process)
                with ui.http:
                    yield ui
            finally:
                process.terminate()
        log.seek(0)
        assert "Traceback" not in (said := log.read()), said


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)
