"""The real scripts, in a checkout where pip, the browser and every tool are stand-ins."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

SCRIPTS = Path(__file__).parent.parent / "scripts"

PIP = """
import os, sys, time
if "install" in sys.argv:
    print("pip is chatty", sys.stdin.read())
    print("pip", sys.argv[-1], file=open(os.environ["CALLS"], "a"))
    time.sleep(float(os.environ.get("PIP_SECONDS", 0)))
    sys.exit("PIP_FAILS" in os.environ)
"""
FIND = """
import os, sys
print(os.path.abspath("browser")) if os.path.exists("browser") else sys.exit(2)
"""
PLAYWRIGHT = """
import os, sys
print("playwright", sys.argv[1], file=open(os.environ["CALLS"], "a"))
sys.exit("Error: no network")
"""


def write(path: Path, text: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def program(path: Path, body: str = "") -> None:
    write(path, f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@dataclass
class Checkout:
    root: Path
    tools: Path
    log: Path

    def run(self, script: str | Path, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.root / "scripts" / script, *arguments],
            cwd=self.tools,
            env={"PATH": str(self.tools), "CALLS": str(self.log), **variables},
            input="typed",
            capture_output=True,
            text=True,
        )

    def calls(self) -> list[str]:
        return self.log.read_text().splitlines()

    def site_packages(self) -> Path:
        return Path(sysconfig.get_path("purelib", "venv", {"base": str(self.root / ".venv")}))


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    """PATH holds no real package manager, so nothing can be installed."""
    checkout = Checkout(tmp_path / "a checkout", tmp_path / "tools", tmp_path / "calls")
    root, tools = checkout.root, checkout.tools
    shutil.copytree(SCRIPTS, root / "scripts")
    venv.create(root / ".venv", symlinks=True)
    for name in ("pyproject.toml", "package.json", "package-lock.json", "ibgamer/browser/__init__.py"):
        write(root / name)
    write(root / "pip.py", PIP)
    write(root / "playwright.py", PLAYWRIGHT)
    write(root / "ibgamer/browser/find.py", FIND)
    write(root / "pytest.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    program(root / "browser")
    program(root / ".venv/bin/ibgamer", 'printf "%s|" "$@"')
    program(tools / "sudo", 'exec "$@"')
    program(tools / "node", "echo v22.0.0")
    program(tools / "npm", 'echo npm "$1" >> "$CALLS"')
    for name in ("sh", "env", "true", "cat", "dirname", "readlink"):
        (tools / name).symlink_to(shutil.which(name) or name)
    (tools / "python3").symlink_to(os.path.realpath(sys.executable))
    return checkout


def test_start_installs_once_and_opens_the_ui(checkout: Checkout) -> None:
    first, second = checkout.run("start"), checkout.run("start")
    assert first.stdout == second.stdout == "ui|--open|"
    assert "pip is chatty" in first.stderr
    assert second.stderr == ""
    assert checkout.calls() == ["pip ."]


def test_only_a_command_that_teaches_installs_pytorch(checkout: Checkout) -> None:
    checkout.run("start", "play", "runner", "--engine", "laya")
    assert checkout.calls() == ["pip ."]
    checkout.run("start", "train", "runner", "--engine=mlp")
    checkout.run("start", "distill", "runner")
    assert checkout.calls() == ["pip .", "pip .[learn]"]


def test_start_through_a_link_keeps_the_callers_folder_streams_and_exit_code(checkout: Checkout) -> None:
    program(checkout.root / ".venv/bin/ibgamer", 'printf "%s|" "$@" "$(pwd -P)" "$(cat)"; exit 7')
    link = checkout.tools / "link"
    link.symlink_to(checkout.root / "scripts/start")
    result = checkout.run(link, "two words", "")
    assert (result.returncode, result.stdout) == (7, f"two words||{checkout.tools}|typed|")


def test_no_wrapper_stands_between_the_caller_and_signals(checkout: Checkout) -> None:
    program(checkout.root / ".venv/bin/ibgamer", "kill -TERM $$")
    assert checkout.run("start").returncode == -signal.SIGTERM


def test_two_starts_at_once_install_once(checkout: Checkout) -> None:
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: checkout.run("start", PIP_SECONDS="0.5"), range(2)))
    assert [result.returncode for result in results] == [0, 0]
    assert checkout.calls() == ["pip ."]


def test_a_changed_pyproject_installs_again(checkout: Checkout) -> None:
    checkout.run("start")
    write(checkout.root / "pyproject.toml", "# changed")
    assert checkout.run("start").returncode == 0
    assert checkout.calls() == ["pip .", "pip ."]


def test_an_unfinished_install_is_redone_without_its_half_unpacked_packages(checkout: Checkout) -> None:
    assert checkout.run("start", PIP_FAILS="1").returncode == 2
    write(checkout.site_packages() / "half-1.dist-info/METADATA")
    write(checkout.site_packages() / "whole-1.dist-info/INSTALLER")
    assert checkout.run("start").returncode == 0
    assert checkout.calls() == ["pip .", "pip ."]
    assert [path.name for path in checkout.site_packages().iterdir()] == ["whole-1.dist-info"]


@pytest.mark.parametrize("damage", ["interpreter gone", "checkout moved"])
def test_a_broken_environment_is_rebuilt(checkout: Checkout, damage: str) -> None:
    checkout.run("start")
    if damage == "interpreter gone":
        (checkout.root / ".venv/bin/python").unlink()
    else:
        checkout.root = checkout.root.rename(checkout.root.with_name("moved"))
    assert "Creating" in checkout.run("start").stderr
    assert (checkout.root / ".venv/bin/python").exists()
    assert checkout.calls() == ["pip .", "pip ."]


def test_no_python_names_the_version_needed(checkout: Checkout) -> None:
    shutil.rmtree(checkout.root / ".venv")
    (checkout.tools / "python3").unlink()
    result = checkout.run("start")
    assert result.returncode == 2
    assert "Python 3.11" in result.stderr


def test_a_failed_download_falls_back_to_the_packages_that_exist(checkout: Checkout) -> None:
    (checkout.root / "browser").rename(checkout.root / "packaged")
    (checkout.tools / "mv").symlink_to(shutil.which("mv") or "mv")
    program(
        checkout.tools / "apt-get", 'case "$*" in *headless*) exit 100;; install*) mv packaged browser;; esac'
    )
    result = checkout.run("start")
    assert result.stdout == "ui|--open|"
    assert "Error: no network" in result.stderr


def test_no_browser_names_the_fix_and_a_named_one_is_not_replaced(checkout: Checkout) -> None:
    (checkout.root / "browser").unlink()
    assert checkout.run("start", IBGAMER_BROWSER="mine").returncode == 0
    assert checkout.calls() == ["pip ."]
    result = checkout.run("start")
    assert (result.returncode, result.stdout) == (2, "")
    assert "IBGAMER_BROWSER" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks the libraries")
def test_a_browser_that_does_not_start_gets_its_libraries(checkout: Checkout) -> None:
    program(checkout.root / "browser", "test -e libraries")
    program(checkout.tools / "apt-get", ": > libraries")
    assert checkout.run("start").returncode == 0
    assert "playwright install-deps" in checkout.calls()


def test_arguments_run_only_pytest_and_start_keeps_the_dev_install(checkout: Checkout) -> None:
    for _ in range(2):
        assert json.loads(checkout.run("test", "-k", "a or b").stdout) == ["-k", "a or b"]
        checkout.run("start")
    assert checkout.calls() == ["pip .[dev,learn,gym,ray]", "npm ci"]


def test_every_check_runs_after_one_fails(checkout: Checkout) -> None:
    for name in ("ruff", "mypy", "lint-imports"):
        program(checkout.root / ".venv/bin" / name)
    for name in ("biome", "tsc"):
        program(checkout.root / "node_modules/.bin" / name)
    assert checkout.run("test").returncode == 0
    program(checkout.root / ".venv/bin/mypy", "exit 1")
    result = checkout.run("test")
    assert result.returncode == 1
    assert "--numprocesses" in result.stdout
    assert result.stdout.endswith("Failed: mypy\n")
