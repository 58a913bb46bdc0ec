"""The kinds of things in a frame. A profile knows only those that its trainer was shown."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ibgamer.play.batch import Observation

_LOOK_EVERY = 4
_MAX_KINDS = 2000
_WORD = re.compile(r"[A-Za-z][A-Za-z_ -]{0,23}")


@dataclass
class Sighting:
    seed: int
    game_ms: int
    example: Any
    count: int = 0


def sightings(trace: Iterable[Observation], seed: int, found: dict[str, Sighting]) -> None:
    """Adds to `found`, by kind. It looks at every fourth frame: nothing that matters is gone sooner."""
    for seen in list(trace)[::_LOOK_EVERY]:
        for kind, example in _kinds(json.loads(seen.raw), ""):
            if kind in found or len(found) < _MAX_KINDS:
                found.setdefault(kind, Sighting(seed, seen.game_ms, example)).count += 1


def _kinds(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for item in value:
            if isinstance(item, dict):
                yield from _kinds(item, path)
    elif isinstance(value, dict):
        if name := _adapters_kind(value):
            yield name, value
        elif isinstance(cells := value.get("px"), str):
            colours = dict.fromkeys(cells[start : start + 3] for start in range(0, len(cells), 3))
            yield from ((f"colour {colour}", colour) for colour in colours)
        else:
            yield from _own_kinds(value, path)


def _adapters_kind(item: dict[str, Any]) -> str | None:
    if "k" in item and "cv" in item:
        return str(item.get("s") or f"{item['k']} {item.get('c', '')}".strip())
    if "type" in item and "x" in item and "y" in item:
        name = item.get("tex") or item.get("name") or item.get("geo") or ""
        return f"{item['type']}/{name}" + (f"#{item['frame']}" if "frame" in item else "")
    return None


def _own_kinds(item: dict[str, Any], path: str) -> Iterator[tuple[str, Any]]:
    """In a reader's frame, a kind is a field that holds a word, or objects."""
    for key, value in item.items():
        field = f"{path}.{key}".lstrip(".")
        if isinstance(value, str) and _WORD.fullmatch(value):
            yield f"{field}={value}", item if path else {key: value}
        elif value and isinstance(value, dict | list):
            yield field, value[0] if isinstance(value, list) else value
            yield from _kinds(value, field)
