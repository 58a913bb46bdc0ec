"""scripts/test: set up, then run every check, or only pytest when given its arguments."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from bootstrap import BIN, NODE_MODULES, PYTHON, ensure_browser, ensure_node_modules, ensure_package
from host import ROOT, SetupFailed, become, run_script, say

MOST_WORKERS = 4

Check = Callable[[], bool]


def workers() -> int:
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MOST_WORKERS)
    return min(os.cpu_count() or 1, MOST_WORKERS)


def tool(folder: Path, name: str, *arguments: str) -> bool:
    program = shutil.which(name, path=folder)
    if program is None:
        say(f"{name} is not installed in {folder}.")
        return False
    return subprocess.run([program, *arguments], cwd=ROOT).returncode == 0


def set_up(step: Callable[[], None]) -> bool:
    try:
        step()
    except SetupFailed as error:
        say(f"Set-up failed: {error}")
        return False
    return True


def run_all(checks: Mapping[str, Check]) -> int:
    """Run every check whatever the earlier ones did, print a summary and return the exit code."""
    summary, failed = [], []
    for name, check in checks.items():
        print(f"== {name}", flush=True)
        started = time.monotonic()
        passed = check()
        summary.append(f"{'ok' if passed else 'FAILED':8}{name:14}{time.monotonic() - started:6.1f} s")
        if not passed:
            failed.append(name)
    print("", *summary, f"Failed: {', '.join(failed)}" if failed else "All checks passed.", sep="\n")
    return 1 if failed else 0


def main(arguments: list[str]) -> int:
    ensure_package(extras=["dev", "learn", "gym", "ray"])
    os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
    if arguments:
        ensure_browser()
        ensure_node_modules()
        if not Path.cwd().is_relative_to(ROOT):
            os.chdir(ROOT)
        become(PYTHON, "-m", "pytest", *arguments)
    node_bin = NODE_MODULES / ".bin"
    return run_all(
        {
            "browser": partial(set_up, ensure_browser),
            "node_modules": partial(set_up, ensure_node_modules),
            "ruff check": partial(tool, BIN, "ruff", "check"),
            "ruff format": partial(tool, BIN, "ruff", "format", "--check"),
            "mypy": partial(tool, BIN, "mypy"),
            "lint-imports": partial(tool, BIN, "lint-imports", "--no-cache"),
            "biome": partial(tool, node_bin, "biome", "check"),
            "tsc": partial(tool, node_bin, "tsc"),
            "pytest": partial(tool, BIN, "python", "-m", "pytest", "--numprocesses", str(workers())),
        }
    )


if __name__ == "__main__":
    run_script(main)
