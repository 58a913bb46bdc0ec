"""A state as `key value` pairs, which is all that Laya reads."""

import re
import sys
from collections.abc import Iterator
from typing import Any

from ibgamer.errors import BadInput
from ibgamer.files import MAX_DEPTH

MAX_POSITIONS = 512
MAX_CHARACTERS = 4096

Pair = tuple[str, str | float]


class TooLong(BadInput):
    """A state does not fit in the model's input."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The state is too long for Laya: {what}. Make the extractor return less.")


def pairs(state: Any) -> list[Pair]:
    """In the order of the keys' names, so that the order in which they were written does not matter."""
    result: list[Pair] = []
    for key, value in _leaves(state, ()):
        if len(result) >= MAX_POSITIONS:
            raise TooLong(f"it has more than {MAX_POSITIONS} values")
        result.append((key, value))
    return result


def spell(text: str) -> str:
    """`landsInMs` and `lands_in_ms` as the words that a text model knows."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[._]", " ", text).lower()


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[Pair]:
    if len(path) > MAX_DEPTH:
        raise TooLong(f"it is nested more than {MAX_DEPTH} levels deep")
    if isinstance(value, dict) and value:
        for key in sorted(value, key=str):
            yield from _leaves(value[key], (*path, str(key)))
    elif isinstance(value, list | tuple) and value:
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, str(index)))
    else:
        yield _clean(".".join(path) or "state"), _scalar(value)


def _scalar(value: Any) -> str | float:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return float(value) if abs(value) <= sys.float_info.max else "null"
    if isinstance(value, str):
        return _clean(value)
    return "null" if value is None else "empty"


def _clean(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise TooLong(f"a text in it has more than {MAX_CHARACTERS} characters")
    # A page can produce half of a surrogate pair, which a tokenizer refuses.
    return text if text.isascii() else text.encode(errors="replace").decode()
