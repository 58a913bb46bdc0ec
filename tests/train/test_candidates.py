"""Each kind of candidate, through the real loop."""

import re

from tests.train.support import ACTIONS, HALF_BLIND, PERFECT, catch, reply, saved, trained

# The first random number of each training seed, by which a profile can tell them from any other.
SALTS = "[0.13846006174571812, 0.6274520722217858, 0.5054422379471362]"


def window_of(prompt):
    return re.search(r"Window `([^`]+)`", prompt)[1]


def with_test(expect, **fields):
    test = {"ticks": "all", "expect": expect, "needsChoice": True}
    return lambda prompt: reply(newTests=[test | {"window": window_of(prompt)}], **fields)


def test_a_better_candidate_is_kept_with_its_test_and_its_window(games):
    game = catch(games)
    report, trainer = trained(
        games, game, [with_test("(choice === 'three') === (state.coin === 2)", tickMs=31.7)]
    )
    [candidate] = report.to_json()["candidates"]
    assert (report.best, game.active_version(), candidate["kept"], candidate["mean"]) == (2, 2, True, 25)
    kept = saved(game, "profiles/v2.json")
    assert (kept["origin"], kept["parent"], kept["tickMs"], kept["teacher"]) == ("tuner", 1, 32, PERFECT)
    assert [path.stem for path in game.folder.glob("windows/*")] == [window_of(trainer.prompts[0])]
    results = game.profile(2).results
    assert (results.seeds, results.test.seeds, results.fresh.interval) == (
        [101, 202, 303],
        [1001, 2002],
        [25, 25],
    )
    assert not set(results.fresh.seeds) & {101, 202, 303, 1001, 2002}
    assert results.random.mean < 10


def test_the_evidence_shows_the_training_games_and_nothing_of_the_hidden_ones(games):
    game = catch(games, testSeeds=[777001, 777002])
    _, trainer = trained(games, game, [reply(), reply()], iterations=2, note="Mind ``` the third lane.")
    first, second = trainer.prompts
    for shown in ("Seed 101", "the game was lost at its end", "-> two", HALF_BLIND, "````\nMind ```"):
        assert shown in first
    assert re.search(r"#\d+ t=\d+ changed \{", first)
    assert (
        (games.folder / "work" / "01-improve" / f"{window_of(first)}.png").read_bytes().startswith(b"\x89PNG")
    )
    assert "77700" not in first + second


def test_a_hopeless_candidate_is_dropped_early_and_two_misses_end_the_run(games):
    game = catch(games, teacher=PERFECT, trainSeeds=[1, 2, 3, 4, 5, 6])
    slightly_worse = "({coin, salt}) => ['one', 'two', 'three'][salt > 0.5 ? 0 : coin]"
    replies = [reply("() => 'one'", analysis="Stand still."), reply(slightly_worse)]
    report, trainer = trained(games, game, replies, iterations=5)
    assert "on the first 4 seeds" in report.candidates[0].reason
    assert [candidate.kept for candidate in report.candidates] == [False, False]
    assert (game.versions(), report.stopped_because) == ([1], "2 candidates in a row were rejected")
    for told in (report.candidates[0].reason, "Stand still.", "() => 'one'"):
        assert told in trainer.prompts[1]


def test_a_candidate_that_only_ties_is_rejected(games):
    report, _ = trained(games, catch(games), [reply(f"{HALF_BLIND} /* the same */")])
    assert not report.candidates[0].kept
    assert "does not beat" in report.candidates[0].reason


def test_an_overfitted_candidate_is_vetoed_by_the_hidden_seeds(games):
    game = catch(games)
    report, _ = trained(games, game, [reply(f"(s) => {SALTS}.includes(s.salt) ? ({PERFECT})(s) : 'one'")])
    [candidate] = report.candidates
    assert (candidate.kept, candidate.mean, game.versions()) == (False, 25, [1])
    assert candidate.reason == "it won on the training seeds, but did worse on unseen seeds"


def test_a_broken_candidate_gets_one_repair(games):
    game = catch(games)
    report, trainer = trained(games, game, [reply("(state) => {"), reply()])
    assert trainer.names == ["improve", "repair"]
    assert "teacher: does not compile (SyntaxError" in trainer.prompts[1]
    assert (report.candidates[0].kept, report.candidates[0].calls) == (True, 2)


def test_a_candidate_that_stays_broken_is_rejected(games, monkeypatch):
    monkeypatch.setenv("IBGAMER_SCRIPT_SECONDS", "2")
    game = catch(games)
    unknown_key = reply(actions=[ACTIONS[0] | {"keys": ["Lefty"]}])
    report, trainer = trained(games, game, [unknown_key, reply(extractor="() => { for (;;); }")])
    assert "actions[0].keys[0]" in trainer.prompts[1]
    assert "extractor: ran for over 2 s" in report.candidates[0].reason
    assert game.versions() == [1]


def test_a_teacher_that_fails_even_once_is_rejected_whatever_it_scores(games):
    fields = {"extractor": "(raw, memory, info) => ({...raw, late: info.nowMs === 3200})"}
    report, _ = trained(
        games, catch(games), [reply(f"(s) => s.late ? s.no.field : ({PERFECT})(s)", **fields)]
    )
    assert not report.candidates[0].kept
    assert "its teacher failed: TypeError" in report.candidates[0].reason


def test_advice_never_reaches_the_teacher_and_the_trainer_is_told(games):
    game = catch(games)
    advised = reply("(state) => state.move ?? 'two'", extractor=f"(raw) => ({{move: ({PERFECT})(raw)}})")
    report, trainer = trained(games, game, [advised, {"analysis": "Nothing to do."}], iterations=2)
    assert not report.candidates[0].kept
    assert "the guard stripped advice from its state: move" in trainer.prompts[1]
    assert game.versions() == [1]


def test_old_tests_bind_every_later_version(games):
    better = "({coin, salt}) => salt > 0.6 ? 'one' : ['one', 'two', 'three'][coin]"
    renamed = reply(
        "({at}) => ['one', 'two', 'three'][at]", extractor="(raw) => ({at: raw.coin})", newTests=[]
    )
    first = with_test("state.coin !== undefined", teacher=better)
    game = catch(games, teacher="() => 'one'")
    report, trainer = trained(games, game, [first, renamed, renamed], iterations=2)
    assert [candidate.kept for candidate in report.candidates] == [True, False]
    assert "The test `state.coin !== undefined` fails at frame #3" in trainer.prompts[2]


def test_the_trainer_cannot_change_how_the_score_is_measured(games):
    read = "({coin: game.coin, score: game.points, over: game.lives === 0})"
    game = catch(
        games, score={"label": "coins", "fromState": True}, perception={"adapter": "custom", "read": read}
    )
    before = (game.folder / "game.json").read_bytes()
    inflated = reply(
        extractor="(raw) => ({...raw, score: raw.score * 100})", score={"expression": "({score: 9})"}
    )
    report, _ = trained(
        games, game, [inflated, reply(extractor="(raw) => ({...raw, extra: 1})")], iterations=2
    )
    assert "changes how the score is measured" in report.candidates[0].reason
    assert (report.candidates[1].kept, report.candidates[1].mean) == (True, 25)
    assert (game.folder / "game.json").read_bytes() == before
