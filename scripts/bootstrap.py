"""Installs what is missing. A step writes its stamp last, so an interrupted step runs again."""

import hashlib
import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from host import ROOT, SetupFailed, capture, install_system_packages, locked, run, say

VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")
PYTHON = BIN / ("python.exe" if sys.platform == "win32" else "python")
LOCK = VENV / "setup.lock"
STAMPS = VENV / "stamps"
NODE_MODULES = ROOT / "node_modules"

OLDEST_NODE = 18
DOWNLOAD_SECONDS = 600

BROWSER_PACKAGES = {
    # Ubuntu and older Debian have no headless shell.
    "apt-get": ["chromium chromium-headless-shell fonts-dejavu-core", "chromium fonts-dejavu-core"],
    "dnf": ["chromium dejavu-sans-fonts"],
    "pacman": ["chromium ttf-dejavu"],
    "zypper": ["chromium dejavu-fonts"],
    "brew": ["--cask google-chrome"],
    "winget": ["Google.Chrome"],
}
NODE_PACKAGES = {
    "apt-get": ["nodejs npm"],
    "dnf": ["nodejs npm"],
    "pacman": ["nodejs npm"],
    "zypper": ["nodejs-default npm-default"],
    "brew": ["node"],
    "winget": ["OpenJS.NodeJS.LTS"],
}


@dataclass(frozen=True)
class Stamp:
    """A file that records the inputs a step last finished with."""

    path: Path
    inputs: str

    def is_current(self) -> bool:
        return read(self.path) == self.inputs

    def write(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".new")
        draft.write_text(self.inputs, encoding="utf-8")
        draft.replace(self.path)


def read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""


def digest(*names: str) -> str:
    return hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in names)).hexdigest()


def ensure_package(extras: Sequence[str] = ()) -> None:
    """Make `.venv` hold an editable install with these extras."""
    inputs = f"{digest('pyproject.toml', 'scripts/constraints.txt')} {ROOT}"
    stamps = [Stamp(STAMPS / f"package-{name}", inputs) for name in ("base", *extras)]

    def ready() -> bool:
        return all(stamp and stamp.is_current() for stamp in [_venv_stamp(), *stamps])

    if ready():
        return
    with locked(LOCK):
        if ready():
            return
        _ensure_venv()
        _ensure_pip()
        # The browser too: a newer Playwright looks for a newer download.
        for path in [STAMPS / "browser", *(stamp.path for stamp in stamps)]:
            path.unlink(missing_ok=True)
        _pip_install(f".[{','.join(extras)}]" if extras else ".")
        for stamp in stamps:
            stamp.write()


def _venv_stamp() -> Stamp | None:
    """Its place and Python version, since a venv survives a change of neither. None when it is broken."""
    probe = capture(PYTHON, "-ISc", "import sys; print(sys.version_info.minor)")
    if probe.returncode != 0 or int(probe.stdout) < 11 or not (VENV / "pyvenv.cfg").exists():
        return None
    return Stamp(STAMPS / "venv", f"{VENV.resolve()} 3.{probe.stdout.strip()}")


def _ensure_venv() -> None:
    stamp = _venv_stamp()
    if stamp is None or read(stamp.path) not in ("", stamp.inputs):
        _create_venv()
        stamp = _venv_stamp()
    if stamp is None:
        raise SetupFailed(f"{sys.executable} could not create {VENV}. Install a Python that has venv.")
    stamp.write()


def _create_venv() -> None:
    say(f"Creating {VENV}...")
    # Resolved first, as this may be a link inside the environment that is about to go.
    python = Path(sys.executable).resolve()
    for entry in VENV.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry != LOCK:
            entry.unlink()
    run(python, "-m", "venv", "--without-pip", VENV)


def _ensure_pip() -> None:
    if capture(PYTHON, "-m", "pip", "--version").returncode == 0:
        return
    package = f"python3.{sys.version_info.minor}-venv"
    if capture(PYTHON, "-c", "import ensurepip").returncode != 0:
        install_system_packages({"apt-get": [package]})
    _forget_partial_installs()
    if not run(PYTHON, "-m", "ensurepip"):
        raise SetupFailed(
            f"this Python cannot install pip. On Debian or Ubuntu: sudo apt-get install {package}"
        )


def _forget_partial_installs() -> None:
    # pip trusts any metadata it finds, but writes INSTALLER only once a package is fully unpacked.
    for pattern in ("lib/*/site-packages/*.dist-info", "Lib/site-packages/*.dist-info"):
        for metadata in list(VENV.glob(pattern)):
            if not (metadata / "INSTALLER").exists():
                shutil.rmtree(metadata)


def _pip_install(target: str) -> None:
    say("Installing ibgamer and its dependencies...")
    _forget_partial_installs()
    options = ["--quiet", "--disable-pip-version-check", "--constraint", "scripts/constraints.txt"]
    if not run(PYTHON, "-m", "pip", "install", *options, "--editable", target):
        raise SetupFailed("pip could not install ibgamer. Fix what it reports above, then run this again.")


def ensure_browser() -> None:
    """Make sure of a browser that starts. One that the user names is left for ibgamer to judge."""
    stamp = STAMPS / "browser"
    known = read(stamp)
    if os.environ.get("IBGAMER_BROWSER") or (known and Path(known).exists()):
        return
    with locked(LOCK):
        browser = _find_browser() or _install_browser()
        if sys.platform == "linux":
            _ensure_libraries(browser)
        Stamp(stamp, browser).write()


def _find_browser() -> str | None:
    found = capture(PYTHON, "-m", "ibgamer.browser.find")
    if found.returncode not in (0, 2):
        raise SetupFailed(f"the search for a browser failed:\n{found.stderr.strip()}")
    return found.stdout.strip() if found.returncode == 0 else None


def _install_browser() -> str:
    if not _download_browser():
        install_system_packages(BROWSER_PACKAGES)
    if browser := _find_browser():
        return browser
    raise SetupFailed(
        "no browser was found, and none could be installed. "
        "Install Chrome, Chromium or Edge, or set IBGAMER_BROWSER to the path of one."
    )


def _download_browser() -> bool:
    say("Downloading Playwright's Chromium, which can take a few minutes...")
    # Playwright tries five times, and on a silent network waits this many milliseconds each time.
    os.environ.setdefault("PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT", "10000")
    result = capture(PYTHON, "-m", "playwright", "install", "chromium", timeout=DOWNLOAD_SECONDS)
    if result.returncode != 0:
        errors = (line for line in (result.stderr + result.stdout).splitlines() if "Error" in line)
        say(f"The download failed. {next(errors, '')}")
    return result.returncode == 0


def _ensure_libraries(browser: str) -> None:
    def starts() -> bool:
        return capture(browser, "--version").returncode == 0

    if starts():
        return
    say("Installing the system libraries that the browser needs...")
    # install-deps knows only apt. Elsewhere, the system's Chromium brings the same libraries.
    if not (shutil.which("apt-get") and run(PYTHON, "-m", "playwright", "install-deps", "chromium")):
        install_system_packages(BROWSER_PACKAGES)
    if not starts():
        raise SetupFailed(
            f"{browser} does not start: {capture(browser, '--version').stderr.strip()}\n"
            f'Run `sudo "{PYTHON}" -m playwright install-deps chromium`, '
            "or set IBGAMER_BROWSER to a browser that works."
        )


def ensure_node_modules() -> None:
    npm = _ensure_node()
    stamp = Stamp(NODE_MODULES / ".stamp", digest("package.json", "package-lock.json"))
    if stamp.is_current():
        return
    with locked(LOCK):
        if stamp.is_current():
            return
        say("Installing the JavaScript tools...")
        stamp.path.unlink(missing_ok=True)
        if not run(npm, "ci", "--include=dev", "--loglevel=error"):
            raise SetupFailed("`npm ci` failed. Fix what it reports above, then run this again.")
        stamp.write()


def _ensure_node() -> str:
    """Return the path of npm."""
    if not (shutil.which("node") and shutil.which("npm")):
        with locked(LOCK):
            install_system_packages(NODE_PACKAGES)
    npm = shutil.which("npm")
    major = capture("node", "--version").stdout.removeprefix("v").partition(".")[0]
    if npm is None or not major.isdigit() or int(major) < OLDEST_NODE:
        raise SetupFailed(
            f"the checks need Node.js {OLDEST_NODE} or newer, with npm, on PATH. "
            "Install it from https://nodejs.org, or open a new terminal if it has just been installed."
        )
    return npm
