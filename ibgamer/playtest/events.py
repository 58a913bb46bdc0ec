"""How a playtest reports its progress."""

from dataclasses import dataclass

from ibgamer.play.events import Event
from ibgamer.playtest.report import Finding


@dataclass(frozen=True)
class Tested(Event):
    games: int
    steps: int
    findings: int
    seconds: float
    fraction: float
    """Of the budget or of the seeds, whichever is further on."""


@dataclass(frozen=True)
class Found(Event):
    finding: Finding
