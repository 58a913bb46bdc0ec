"""`start` and `resume`."""

import pytest

from ibgamer.play.engines import IDLE, RULES
from ibgamer.play.pool import Unplayable
from tests.input.support import CANVAS, READS_LOG, assert_replays
from tests.support import action, page

LOGS = """window.log = []; const began = performance.now();
    onkeydown = onkeyup = onclick = (e) =>
        log.push(`${e.type} ${e.key ?? e.offsetX} ${e.timeStamp - began - 16}`);"""


def started(games, steps, script=""):
    game = games.make(page(LOGS + script, CANVAS), perception=READS_LOG, start=steps)
    return games.play(game, engine=IDLE, seconds=0.1).raws[0]


def test_the_parts_of_a_step_come_in_order(games):
    steps = [
        {"hold": ["a", "b"], "advanceMs": 32},
        {"click": {"x": 0.25, "y": 0}, "press": ["Shift+KeyX"], "hold": ["b", "c"], "advanceMs": 48},
        {"waitMs": 5000},
        {"press": ["+"]},
        {"hold": []},
    ]
    assert started(games, steps) == [
        *["keydown a 0", "keydown b 0"],
        *["keyup a 32", "keydown c 32", "keydown Shift 32", "keydown X 32", "keyup X 32", "keyup Shift 32"],
        *["click 50 32", "keydown + 80", "keyup + 80", "keyup b 80", "keyup c 80"],
    ]


def test_keys_from_the_page_are_held_for_one_step(games):
    steps = [
        {"hold": ["a"], "holdFrom": "way[0]", "advanceMs": 16},
        {"holdFrom": "nothing.here", "advanceMs": 16},
        {"holdFrom": "way", "advanceMs": 16},
    ]
    assert started(games, steps, "const way = ['x', 'y']") == [
        *["keydown a 0", "keydown x 0", "keyup x 16"],
        *["keydown x 32", "keydown y 32", "keyup x 48", "keyup y 48"],
    ]


def test_no_more_than_eight_keys_come_from_the_page(games):
    assert len(started(games, [{"holdFrom": "[...'abcdefghijkl']"}])) == 2 * 8


@pytest.mark.parametrize(("source", "problem"), [("'Up'", "ArrowUp"), ("1 +", "does not compile")])
def test_a_bad_hold_from_is_named(games, source, problem):
    game = games.make(page(""), start=[{}, {"holdFrom": source}], bootMs=0)
    try:
        error = games.play(game, may_fail=True).result.error
    except Unplayable as unplayable:
        error = str(unplayable)
    assert "game.json: start[1].holdFrom" in error
    assert problem in error


def test_a_menu_that_polls_and_wants_a_real_gesture_starts(games):
    script = """let down = false; window.seen = "menu";
        onkeydown = (e) => { down = e.isTrusted && navigator.userActivation.isActive; };
        onkeyup = () => { down = false; };
        (function loop() { if (down) seen = "playing"; requestAnimationFrame(loop); })();"""
    game = games.make(page(script), start=[{"hold": ["Enter"], "advanceMs": 32}, {"hold": []}])
    assert games.play(game, seconds=0.1).raws[0] == "playing"


def waiting_game(games, script, resume):
    return games.make(
        page(LOGS + script, CANVAS),
        perception=READS_LOG,
        score={"label": "points", "expression": "({waiting: window.waiting})"},
        resume=resume,
        profile={
            "extractor": "(raw, memory) => memory.n = (memory.n ?? 0) + 1",
            "teacher": "() => 'run'",
            "actions": [action("run", keys=["d"], pointer=True)],
        },
    )


def test_resume_lets_go_runs_its_steps_and_decides_afresh(games):
    script = """setTimeout(() => { window.waiting = true; }, 100);
        addEventListener("keyup", (e) => { if (e.key === "Enter") window.waiting = false; });"""
    game = waiting_game(games, script, [{"press": ["Enter"], "advanceMs": 160}])
    played = games.play(game, seconds=0.4)
    assert [entry for log in played.raws for entry in log] == [
        *["keydown d 0", "keyup d 96", "click 100 96"],
        *["keydown Enter 96", "keyup Enter 96", "keydown d 256"],
    ]
    assert played.states == list(range(1, len(played.trace) + 1))
    assert_replays(games, game, played.result, RULES)


def test_resume_runs_three_times_in_a_row_at_most(games):
    game = waiting_game(games, "window.waiting = true", [{"press": ["Enter"], "advanceMs": 16}])
    played = games.play(game)
    presses = [entry for log in played.raws for entry in log if entry.startswith("keydown")]
    assert presses == ["keydown Enter 0", "keydown Enter 16", "keydown Enter 32", "keydown d 48"]
    assert played.result.ended == "time-up"
    assert_replays(games, game, played.result, RULES)
