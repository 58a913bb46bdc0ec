"""An MLP's inputs and logits. perception/runtime/sandbox/mlp.js is the same in JavaScript."""

from collections.abc import Sequence

import numpy as np

from ibgamer.distill.table import Floats, Table
from ibgamer.games.weights import Feature, Weights


def encode(features: Sequence[Feature], table: Table, dtype: type = np.float64) -> Floats:
    """A row of inputs from 0 to 1 for each state."""
    inputs: Floats = np.zeros((len(table), sum(feature.width for feature in features)), dtype)
    at = 0
    for feature in features:
        inputs[:, at : at + feature.width] = _encode(feature, table)
        at += feature.width
    return inputs


def quantity(feature: Feature, table: Table) -> Floats:
    """What a number or a length measures; NaN where it is missing."""
    path = tuple(feature.path)
    if feature.kind == "length":
        return table.lengths(path)
    return table.numbers(path) - table.numbers(tuple(feature.minus)) if feature.minus else table.numbers(path)


def _encode(feature: Feature, table: Table) -> Floats:
    if feature.edges:
        edges = np.array(feature.edges, np.float64)
        shares = (quantity(feature, table)[:, None] - edges[:-1]) / (edges[1:] - edges[:-1])
        return np.minimum(np.fmax(shares, 0), 1)  # `fmax` also turns what is missing into 0.
    column = table.column(tuple(feature.path))
    if feature.values:
        places = {value: place for place, value in enumerate(feature.values)}
        found = np.array([places.get(value, -1) if type(value) is str else -1 for value in column])
        return np.asarray(found[:, None] == np.arange(len(places)), np.float64)
    holds = [value is True if feature.kind == "flag" else value is not None for value in column]
    return np.array(holds, np.float64)[:, None]


def logits(weights: Weights, table: Table) -> Floats:
    sums = encode(weights.features, table)
    for layer in weights.layers:
        matrix = np.array(layer.weights, np.float64).reshape(-1, len(layer.biases))
        sums = np.maximum(sums, 0) @ matrix + layer.biases
    return sums
