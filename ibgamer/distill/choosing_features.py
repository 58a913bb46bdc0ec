"""Chooses an MLP's features, and sharpens them where the states' labels change."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from ibgamer.distill.deriving import MAX_INPUTS, derive_features, spanned
from ibgamer.distill.features import encode, quantity
from ibgamer.distill.table import Floats, Table
from ibgamer.games.weights import Feature

_MAX_CUTS = 16
_MAX_DIFFERENCES = 6
_COMPARED_NUMBERS = 12
_MISSING = -1e30


def choose_features(table: Table, choices: NDArray[np.intp], weights: Floats) -> list[Feature]:
    """A decision tree says which features matter most, and at which values: rules are mostly thresholds."""
    features = derive_features(table)
    if not features:
        return []
    plain = _Tree(features, table, choices, weights)
    numbers = [feature for feature in plain.ranked() if feature.kind == "number"][:_COMPARED_NUMBERS]
    differences = [
        difference
        for one, other in combinations(numbers, 2)
        if (difference := spanned(one.model_copy(update={"minus": other.path}), table))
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
