"""Remembers how each rare state was reached, so that the explorer can return to it and go on from there."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from ibgamer.play.setup import Setup
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.testers import Cast
from ibgamer.playtest.trails import Trail

_MAX_TRAITS = 50_000
_RETURNS = 0.75
_VISIT_SECONDS = 20
_VISIT_STEPS = 200
_RUN_UP_MS = 1500
_MAX_LENGTHS = 4


@dataclass(slots=True)
class _Way:
    replay: Path
    setup: Setup
    seed: int
    step: int
    games: int = 0
    visits: int = 0


@dataclass
class Archive:
    cast: Cast
    dice: random.Random = field(default_factory=lambda: random.Random(0))
    stale: int = 0
    """How many of the explorer's games in a row have shown nothing new."""
    _ways: dict[str, _Way] = field(default_factory=dict)

    @property
    def state_keys(self) -> set[str]:
        return {trait[1:].partition("=")[0].partition(".")[0] for trait in self._ways if trait[0] == "."}

    def absorb(self, played: Played, replay: Path) -> None:
        bout, known = played.bout, len(self._ways)
        for trait, step in played.traits.items():
            way = self._ways.get(trait)
            if way is None and len(self._ways) < _MAX_TRAITS:
                way = self._ways[trait] = _Way(replay, bout.setup, bout.seed, step)
            if way:
                way.games += 1
                if step < way.step:
                    way.replay, way.setup, way.seed, way.step = replay, bout.setup, bout.seed, step
        if bout.tester.role == "explorer":
            self.stale = 0 if len(self._ways) > known else self.stale + 1

    def outing(self, setup: Setup, seed: int) -> Bout:
        """From a rare state, or now and then from the start of this seed."""
        dice, tester = self.dice, self.cast.explorer(self.dice)
        ways = list(self._ways.values())
        if not ways or dice.random() > _RETURNS:
            return Bout(tester, setup, seed)
        [way] = dice.choices(ways, [1 / (way.games + way.visits) ** 2 for way in ways])
        way.visits += 1
        trail = Trail.load(way.replay)
        lead = trail.until(min(way.step, trail.steps - 1))
        # Many a rare state is the last before a loss.
        if lead.steps > trail.step_before(_RUN_UP_MS) and dice.random() < 0.5:
            lead = lead.until(lead.step_before(dice.random() * _RUN_UP_MS))
        player = tester.player
        if lead.game_ms > _MAX_LENGTHS * player.seconds * 1000:
            return Bout(tester, setup, seed)
        seconds = min(player.seconds, max(_VISIT_SECONDS, _VISIT_STEPS * player.tick_ms / 1000))
        return Bout(tester, way.setup, way.seed, lead, seconds)
