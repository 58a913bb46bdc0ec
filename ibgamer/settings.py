"""Where things are kept and how the machine is used, from the environment."""

import math
import os
from pathlib import Path

from ibgamer.errors import BadInput


def text(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def path(name: str) -> Path | None:
    value = text(name)
    return expand(value).absolute() if value else None


def expand(name: str | Path) -> Path:
    """With `~` as the home folder. `~name` of no user stays as it is, as in a shell."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def flag(name: str, default: bool) -> bool:
    value = text(name)
    return default if value is None else value.lower() not in ("0", "false", "no", "off")


def number(name: str, default: float) -> float:
    value = text(name)
    try:
        result = default if value is None else float(value)
    except ValueError:
        result = math.nan
    if not 0 < result < math.inf:
        raise BadInput(f'{name} must be a number above 0, not "{value}".')
    return result


def home() -> Path:
    return path("IBGAMER_HOME") or Path.home() / ".ibgamer"


def library_folder() -> Path:
    return path("IBGAMER_LIBRARY_DIR") or home() / "library"


def runs_folder() -> Path:
    return path("IBGAMER_RUNS_DIR") or home() / "runs"


def cache_folder() -> Path:
    return home() / "cache"


def cores() -> int:
    """The cores that this process may use, within a container's quota."""
    affinity = getattr(os, "sched_getaffinity", None)
    count = len(affinity(0)) if affinity else os.cpu_count() or 1
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(count, round(int(quota) / int(period))))
    except (OSError, ValueError):
        return count
