"""What plan mode keeps of `runner`'s score, against a local server of Jev's protocol that answers slowly."""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

from benchmarks.subjects import built_in, print_table, sound
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.games.profile import Plan, Profile
from ibgamer.play.jev import jev_engine
from ibgamer.play.player import Pacing, Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from tests.jev.stand_in import StandIn

SEEDS = (1, 2, 3)
SECONDS = 60
PLAN = Plan(slots=8, slot_ms=50)
# A plan makes one change, which a needless release would use up.
_KEEP_DOWN = (
    "\nBut if the fox is ducking, and a hazard that is not flying is 337 to 700 ms away, keep ducking."
)
_RANDOM = random.Random(0)

Delay = Callable[[], float]
CASES: dict[str, tuple[str, Pacing, Delay]] = {
    # On the paused clock a delay changes nothing but the wait.
    "paused": ("paused", Pacing(), lambda: 0),
    "live": ("live, 300 ms, no plan", Pacing("live"), lambda: 0.3),
    "plan": ("live, 300 ms, plan 8x50", Pacing("live", plan=PLAN), lambda: 0.3),
    "uneven": (
        "live, 150 to 450 ms, plan 8x50",
        Pacing("live", plan=PLAN),
        lambda: _RANDOM.uniform(0.15, 0.45),
    ),
}


def planning_profile(game: Game) -> Profile:
    """The first version's actions and rules, with an extractor that predicts each slot."""
    extractor = Path(__file__).with_name("runner-plan.js").read_text(encoding="utf-8").rstrip(";\n")
    first = game.profile(1)
    return first.changed(
        extractor=extractor, instructions=first.instructions + _KEEP_DOWN, teacher=None, plan=PLAN
    )


def follow_the_rules(state: dict[str, Any], instructions: object) -> str:
    """The instructions, as a model that never errs would follow them."""
    lands_ms, hazard, prize = state["fox"]["landsInMs"], state["hazard"], state["prize"]
    hazard_ms = hazard["inMs"] if hazard else float("inf")
    if state["fox"]["ducking"] and 336 < hazard_ms <= 700 and not hazard["flying"]:
        return "duck"
    if lands_ms > 0:
        if lands_ms < hazard_ms <= 336 and lands_ms < 100 and not hazard["flying"]:
            return "jump"
        return "duck" if lands_ms < hazard_ms < lands_ms + 200 else "run"
    if hazard_ms <= 336:
        prize_above = hazard["kind"] == "jay" and prize and abs(prize["inMs"] - hazard_ms) < 100
        return "duck" if hazard["flying"] and not prize_above else "jump" if hazard_ms > 0 else "run"
    return "jump" if prize and prize["inMs"] <= 336 and hazard_ms > 800 else "run"


def main(only: Sequence[str]) -> None:
    if unknown := set(only) - set(CASES):
        raise BadInput(f"There is no case named {min(unknown)}. The cases are {', '.join(CASES)}.")
    names = [name for name in CASES if name == "paused" or not only or name in only]
    with LocalPool() as pool:
        print_table(["Clock", "Scores", "Mean", "Of paused", "Requests a second"], _rows(names, pool))


def _rows(names: Sequence[str], pool: LocalPool) -> Iterator[list[object]]:
    game = built_in("runner")
    profile, paused = planning_profile(game), 0.0
    for label, pacing, delay in map(CASES.__getitem__, names):
        with (
            StandIn(follow_the_rules, delay=delay) as server,
            patch.dict(os.environ, TYPESAFE_URL=server.url),
        ):
            engine = jev_engine(log=False).ready(game, profile)
            player = Player(profile, "the planning profile", engine, SECONDS, pacing)
            specs = [EpisodeSpec(Setup.of(game), player, seed) for seed in SEEDS]
            results = sound(pool.run(specs, at_once=1 if pacing.clock == "live" else None))
        scores = [result.score for result in results]
        paused = paused or fmean(scores)
        rate = 1000 * len(server.requests) / sum(result.totals.game_ms for result in results)
        listed = ", ".join(f"{score:.0f}" for score in scores)
        yield [label, listed, f"{fmean(scores):.0f}", f"{fmean(scores) / paused:.0%}", f"{rate:.1f}"]
