"""Simulated lag, the live clock and the watched one."""

import json
import time
from itertools import pairwise

import pytest

from ibgamer.play.engines import RULES, Engine
from ibgamer.play.player import Pacing
from ibgamer.play.playing import PlayOptions, choose_player
from tests.input.support import assert_replays
from tests.support import PROFILE, action, page

# `seen` holds the game time at which each key came down.
STOPWATCH = page("window.seen = []; onkeydown = (e) => seen.push(e.timeStamp - 32)")
ALTERNATES = {
    "extractor": "(raw, memory, info) => ({...info, n: memory.n = (memory.n ?? -1) + 1})",
    "teacher": "(state) => state.n % 2 ? 'odd' : 'even'",
    "actions": [action("even", keys=["a"]), action("odd", keys=["b"])],
}
LIVE = Pacing("live")


def stopwatch(games, **profile):
    return games.make(STOPWATCH, profile=ALTERNATES | profile)


def delays(played):
    """From each frame that was read to its input."""
    return [landed - state["nowMs"] for landed, state in zip(played.last, played.states, strict=False)]


def slow_engine(seconds):
    def decide(question):
        time.sleep(seconds)
        return "odd" if question.step % 2 else "even"

    return Engine("slow", decide=decide)


def test_the_paused_clock_has_no_lag_however_slow_the_engine(games):
    played = games.play(stopwatch(games), engine=slow_engine(0.1), seconds=0.1)
    assert [(state["lagMs"], state["nowMs"]) for state in played.states] == [(0, 32 * n) for n in range(5)]
    assert delays(played) == [0] * 4


def test_simulated_step_times_are_the_formats(games):
    played = games.play(stopwatch(games, tickMs=16), pacing=Pacing.lagged(10), seconds=0.2)
    times = [state["nowMs"] for state in played.states[:9]]
    assert [after - before - 16 for before, after in pairwise(times)] == [3, 4, 4, 4, 4, 4, 2, 6]


def test_simulated_lag_is_the_formats_and_inputs_land_on_it(games):
    game = stopwatch(games, tickMs=4997)
    played = games.play(game, pacing=Pacing.lagged(45, 90), seconds=6)
    assert [(state["nowMs"], state["lagMs"]) for state in played.states[:2]] == [(0, 71), (5000, 51)]
    assert delays(played) == [71, 51]
    assert_replays(games, game, played.result, RULES)


def test_a_step_that_asks_nothing_has_no_lag(games):
    played = games.play(stopwatch(games, askWhen="false"), pacing=Pacing.lagged(100), seconds=0.15)
    assert [state["nowMs"] for state in played.states] == [0, 103, 139, 175]


def test_a_live_game_goes_on_while_the_engine_thinks_and_still_replays(games):
    game, engine = stopwatch(games), slow_engine(0.2)
    played = games.play(game, engine=engine, pacing=LIVE, seconds=1.5)
    assert min(delays(played)) >= 200
    assert played.states[1]["lagMs"] >= 205
    assert_replays(games, game, played.result, engine)


@pytest.mark.parametrize("aware", [True, False])
def test_a_quick_answer_is_held_to_the_floor(games, aware):
    played = games.play(stopwatch(games, lagAware=aware), pacing=Pacing("live", (400, 400)), seconds=1.5)
    assert played.states[0]["lagMs"] == 400
    assert min(delays(played)) == 400
    assert played.result.play_seconds > 1.4


def test_watching_takes_the_games_own_time_and_changes_nothing(games):
    game = stopwatch(games)
    watched = games.play(game, watch=True).result
    assert watched.play_seconds > 0.95
    assert watched.digest == games.play(game).result.digest


def results(mean, live_mean):
    paused = {"mean": mean, "scores": [mean], "gameSeconds": 1, "measuredAt": "2026-01-01T00:00:00Z"}
    return paused | {"realtime": {"mean": live_mean, "scores": [live_mean], "lagMs": 70}}


@pytest.mark.parametrize(
    ("live_mean", "configs", "expected"),
    [
        (80, None, (2, 70)),
        (79, None, (1, 50)),
        (79, [{"engine": "rules", "live": True, "version": 2, "lagMs": 120}], (2, 120)),
    ],
    ids=["earned", "not-earned", "listed"],
)
def test_the_version_and_floor_for_live_play(games, live_mean, configs, expected):
    live_only = PROFILE | {
        "version": 2,
        "lagAware": True,
        "liveOnly": True,
        "results": results(10, live_mean),
    }
    game = games.make(
        profile={"lagAware": True, "results": results(100, 0) | {"realtime": None}},
        files={"profiles/v2.json": json.dumps(live_only)},
        configs=configs,
    )
    player = choose_player(game, PlayOptions(realtime=True))
    assert (player.version, player.pacing.lag_ms[0]) == expected
    assert choose_player(game, PlayOptions()).version == 1
