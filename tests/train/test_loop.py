"""The run as a whole: set-up, stopping, longer games, real time, checks, and being interrupted."""

import os
import subprocess
import sys
import time

import pytest

from ibgamer.errors import BadInput, CannotRun, IbgamerWarning
from ibgamer.files import write_json
from ibgamer.games.configs import find_config
from ibgamer.games.definition import Definition
from ibgamer.llm.errors import TrainerFailed
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Contest
from tests.support import ibgamer
from tests.train.support import ACTIONS, DEFINITION, PERFECT, SCORE, Answering, catch, reply, saved, trained

SETUP = {
    "notes": "Go to the coin.",
    "extractor": "(raw) => raw",
    "teacher": PERFECT,
    "actions": ACTIONS,
    "tickMs": 16.7,
}
TOP = {"label": "coins", "expression": SCORE, "max": 20}


def test_a_game_without_a_profile_is_sampled_and_set_up_and_stops_at_its_top_score(games):
    game = catch(games, profile=False, controls=ACTIONS, score=TOP)
    report, trainer = trained(games, game, [SETUP], iterations=3)
    assert (report.best, report.calls, report.stopped_because) == (1, 1, "it reaches score.max")
    for shown in ("With no input", "then=three", "game.points++", "no-input.png", "Random play scored"):
        assert shown in trainer.prompts[0]
    first = saved(game, "profiles/v1.json")
    assert (first["origin"], first["tickMs"], first["results"]["mean"]) == ("setup", 32, 20)
    assert first["instructions"].endswith("Do well.\n\nGo to the coin.")


def test_games_that_are_never_lost_grow_up_to_the_cap_and_stay_so(games):
    game = catch(games, teacher=PERFECT)
    report, trainer = trained(games, game, [{"analysis": "Perfect."}], contest=Contest(), max_seconds=12)
    assert "over 12 s of game time" in trainer.prompts[0]
    assert (report.results.game_seconds, report.results.mean) == (12, 75)
    assert report.stopped_because == "the trainer found nothing to change"
    assert trained(games, game, [], contest=Contest(), iterations=0)[0].results.game_seconds == 12


def test_a_game_that_cannot_be_lost_keeps_its_length(games):
    game = catch(games, teacher=PERFECT, score={"label": "coins", "expression": "({score: game.points})"})
    report, _ = trained(games, game, [{"analysis": "Perfect."}], contest=Contest())
    assert report.results.game_seconds == 4


@pytest.mark.parametrize(("when_paused", "live_only"), [("raw.coin", False), ("0", True)])
def test_real_time_training_keeps_apart_a_version_that_is_better_only_live(games, when_paused, live_only):
    game = catch(games, trainSeeds=[101, 202], testSeeds=[1001])
    extractor = f"(raw, memory, info) => ({{coin: info.lagMs ? raw.coin : {when_paused}}})"
    contest = Contest(seconds=4, lag_ms=(20, 40))
    report, trainer = trained(games, game, [reply(extractor=extractor)], contest=contest)
    assert "landing 20, 30, 40 ms late" in trainer.prompts[0]
    kept = game.profile(2)
    assert (report.best, kept.lag_aware, kept.live_only) == (2, True, live_only)
    assert (kept.results.realtime.lag_points, kept.results.realtime.mean) == ([20, 30, 40], 25)
    assert game.active_version() == (1 if live_only else 2)
    assert find_config(game, "rules", live=True).version == 2
    trained(games, game, [], contest=Contest(seconds=8), iterations=0)
    assert find_config(game, "rules", live=True).version == 2


def test_starting_from_an_old_version_never_displaces_a_better_active_one(games):
    game = catch(games, teacher="() => 'one'")
    game.add_version(game.profile(1).changed(teacher=PERFECT))
    middling = reply("({coin}) => coin === 0 ? 'one' : 'two'")
    report, _ = trained(games, game, [middling], contest=Contest(seconds=4, start_from=1))
    assert (report.best, game.active_version()) == (3, 2)


def test_a_version_that_game_json_pins_is_pointed_out(games):
    game = catch(games, configs=[{"engine": "rules", "version": 1}], trainSeeds=[101], testSeeds=[1001])
    with pytest.warns(IbgamerWarning, match="names v1 for paused play"):
        assert trained(games, game, [reply()])[0].best == 2


def test_a_trainer_that_never_answers_properly_is_an_error_and_no_attempt(games):
    game = catch(games, trainSeeds=[101], testSeeds=[1001])
    with pytest.raises(TrainerFailed, match="failed 2 times"):
        trained(games, game, [{"teacher": 1}, {"teacher": 2}])
    assert not (game.folder / "training.json").exists()


def test_an_extractor_that_throws_once_has_not_changed_the_score(games):
    extractor = "(raw, memory, info) => info.nowMs ? {...raw, score: info.nowMs} : raw.no.field"
    score = {"label": "time", "fromState": True}
    game = catch(games, profile={"extractor": extractor}, score=score, trainSeeds=[101])
    report, _ = trained(games, game, [], check_only=True)
    assert not [finding for finding in report.checks[0].findings if "how the score" in finding]
    assert report.checks[0].mean == 4000


def test_the_check_says_whose_loss_it_is_and_needs_no_trainer(games):
    game = catch(games, teacher="(state) => state.coin === 2 ? state.no.field : 'one'")
    run = ibgamer("train", game.folder, "--check-only", "--json", IBGAMER_TRAINER_PROVIDER="codex")
    assert run.code == 1
    assert "The rules are at fault: its teacher failed" in run.json["checks"][0]["findings"][0]
    assert run.json["candidates"] == []


def test_the_live_check_blames_the_lag(games):
    profile = {"extractor": "(raw, memory, info) => ({coin: info.lagMs ? 0 : raw.coin})", "lagAware": True}
    game = catch(games, teacher=PERFECT, profile=profile, trainSeeds=[101])
    contest = Contest(seconds=2, lag_ms=(45, 45))
    report, _ = trained(games, game, [], contest=contest, check_only=True, live_games=1)
    assert report.checks[0].findings[0].startswith("The lag is at fault")


def test_a_trainer_that_is_not_ready_is_named_before_any_game(games):
    game = catch(games)
    run = ibgamer("train", game.folder, IBGAMER_TRAINER_PROVIDER="codex", IBGAMER_BROWSER="no-browser-either")
    assert run.code == 2
    assert "no-such-client" in run.err


def test_a_long_note_is_refused(games):
    with pytest.raises(BadInput, match="the limit is 2,000"):
        trained(games, catch(games), [], note="x" * 2001)


def test_a_second_training_is_refused_and_a_killed_one_is_carried_on(games):
    game, work = catch(games), games.folder / "killed"
    arguments = [
        "train",
        str(game.folder),
        "--no-check",
        "--iterations",
        "1",
        "--seconds",
        "4",
        "--work",
        str(work),
    ]
    first = subprocess.Popen(
        [sys.executable, "-m", "ibgamer", *arguments], stderr=subprocess.DEVNULL, env=os.environ
    )
    try:
        while not (work / "01-improve" / "prompt.md").exists():
            assert first.poll() is None
            time.sleep(0.05)
        with pytest.raises(CannotRun, match="already being trained"):
            trained(games, game, [])
    finally:
        first.kill()
        first.wait()
    write_json(work / "01-improve" / "reply.json", reply())
    with Answering(work, []) as trainer:
        run = ibgamer(*arguments, "--json")
    assert (run.code, run.json["best"], run.json["candidates"][0]["kept"]) == (0, 2, True)
    assert (trainer.prompts, run.json["calls"], run.json["candidates"][0]["calls"]) == ([], 0, 1)


def test_the_three_sets_have_16_seeds_each_and_never_overlap():
    bare = {
        "id": "g",
        "name": "g",
        "url": "index.html",
        "goal": "g",
        **DEFINITION,
        "trainSeeds": None,
        "testSeeds": None,
    }
    usual = Seeds.of(Definition.parse(bare, "game"))
    assert (usual.train[:3], usual.hidden[:3]) == ([101, 202, 303], [1001, 2002, 3003])
    assert len({*usual.train, *usual.hidden, *usual.fresh}) == 48
    chosen = Seeds.of(Definition.parse(bare | {"testSeeds": [5, 6]}, "game"), [5, 900_001])
    assert (chosen.hidden, chosen.fresh) == ([6], [900_002, 900_003])
