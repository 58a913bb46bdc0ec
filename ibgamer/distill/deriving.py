"""Derives features from the states alone: one or more for each thing in them that ever changes."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ibgamer.distill.features import quantity
from ibgamer.distill.table import MAX_ITEMS, Path, Table
from ibgamer.games.weights import Feature

MAX_INPUTS = 800
"""Keeps weights.json under a megabyte."""

_MAX_CATEGORIES = 24
_SPANS = 8


def derive_features(table: Table) -> list[Feature]:
    return [feature for path in table.paths() for feature in _features_at(table, path)]


def _features_at(table: Table, path: Path) -> Iterator[Feature]:
    column = table.column(path)
    kinds = set(map(type, column))
    if type(None) in kinds and len(kinds) > 1:
        yield Feature(path=list(path), kind="present")
    if bool in kinds and 0 < sum(value is True for value in column) < len(column):
        yield Feature(path=list(path), kind="flag")
    for kind, held in (("number", {int, float}), ("length", {list})):
        draft = Feature.model_validate({"path": list(path), "kind": kind, "edges": [0, 1]})
        if kinds & held and (feature := spanned(draft, table)):
            yield feature
    if str in kinds:
        yield from _texts(table, path, len(kinds) > 1)


def _texts(table: Table, path: Path, mixed: bool) -> Iterator[Feature]:
    counts = Counter(value for value in table.column(path) if type(value) is str)
    if len(counts) > 1 or (counts and mixed):
        values = sorted(text for text, _ in counts.most_common(_MAX_CATEGORIES))
        longest = max(map(len, counts))
        if len(counts) <= _MAX_CATEGORIES or longest == 1:
            yield Feature(path=list(path), kind="category", values=values)
        else:  # Too many for names: it is a row of a board, or the like.
            for index in range(min(longest, MAX_ITEMS)):
                yield from _texts(table, (*path, index), False)


def spanned(feature: Feature, table: Table) -> Feature | None:
    """With edges that share its values out evenly."""
    measured = quantity(feature, table)
    values = np.unique(measured[np.isfinite(measured)])
    if len(values) < 2:
        return None
    edges = np.unique(np.quantile(values, np.linspace(0, 1, _SPANS + 1), method="nearest"))
    return feature.model_copy(update={"edges": edges.tolist()})
