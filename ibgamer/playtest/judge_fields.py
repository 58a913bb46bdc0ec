"""Which fields the states or raw frames of some transcripts have, and what values."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ibgamer.errors import did_you_mean
from ibgamer.llm.render import compact

_MAX_KEYS = 200
_MAX_DEPTH = 8
_MAX_VALUES = 12
_READ = re.compile(r"(?<![.\w$])(state|previous|raw|previousRaw)((?:\??\.[A-Za-z_$][\w$]*+(?!\())+)")


@dataclass
class Shape:
    keys: dict[str, "Shape"] = field(default_factory=dict)
    items: "Shape | None" = None
    low: float = math.inf
    high: float = -math.inf
    values: dict[Any, None] = field(default_factory=dict)
    """The first few that are not numbers."""

    def see(self, value: Any, depth: int = 0) -> None:
        if isinstance(value, dict):
            for key, item in value.items() if depth < _MAX_DEPTH else ():
                if key not in self.keys and len(self.keys) < _MAX_KEYS:
                    self.keys[key] = Shape()
                if key in self.keys:
                    self.keys[key].see(item, depth + 1)
        elif isinstance(value, list):
            self.items = self.items or Shape()
            for item in value if depth < _MAX_DEPTH else ():
                self.items.see(item, depth + 1)
        elif type(value) in (int, float):
            self.low, self.high = min(self.low, value), max(self.high, value)
        elif len(self.values) <= _MAX_VALUES or value is None:
            self.values[value] = None

    def lines(self, path: str) -> Iterator[str]:
        seen = [f"{self.low} to {self.high}"] if self.low <= self.high else []
        seen += [compact(value)[:60] for value in self.values] + ["..."] * (len(self.values) > _MAX_VALUES)
        if seen:
            yield f"{path}: {', '.join(seen)}"
        for key, shape in self.keys.items():
            yield from shape.lines(f"{path}.{key[:60]}")
        yield from self.items.lines(f"{path}[]") if self.items else ()


def unknown_read(expression: str, shapes: Mapping[str, Shape]) -> str | None:
    """A comparison with a field that does not exist is false at every step, and so seems to hold."""
    for root, chain in _READ.findall(expression):
        shape, path = shapes["raw" if root.lower().endswith("raw") else "state"], root
        for key in chain.replace("?", "").split(".")[1 : _MAX_DEPTH + 1]:
            sized = shape.items or any(isinstance(value, str) for value in shape.values)
            if (key == "length" and sized) or len(shape.keys) == _MAX_KEYS:
                break
            path += f".{key}"
            if key not in shape.keys:
                return f"it reads {path}, which no step has.{did_you_mean(key, shape.keys)}".rstrip(".")
            shape = shape.keys[key]
    return None
