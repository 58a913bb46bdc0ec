from dataclasses import replace

import pytest

from ibgamer.errors import BadInput
from ibgamer.games.checkpoints import checkpoints
from ibgamer.games.profile import Plan
from ibgamer.play.engines import EngineDown
from ibgamer.train.button import press
from ibgamer.train.history import History
from ibgamer.train.standing import Contest
from tests.distill.support import SMALL, coins, log, rightly, taught
from tests.jev.stand_in import Fault
from tests.train.support import HALF_BLIND, PERFECT, QUICK, Answering, reply

TOP = 25


def pressed(games, game, engine, replies=(), **options):
    work = games.folder / "work"
    options = replace(QUICK, **{"check": True, "work": work, "teaching": SMALL, **options})
    with Answering(work, replies) as trainer:
        return press(game, engine, options, games.pool), trainer


def test_a_missing_student_is_taught_and_then_the_rules_are_trained_for_it(games):
    game = coins(games, HALF_BLIND)
    with pytest.raises(BadInput, match="no mlp student"):
        pressed(games, game, "mlp", check_only=True)
    first, trainer = pressed(games, game, "mlp")
    assert (first.fixes, trainer.names, first.findings) == (["student"], [], [])

    second, _ = pressed(games, game, "mlp", [reply()])
    before, after = second.comparisons
    assert second.fixes == ["version", "student"]
    assert before.mean == before.rules_mean < after.mean == TOP
    assert (game.active_version(), second.undone) == (2, False)


def test_the_student_s_own_loss_is_named_and_taught_away(games):
    game = coins(games)
    log(game, lambda state: "one")
    taught(games, game, teacher="engine", rounds=0)
    checked, _ = pressed(games, game, "mlp", check_only=True)
    assert "the loss is the engine's" in checked.findings[0]

    next(game.folder.glob("decisions/*.jsonl")).unlink()
    report, trainer = pressed(games, game, "mlp")
    assert (report.fixes, trainer.names, report.findings) == (["student"], [], [])
    assert [each.report.student.mean for each in checkpoints(game, "mlp")] == [TOP]


def by_the_words(state, instructions):
    return rightly(state) if "three" in instructions or state["coin"] < 2 else "two"


def test_jev_s_instructions_are_trained_until_they_help(games, jev):
    game, jev.decide = coins(games), by_the_words
    replies = [{"analysis": "Vague.", "instructions": text} for text in ("Try harder.", "Coin 2 is three.")]
    report, trainer = pressed(games, game, "jev", replies, iterations=3)

    assert "It chose `two` where the rules choose `three`" in trainer.prompts[0]
    assert [each.kept for each in report.training.candidates] == [False, True]
    assert (report.fixes, report.comparisons[-1].mean) == (["instructions"], TOP)
    assert (game.versions(), game.profile(game.active_version()).instructions) == ([1, 2], "Coin 2 is three.")


def test_better_rules_that_do_not_help_the_engine_are_undone(games, jev):
    game, jev.decide = coins(games, HALF_BLIND), by_the_words
    report, _ = pressed(games, game, "jev", [reply()])

    assert (report.fixes, report.undone) == (["version"], True)
    assert (game.versions(), game.active_version(), report.training.best) == ([1, 2], 1, 1)


def test_an_outage_is_no_verdict(games, jev):
    game, jev.outage = coins(games), Fault(503)
    with pytest.raises(EngineDown, match="503"):
        pressed(games, game, "jev")
    assert (game.versions(), History.of(game).attempts) == ([1], [])


def test_training_for_a_plan_asks_for_slots_and_keeps_the_plan(games):
    game, plan = coins(games, "() => 'one'"), Plan(slots=2, slot_ms=20)
    slots = "({coin}, memory, info) => ({coin, slots: info.slots?.map(() => ({coin}))})"
    contest = Contest(seconds=4, lag_ms=(30, 30), plan=plan)
    replies = [reply(PERFECT), reply(PERFECT, extractor=slots)]
    report, trainer = pressed(games, game, "rules", replies, contest=contest, check=False)

    assert "**Plan mode.**" in trainer.prompts[0]
    assert "must add `slots`" in trainer.prompts[1]
    assert (report.training.best, game.profile(2).plan) == (2, plan)
