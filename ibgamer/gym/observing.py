"""The state as an observation: a vector for learning libraries, or the JSON itself."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces

from ibgamer.distill.deriving import MAX_INPUTS, derive_features
from ibgamer.distill.table import Table
from ibgamer.errors import BadInput
from ibgamer.games.weights import Feature
from ibgamer.play.engines import RANDOM, RULES
from ibgamer.play.events import Event, Traced
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

_SEEDS = (101, 202, 303)


def features_of(pool: LocalPool, setup: Setup, player: Player) -> list[Feature]:
    """From the states of a few fixed games, so a version always gives the same. No decision shapes them."""
    engines = [RANDOM, RULES] if player.profile.teacher else [RANDOM]
    specs = [
        EpisodeSpec(setup, replace(player, engine=engine), seed, trace=True, trace_raw=False)
        for engine in engines
        for seed in _SEEDS
    ]
    seen: set[str] = set()

    def hear(event: Event) -> None:
        if isinstance(event, Traced):
            seen.update(each.state for each in event.observations if each.state)

    pool.run(specs, hear)
    features, width = [], 0
    for feature in derive_features(Table([json.loads(state) for state in sorted(seen)])):
        if (width := width + feature.width) <= MAX_INPUTS:
            features.append(feature)
    if not features:
        raise BadInput('The state never changed in play, so it gives no vector. Try observation="json".')
    return features


def vector_space(features: Sequence[Feature]) -> spaces.Box:
    return spaces.Box(0, 1, (sum(feature.width for feature in features),), np.float32)


class JsonSpace(spaces.Space[Any]):
    """Any JSON value."""

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return {"value": float(self.np_random.random())}

    def contains(self, x: Any) -> bool:
        try:
            return bool(json.loads(json.dumps(x, allow_nan=False)) == x)
        except (TypeError, ValueError):
            return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, JsonSpace)

    def __repr__(self) -> str:
        return "JsonSpace()"
