import json
import os
import re
import subprocess
import sys
import sysconfig
import zipfile

import httpx

from tests.support import ROOT, ibgamer


def test_the_wheel_plays_and_serves_the_ui_with_no_checkout_and_no_node(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    [wheel] = tmp_path.glob("*.whl")
    tops = {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert tops == {"ibgamer", "ibgamer_laya"}

    # The dependencies are borrowed as a plain folder, which leaves its link to the checkout unread.
    venv, python = tmp_path / "venv", tmp_path / "venv/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    install = ["--python", python, "install", "--quiet", "--no-deps", "--no-index", "--no-compile", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for missing in ("torch", "transformers", "sklearn", "gymnasium", "ray"):
        (packages / f"{missing}.py").write_text("raise ImportError('not in the base install')")
    (venv / "bin/node").write_text("#!/bin/sh\nexit 127\n")
    (venv / "bin/node").chmod(0o755)
    run = {
        "cwd": tmp_path,
        "env": os.environ | {"PATH": f"{venv / 'bin'}:{os.environ['PATH']}"},
        "text": True,
    }

    where = subprocess.check_output([python, "-c", "from ibgamer.files import DATA; print(DATA)"], **run)
    assert where.startswith(str(packages))
    for engine in ("rules", "mlp", "laya"):
        command = ["ibgamer", "play", "runner", "--engine", engine, "--seed", "1", "--seconds", "5", "--json"]
        assert json.loads(subprocess.check_output(command, **run))["episodes"][0]["ended"] == "time-up"
    with subprocess.Popen(["ibgamer", "ui", "--port", "0"], stdout=subprocess.PIPE, **run) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0].rstrip("/")
            html = httpx.get(url, trust_env=False, timeout=60).text
            script = re.search(r'src="\.?/?([^"]+\.js)"', html)[1]
            assert httpx.get(f"{url}/{script}", trust_env=False).status_code == 200
        finally:
            server.terminate()


def test_doctor_says_what_is_ready_and_how_to_get_the_rest(tmp_path):
    well = ibgamer("doctor", "--json", TYPESAFE_API_KEY="a-secret-key")
    checks = {check["name"]: check for check in well.json["checks"]}
    assert (well.code, "a-secret-key" in well.out) == (0, False)
    assert all(checks[name]["ready"] for name in ("browser", "WebGL", "learn extra", "Jev key"))
    assert (checks["trainer"]["ready"], checks["trainer"]["fix"]) == (
        False,
        "ibgamer trainer --provider files",
    )

    ill = ibgamer("doctor", IBGAMER_BROWSER=tmp_path / "none")
    assert (ill.code, "playwright install" in ill.out) == (1, True)


def test_help_imports_no_verb():
    script = "import sys; sys.argv = ['ibgamer', '--help']; from ibgamer.cli.main import main\n"
    script += "try: main()\nfinally: print(sorted({'pydantic', 'playwright', 'numpy'} & set(sys.modules)))"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "playtest" in printed
    assert printed.endswith("[]\n")
