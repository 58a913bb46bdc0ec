"""Derives an MLP's features from the states themselves, and from where their labels change."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from ibgamer.distill.features import encode, quantity
from ibgamer.distill.table import MAX_ITEMS, Floats, Path, Table
from ibgamer.games.weights import Feature

MAX_INPUTS = 800
"""Keeps weights.json under a megabyte."""

_MAX_CATEGORIES = 24
_SPANS = 8
_MAX_CUTS = 16
_MAX_DIFFERENCES = 6
_COMPARED_NUMBERS = 12
_MISSING = -1e30


def choose_features(table: Table, choices: NDArray[np.intp], weights: Floats) -> list[Feature]:
    """A decision tree says which features matter most, and at which values: rules are mostly thresholds."""
    features = [feature for path in table.paths() for feature in _features_at(table, path)]
    if not features:
        return []
    plain = _Tree(features, table, choices, weights)
    numbers = [feature for feature in plain.ranked() if feature.kind == "number"][:_COMPARED_NUMBERS]
    differences = [
        spanned
        for one, other in combinations(numbers, 2)
        if (spanned := _spanned(one.model_copy(update={"minus": other.path}), table))
    ]
    tree = _Tree(features + differences, table, choices, weights)
    # Differences that make the tree no simpler only fit its noise.
    tree = tree if tree.leaves < plain.leaves else plain
    chosen: list[Feature] = []
    for feature in tree.ranked():
        sharpened = tree.sharpened(feature, table)
        spare = feature.minus and (sharpened is feature or _differences(chosen) == _MAX_DIFFERENCES)
        if not spare and sum(each.width for each in chosen) + sharpened.width <= MAX_INPUTS:
            chosen.append(sharpened)
    return chosen


def _differences(features: list[Feature]) -> int:
    return sum(bool(feature.minus) for feature in features)


def _features_at(table: Table, path: Path) -> Iterator[Feature]:
    """None for what never changes."""
    column = table.column(path)
    kinds = set(map(type, column))
    if type(None) in kinds and len(kinds) > 1:
        yield Feature(path=list(path), kind="present")
    if bool in kinds and 0 < sum(value is True for value in column) < len(column):
        yield Feature(path=list(path), kind="flag")
    for kind, held in (("number", {int, float}), ("length", {list})):
        draft = Feature.model_validate({"path": list(path), "kind": kind, "edges": [0, 1]})
        if kinds & held and (feature := _spanned(draft, table)):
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


def _spanned(feature: Feature, table: Table) -> Feature | None:
    """With edges that share its values out evenly."""
    measured = quantity(feature, table)
    values = np.unique(measured[np.isfinite(measured)])
    if len(values) < 2:
        return None
    edges = np.unique(np.quantile(values, np.linspace(0, 1, _SPANS + 1), method="nearest"))
    return feature.model_copy(update={"edges": edges.tolist()})


class _Tree:
    def __init__(self, features: list[Feature], table: Table, choices: NDArray[np.intp], weights: Floats):
        self._features = features
        blocks = [
            np.nan_to_num(quantity(each, table), nan=_MISSING).clip(_MISSING, -_MISSING)[:, None]
            if each.edges
            else encode([each], table)
            for each in features
        ]
        owners = np.repeat(np.arange(len(features)), [block.shape[1] for block in blocks])
        fitted = DecisionTreeClassifier(max_leaf_nodes=256, random_state=0)
        fitted.fit(np.hstack(blocks, dtype=np.float32), choices, weights / weights.mean())
        self.leaves = fitted.get_n_leaves()
        self._importance = np.bincount(owners, fitted.feature_importances_, len(features))
        self._cuts: dict[int, list[float]] = defaultdict(list)
        nodes = fitted.tree_
        for node in np.argsort(-nodes.weighted_n_node_samples, kind="stable"):
            if nodes.feature[node] >= 0:
                self._cuts[id(features[owners[nodes.feature[node]]])].append(float(nodes.threshold[node]))

    def ranked(self) -> list[Feature]:
        return [self._features[index] for index in np.argsort(-self._importance, kind="stable")]

    def sharpened(self, feature: Feature, table: Table) -> Feature:
        """The values on either side of a cut become edges, so that one input steps from 0 to 1 across it."""
        cuts = list(dict.fromkeys(self._cuts[id(feature)]))[:_MAX_CUTS]
        if not feature.edges or not cuts:
            return feature
        measured = quantity(feature, table)
        values = np.unique(measured[np.isfinite(measured)])
        above = np.searchsorted(values, cuts, side="right").clip(1, len(values) - 1)
        edges = np.unique([*feature.edges, *values[above - 1], *values[above]])
        return feature.model_copy(update={"edges": edges.tolist()})
