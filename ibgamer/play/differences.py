"""Where two plays of one seed first part, and the likeliest reason."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from ibgamer.games.definition import Definition
from ibgamer.games.record import field_path
from ibgamer.play.batch import Observation
from ibgamer.play.result import Result

_ABSENT = object()
_NOTED_CAUSES = {
    "socket": (
        "a socket",
        "Its messages come on real time. Play an offline mode of the game, or replace the socket in "
        "`perception.script`.",
    ),
    "worker": (
        "a worker",
        "Game time reaches a worker only through its own `postMessage`. Play a build that does without "
        "this one, or accept that scores vary.",
    ),
    "late-download": (
        "a late download",
        "It took so long that the game went on without it. Serve it faster, or put it in a mirror folder.",
    ),
}


@dataclass(frozen=True)
class Difference:
    step: int
    game_ms: int
    field: str
    values: tuple[str, str]
    cause: str = ""
    fix: str = ""

    def to_json(self) -> dict[str, Any]:
        where = {"step": self.step, "gameMs": self.game_ms, "field": self.field, "values": list(self.values)}
        return where | {"cause": self.cause, "fix": self.fix}


def first_difference(one: Sequence[Observation], other: Sequence[Observation]) -> Difference | None:
    for step, (first, second) in enumerate(zip_longest(one, other)):
        if first is None or second is None:
            values = ("the end", "more") if first is None else ("more", "the end")
            return Difference(step, (first or second).game_ms, "length", values)
        if _repeatable(first) != _repeatable(second):
            sides = [side.parsed() | {"action": side.action} for side in (first, second)]
            path, left, right = _first_field(sides[0], sides[1], ()) or (("raw",), first.raw, second.raw)
            return Difference(step, first.game_ms, field_path(path), (_shown(left), _shown(right)))
    return None


def _repeatable(seen: Observation) -> tuple[object, ...]:
    """An observation also holds real time, which never repeats."""
    return seen.game_ms, seen.raw, seen.reading, seen.state, seen.action


def _first_field(
    one: Any, other: Any, path: tuple[str | int, ...]
) -> tuple[tuple[str | int, ...], Any, Any] | None:
    children: list[tuple[str | int, Any, Any]]
    if isinstance(one, dict) and isinstance(other, dict):
        children = [(key, one.get(key, _ABSENT), other.get(key, _ABSENT)) for key in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        children = [(index, *pair) for index, pair in enumerate(zip_longest(one, other, fillvalue=_ABSENT))]
    else:
        return None if one == other and type(one) is type(other) else (path, one, other)
    return next(
        filter(None, (_first_field(left, right, (*path, key)) for key, left, right in children)), None
    )


def _shown(value: Any) -> str:
    return "nothing" if value is _ABSENT else json.dumps(value)[:80]


def likely_cause(definition: Definition, one: Result, other: Result) -> tuple[str, str]:
    """Of a difference between two plays that drew alike, and what to do about it."""
    if not definition.seedable:
        return "an unseeded source: the game's own randomness", 'Remove "seedable": false from game.json.'
    changed = [url for url, digest in one.files.items() if other.files.get(url, digest) != digest]
    # Markup often differs by visit and does no harm, so it is the last suspect.
    page = next(iter(one.files), None)
    if data := [url for url in changed if url != page]:
        return _changed_answer(data[0])
    for kind, (cause, fix) in _NOTED_CAUSES.items():
        if notes := one.noted(kind) or other.noted(kind):
            return f"{cause} ({notes[0].detail})", fix
    if changed:
        return _changed_answer(changed[0])
    return (
        "an unseeded source, such as a browser feature that reads real time or a random URL",
        "See where the game sets this field. `perception.script` can replace the source, or `read` can "
        "leave the field out.",
    )


def _changed_answer(url: str) -> tuple[str, str]:
    return (
        f"an unseeded source: the server answers {url[:200]} differently each time",
        "Have it answer the same to the same request, or play a saved copy from a folder.",
    )
