from pathlib import Path

import pytest

from tests.playtest.support import PROFILE, look_again, run, walker
from tests.support import action

BOTH = "held.has('ArrowLeft') && held.has('ArrowRight')"


def test_a_clean_game_passes_every_oracle(games):
    rules = """
invariants: [{name: on the board, always: state.x >= 0 && Math.abs(state.x - previous.x) <= 8}]
milestones: [{name: three coins, reached: score >= 3}]
"""
    report = run(games, walker(games, rules=rules))
    assert (report.findings, report.passed, report.notes) == ([], True, [])
    assert not any(report.oracles.values())
    assert {it.role for it in report.players} == {"real", "slips", "delay", "idle", "one-action", "explorer"}
    assert report.milestones[0].games >= 2


def test_an_exception_is_grouped_shrunk_confirmed_and_cured(games):
    bug = f"if ({BOTH}) throw new RangeError('torn at ' + game.x)"
    [finding] = run(
        games, walker(games, bug), "explorer", seeds=(1, 2), shrink_seconds=200, first=True
    ).findings
    assert (finding.oracle, finding.confirmed, finding.inputs) == ("errors", True, 1)
    assert finding.inputs_before > 1
    assert finding.stack.splitlines()[0].strip().startswith("at bug (http://game.localhost/index.html:1:")
    assert Path(finding.screenshot).read_bytes().startswith(b"\xff\xd8")
    assert look_again(games, finding).reproduced
    assert look_again(games, finding, "").cured


def test_a_bug_that_is_only_put_off_is_not_cured(games):
    bug = "if (ticks === 20) Promise.reject(new Error('late'))"
    [finding] = run(games, walker(games, bug), "idle", seconds=0.7).findings
    later = look_again(games, finding, bug.replace("20", "30"))
    assert (later.present, later.cured) == (True, False)


def test_nan_is_reported_once_where_it_starts_and_a_servers_missing_picture_too(games, server):
    bug = "if (ticks === 9) game.fuel = 0 / 0; if (ticks === 12) score += game.fuel; "
    bug += f"if (ticks === 3) new Image().src = '{server.url}/gone.png'"
    report = run(games, walker(games, bug), "idle")
    messages = {it.message for it in report.findings}
    assert messages == {"raw.fuel is NaN", f"Cannot load {server.url}/gone.png (status 404)"}


def test_a_hang_has_its_input_and_its_stack(games):
    game = walker(games, "while (ticks > 5 && held.has('ArrowLeft'));")
    [finding] = run(games, game, "only:left").findings
    assert (finding.kind, finding.confirmed, finding.inputs) == ("hang", True, 1)
    assert "at bug (" in finding.stack
    assert look_again(games, finding).reproduced
    assert look_again(games, finding, "").cured


def test_a_game_that_ignores_input_is_stuck_although_it_moves(games):
    bug = "game.cloud = ticks; if (game.x === 8) game.mode = 'fallen'"
    [finding] = run(games, walker(games, bug), "real", first=True).findings
    assert (finding.oracle, finding.kind, finding.confirmed) == ("dead-ends", "stuck", True)
    assert look_again(games, finding, "").cured


@pytest.mark.parametrize(("over", "kinds"), [("false", ["stuck"]), ("true", [])])
def test_without_a_profile_an_ending_is_told_from_a_dead_end_by_the_frame(games, over, kinds):
    score = {"label": "coins", "expression": "({score})"}
    game = walker(games, f"game.mode = 'still'; game.over = {over}", profile=False, score=score)
    assert [it.kind for it in run(games, game, "explorer", seconds=0.2).findings] == kinds


def test_a_menu_with_no_way_out_is_a_loop(games):
    bug = "if (score > 1) game.mode = held.has('ArrowLeft') ? 'yes' : 'no'"
    [finding] = run(games, walker(games, bug), "real", first=True).findings
    assert finding.kind == "loop"


def test_idling_that_beats_play_is_proved_on_more_seeds(games):
    game = walker(games, "if (!held.size) score += 1", budgets={"gameSeconds": 1, "episodes": 1})
    [finding] = run(games, game, "real", "idle", seeds=(1, 2), first=True).findings
    assert (finding.message, finding.confirmed) == ("Doing nothing beats real play", True)
    assert finding.games >= 7
    assert look_again(games, finding, "").cured


def test_a_quick_win_and_a_loss_that_nobody_escapes(games):
    rules = "thresholds: {minWinSeconds: 1, minLossSeconds: 1}"
    score = {"label": "coins", "expression": "({score, over: window.over})", "max": 50}
    won = walker(games, "if (game.x === 0) score = 50", rules, score=score)
    assert [it.kind for it in run(games, won, "only:left", first=True).findings] == ["fast-win"]
    lost = walker(games, "window.over = ticks > 9", rules)
    assert [it.kind for it in run(games, lost, "real", first=True).findings] == ["fast-loss"]


def test_a_milestone_that_nobody_reaches_and_an_action_that_does_nothing(games):
    profile = {"actions": [*PROFILE["actions"], action("fly", keys=["Space"])]}
    game = walker(games, "", "milestones: [{name: the sky, reached: state.y > 0}]", profile)
    sky, fly = run(games, game, "real", "slips", seeds=(2,)).findings
    assert sky.message == 'Nobody reaches "the sky"'
    assert fly.message == 'The action "fly" never does anything'
    # Only real play gets as far as the place where the mended action works.
    assert look_again(games, fly, "if (score > 9 && held.has('Space')) game.y = 1").cured
    assert look_again(games, sky, "game.y = score").cured
