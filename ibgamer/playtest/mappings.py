"""Reads a source map (ECMA-426), plain or with sections."""

import json
import string
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel, Field

_DIGITS = {
    digit: value
    for value, digit in enumerate(f"{string.ascii_uppercase}{string.ascii_lowercase}0123456789+/")
}
_MAX_SHIFT = 35


class Origin(NamedTuple):
    """Lines and columns count from 0."""

    source: str
    line: int
    column: int
    name: str | None


class _Offset(BaseModel):
    line: int = Field(ge=0)
    column: int = Field(ge=0)


class _Plain(BaseModel):
    mappings: str = ""
    sources: list[str | None] = []
    names: list[str] = []
    root: str | None = Field(None, alias="sourceRoot")


class _Section(BaseModel):
    offset: _Offset
    map: _Plain


class _File(_Plain):
    sections: list[_Section] = []


@dataclass(frozen=True)
class SourceMap:
    places: list[tuple[int, int]]
    """The line and column in the generated code at which each origin begins, in order."""
    origins: list[Origin | None]

    @classmethod
    def parse(cls, data: bytes) -> "SourceMap":
        """Raises `ValueError` for anything else."""
        text = data.decode(json.detect_encoding(data))
        file = _File.model_validate_json(text.partition("\n")[2] if text.startswith(")]}") else text)
        parts = [(part.map, part.offset) for part in file.sections] or [(file, _Offset(line=0, column=0))]
        try:
            segments = sorted((item for part in parts for item in _segments(*part)), key=lambda item: item[0])
        except LookupError:
            raise ValueError("its mappings are damaged") from None
        return cls([place for place, _ in segments], [origin for _, origin in segments])

    def at(self, line: int, column: int) -> Origin | None:
        index = bisect_right(self.places, (line, column)) - 1
        return self.origins[index] if index >= 0 and self.places[index][0] == line else None

    def names_before(self, line: int, column: int) -> Iterator[tuple[int, int, str]]:
        """Where each identifier stands and what it was called, the nearest first."""
        for index in reversed(range(bisect_right(self.places, (line, column)))):
            if (origin := self.origins[index]) and origin.name:
                yield *self.places[index], origin.name


def _segments(part: _Plain, offset: _Offset) -> Iterator[tuple[tuple[int, int], Origin | None]]:
    root = f"{part.root.rstrip('/')}/" if part.root else ""
    sources = [source and root + source for source in part.sources]
    source = line = column = name = 0
    for row, text in enumerate(part.mappings.split(";")):
        at = 0 if row else offset.column
        for segment in filter(None, text.split(",")):
            steps = _numbers(segment)
            at += steps[0]
            origin = None
            if len(steps) > 1:
                source, line, column = source + steps[1], line + steps[2], column + steps[3]
                name += sum(steps[4:5])
                if min(source, line, column, name) < 0:
                    raise LookupError
                if file := sources[source]:
                    origin = Origin(file, line, column, part.names[name] if steps[4:] else None)
            yield (offset.line + row, at), origin


def _numbers(segment: str) -> list[int]:
    """Base64 VLQ: five bits a digit, the lowest first, with the sign in the lowest bit."""
    numbers, value, shift = [], 0, 0
    for character in segment:
        digit = _DIGITS[character]
        value |= (digit & 31) << shift
        shift += 5
        if shift > _MAX_SHIFT:
            raise LookupError
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers
