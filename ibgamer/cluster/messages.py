"""What a worker and the machine that runs the job say to each other. Only that machine ever calls."""

import hashlib
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from typing import Any

from ibgamer.browser.bundle import bundle
from ibgamer.play.events import Event
from ibgamer.play.result import Result


@dataclass(frozen=True)
class Need:
    """A file of the game, or an answer of a Python engine. Workers have neither."""

    number: int
    name: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Reply:
    number: int
    value: Any = None
    error: Exception | None = None


@dataclass
class News:
    events: list[Event] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    so_far: Result | None = None
    """Only for a game whose end depends on it."""
    outcome: Result | Exception | None = None


@cache
def build() -> str:
    """Two installs give the same games only if this is the same."""
    scripts = "".join(map(bundle, ("runtime/page.js", "runtime/worker.js", "runtime/sandbox/main.js")))
    return f"{metadata.version('ibgamer')}+{hashlib.sha256(scripts.encode()).hexdigest()[:8]}"
