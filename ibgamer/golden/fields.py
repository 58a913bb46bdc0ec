"""Compares an answer's fields with the expected ones: in any case, in any order, and within a tolerance."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeGuard

from ibgamer.errors import did_you_mean
from ibgamer.golden.answers import quoted

DEFAULT_TOLERANCE = 0.01
MATCHERS = ("$oneOf", "$includes", "$between")


def is_number(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float) and abs(value) < 1e308


@dataclass(frozen=True)
class Tolerance:
    amount: float = DEFAULT_TOLERANCE
    relative: bool = False

    @classmethod
    def of(cls, given: Any) -> Self:
        if given is None:
            return cls()
        if is_number(given) and given >= 0:
            return cls(given)
        if isinstance(given, str) and (share := re.fullmatch(r"\s*([0-9]+(?:\.[0-9]+)?)\s*%\s*", given)):
            return cls(float(share[1]) / 100, relative=True)
        raise ValueError(f'{quoted(given, 40)} is neither a number from 0 up nor a share such as "5%"')

    def allows(self, expected: float, actual: float) -> bool:
        gap, limit = abs(expected - actual), self.amount * (abs(expected) if self.relative else 1)
        return gap <= limit or math.isclose(gap, limit)


def differences(expected: Any, actual: Any, tolerance: Tolerance, path: str = "") -> Iterator[str]:
    """Keys that `expected` leaves out may be anything. Null and absent are the same."""
    name, found = path or "the answer", "missing" if actual is None else quoted(actual)
    if matcher := _matcher(expected):
        if wanted := _unmatched(matcher, expected[matcher], actual, tolerance):
            yield f"{name} is {found}; expected {wanted}"
    elif isinstance(expected, dict) and isinstance(actual, dict):
        by_folded = {_folded(key): value for key, value in actual.items()}
        for key, item in expected.items():
            value = actual[key] if key in actual else by_folded.get(_folded(key))
            yield from differences(item, value, tolerance, f"{path}.{key}" if path else key)
    elif isinstance(expected, list) and isinstance(actual, list):
        if lacking := _unpaired(expected, actual, tolerance):
            yield f"{name} is {found}, which lacks {quoted(lacking)}"
        elif len(actual) != len(expected):
            yield f"{name} has {len(actual)} items, {found}; expected {len(expected)}"
    elif not _same(expected, actual, tolerance):
        yield f"{name} is {found}; expected {quoted(expected)}"


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _same(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    if isinstance(expected, str) and isinstance(actual, str):
        return _folded(expected) == _folded(actual)
    if is_number(expected) and is_number(actual):
        return tolerance.allows(expected, actual)
    return type(expected) is type(actual) and bool(expected == actual)


def _fits(expected: Any, actual: Any, tolerance: Tolerance) -> bool:
    return next(differences(expected, actual, tolerance), None) is None


def _matcher(expected: Any) -> str | None:
    return next((key for key in MATCHERS if key in expected), None) if isinstance(expected, dict) else None


def _unmatched(matcher: str, items: list[Any], actual: Any, tolerance: Tolerance) -> str | None:
    """What was wanted instead, in words."""
    if matcher == "$oneOf":
        return None if any(_fits(item, actual, tolerance) for item in items) else f"one of {quoted(items)}"
    if matcher == "$between":
        return None if is_number(actual) and items[0] <= actual <= items[1] else f"{items[0]} to {items[1]}"
    lacking = _unpaired(items, actual, tolerance) if isinstance(actual, list) else items
    return f"a list with {quoted(lacking)}" if lacking else None


def _unpaired(expected: list[Any], actual: list[Any], tolerance: Tolerance) -> list[Any]:
    """One item may fit several expected ones, so taking the first that fits could leave another without."""
    from scipy.optimize import linear_sum_assignment  # Only here: it is slow to import.

    if not expected or not actual:
        return expected
    fits = [[int(_fits(wanted, item, tolerance)) for item in actual] for wanted in expected]
    rows, columns = linear_sum_assignment(fits, maximize=True)
    paired = {row for row, column in zip(rows, columns, strict=True) if fits[row][column]}
    return [wanted for index, wanted in enumerate(expected) if index not in paired]


def mistakes(expected: Any, location: tuple[str | int, ...]) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Matchers that are misspelt or misused."""
    if not isinstance(expected, dict | list):
        return
    for key, item in expected.items() if isinstance(expected, dict) else enumerate(expected):
        here = (*location, key)
        if key in MATCHERS:
            if len(expected) > 1 or not isinstance(item, list) or not item:
                yield here, f"{key} takes a list that is not empty, and no other key beside it."
            elif key == "$between" and not (
                len(item) == 2 and all(map(is_number, item)) and item[0] <= item[1]
            ):
                yield here, "$between takes two numbers, the lower first."
        elif str(key).startswith("$") and (hint := did_you_mean(str(key), MATCHERS)):
            yield here, f'unknown matcher "{key}".{hint}'
        yield from mistakes(item, here)
