"""Processes, locks and system packages, on Linux, macOS and Windows."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent

INSTALLERS = {
    "apt-get": "env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o DPkg::Lock::Timeout=120"
    " --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
    "zypper": "zypper --non-interactive install",
    "brew": "brew install",
    "winget": "winget install --exact --accept-package-agreements --accept-source-agreements --id",
}


class SetupFailed(Exception):
    """The message names the fix."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path) -> bool:
    """Run a set-up step, leaving stdin and stdout to the program that follows."""
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=2) as process:
        try:
            return process.wait() == 0
        finally:
            # Not kill(): an interrupted installer must be able to tidy up.
            with suppress(OSError):
                process.terminate()


def capture(*command: str | Path, timeout: float = 120) -> subprocess.CompletedProcess[str]:
    """Run a command silently. One that cannot start or runs out of time fails like any other."""
    try:
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 127, "", str(error))
    with process:
        try:
            output, errors = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            output, errors = "", f"Error: not finished after {timeout:g} s"
        finally:
            if process.returncode is None:
                _kill_tree(process.pid)
    return subprocess.CompletedProcess(command, process.wait(), output, errors)


def _kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def become(*command: str | Path) -> NoReturn:
    """Hand this process, with its streams, signals and exit code, over to a command."""
    if sys.platform == "win32":
        # Windows has no real exec. The console sends Ctrl-C to the child as well.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    else:
        os.execv(command[0], command)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock that the system releases however this process ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        if not _try_lock(file.fileno()):
            say("Waiting for another set-up to finish...")
            while not _try_lock(file.fileno()):
                time.sleep(0.2)
        yield


def _try_lock(descriptor: int) -> bool:
    with suppress(BlockingIOError, PermissionError):
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _as_root() -> list[str] | None:
    if sys.platform == "win32" or os.geteuid() == 0:
        return []
    return ["sudo"] if shutil.which("sudo") else None


def install_system_packages(choices: Mapping[str, Sequence[str]]) -> bool:
    """Install the first set of packages that works, of those listed for this system's package manager."""
    manager = next((name for name in choices if shutil.which(name)), None)
    prefix = [] if manager == "brew" else _as_root()
    if manager is None or prefix is None:
        return False
    if prefix and not run(*prefix, "true"):
        return False
    if manager == "apt-get":
        run(*prefix, "apt-get", "update", "-qq")
    for packages in choices[manager]:
        say(f"Installing {packages} with {manager}...")
        if run(*prefix, *INSTALLERS[manager].split(), *packages.split()):
            return True
    return False


def run_script(main: Callable[[list[str]], int]) -> NoReturn:
    # Unwinding stops a running installer, which would otherwise outlive the lock.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(main(sys.argv[1:]))
    except (SetupFailed, OSError) as error:
        say(f"Set-up failed: {error}")
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
