"""Something that an oracle holds against a game, before it is shrunk and confirmed."""

import hashlib
from dataclasses import dataclass
from typing import Any

from ibgamer.play.replay_file import Claim, Oracle
from ibgamer.playtest.inspection import Played
from ibgamer.playtest.trails import Trail


@dataclass(frozen=True)
class Case:
    claim: Claim
    played: Played
    """A game that shows it."""
    trail: Trail
    """That game, as far as it takes."""
    detail: str | None = None
    state: str | None = None
    games: int = 1


def claim(oracle: Oracle, kind: str, key: str, message: str, **rest: Any) -> Claim:
    digest = hashlib.sha256(f"{kind} {key}".encode(errors="replace")).hexdigest()[:6]
    return Claim(id=f"{kind}-{digest}", oracle=oracle, kind=kind, key=key, message=message, **rest)


def seconds(ms: float) -> str:
    return f"{round(ms / 1000, 1 if ms >= 1000 else 2):g} s"
