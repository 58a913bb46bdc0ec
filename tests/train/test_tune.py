import pytest

from ibgamer.files import write_json
from ibgamer.train.acceptance import interval
from ibgamer.train.standing import Contest
from ibgamer.train.tuning import tune
from tests.support import ibgamer
from tests.train.support import catch, reply, trained

# It sees the third lane only with a `reach` above 0.6, and the second only above 0.2.
NEAR_SIGHTED = "({coin}) => ['one', 'two', 'three'][params.reach > [0, 0.2, 0.6][coin] ? coin : 0]"
PARAMS = {"reach": {"value": 0.3, "min": 0, "max": 1}}


def near_sighted(games, **profile):
    return catch(games, teacher=NEAR_SIGHTED, profile={"params": PARAMS, **profile})


def test_tuning_saves_better_values_as_a_new_version(games):
    game = near_sighted(games)
    before = (game.folder / "profiles/v1.json").read_bytes()
    run = ibgamer("tune", game.folder, "--trials", 5, "--json")
    assert (run.code, run.json["best"], run.json["after"]) == (0, 2, 25)
    assert run.json["before"] < 15
    assert run.json["pruned"] > 0
    assert "about 300 s" in run.err
    tuned = game.profile(2)
    assert (tuned.origin, tuned.parent, tuned.teacher) == ("tune", 1, NEAR_SIGHTED)
    assert tuned.params["reach"].value > 0.6
    assert (game.folder / "profiles/v1.json").read_bytes() == before


def test_tuning_respects_the_regression_tests(games):
    test = {"window": "old", "ticks": [0], "expect": "choice === 'one'", "needsChoice": True}
    game = near_sighted(games, tests=[test])
    write_json(game.folder / "windows/old.json", {"id": "old", "rawFrames": [{"coin": 2}]})
    report = tune(game, Contest(), games.pool, max_trials=3)
    assert (report.best.version, report.attempt.kept, game.versions()) == (1, False, [1])


def test_training_tunes_a_candidate_before_judging_it(games):
    game = catch(games, score={"label": "coins", "expression": "({score: game.points})", "max": 25})
    report, _ = trained(games, game, [reply(NEAR_SIGHTED, params=PARAMS)], tune_seconds=200)
    assert (report.candidates[0].kept, report.candidates[0].mean) == (True, 25)
    assert "Tuned reach 0.3 to" in game.profile(2).note


def test_training_without_a_trainer_tunes_and_says_how_to_get_more(games, monkeypatch):
    monkeypatch.delenv("IBGAMER_TRAINER_PROVIDER")
    score = {"label": "coins", "expression": "({score: game.points})", "max": 25}
    game = catch(games, teacher=NEAR_SIGHTED, profile={"params": PARAMS}, score=score)
    run = ibgamer("train", game.folder)
    assert (run.code, game.active_version()) == (0, 2)
    assert "ibgamer trainer --provider" in run.out


@pytest.mark.parametrize(("verb", "advice"), [("tune", '"params"'), ("train", "ibgamer trainer --provider")])
def test_nothing_to_tune_is_said(games, monkeypatch, verb, advice):
    monkeypatch.delenv("IBGAMER_TRAINER_PROVIDER")
    run = ibgamer(verb, catch(games).folder)
    assert run.code == 2
    assert advice in run.err


def test_the_interval_is_students():
    assert interval([1, 2, 3, 4, 5]) == (1.04, 4.96)
    assert interval([7]) is None
