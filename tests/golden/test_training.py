import pytest

from ibgamer.errors import BadInput
from ibgamer.golden.saving import save_decision
from ibgamer.golden.suites import suites_of
from ibgamer.train.regression import Rehearser
from tests.train.support import PERFECT, SCORE, catch, reply, trained

# The game has no lane 7, so only a case can tell these two teachers apart.
CASES = "cases:\n  - name: off the board\n    input: {coin: 7}\n    expect: {action: two}\n"
MINDFUL = "({coin}) => ['one', 'two', 'three'][coin] ?? 'two'"
CARELESS = "({coin}) => ['one', 'two', 'three'][coin] ?? 'one'"
FEW_SEEDS = {"trainSeeds": [101], "testSeeds": [1001]}


def with_cases(game, text=CASES):
    (game.folder / "golden").mkdir()
    (game.folder / "golden/mine.yaml").write_text(text)
    return game


def test_a_candidate_must_pass_the_cases_and_may_tie_by_mending_one(games):
    game = with_cases(catch(games, CARELESS, **FEW_SEEDS))
    report, trainer = trained(games, game, [reply(f"{CARELESS} ?? 1"), reply(MINDFUL)])
    assert trainer.names == ["improve", "repair"]
    failure = 'The golden case "off the board" (mine.yaml, line 2) fails: action is "one"; expected "two"'
    assert '"state":{"coin":7}' in trainer.prompts[0]
    assert [prompt.count(failure) for prompt in trainer.prompts] == [1, 2]
    assert (report.best, game.profile(2).teacher) == (2, MINDFUL)


def test_training_goes_on_at_the_top_score_until_the_cases_pass(games):
    game = with_cases(
        catch(games, CARELESS, score={"label": "coins", "expression": SCORE, "max": 20}, **FEW_SEEDS)
    )
    report, _ = trained(games, game, [reply(MINDFUL)], iterations=3)
    assert (report.best, report.calls, report.stopped_because) == (2, 1, "it reaches score.max")


def test_tuning_keeps_the_cases_that_pass_and_need_not_mend_the_others(games):
    more = "  - {name: left, input: {coin: 0}, expect: {action: one}}\n"
    game = with_cases(catch(games, CARELESS), CASES + more)
    rehearser, profile = Rehearser(game, games.pool.lanes), game.profile(1)
    assert rehearser.problems(profile) == []
    [problem] = rehearser.problems(profile.changed(teacher="() => 'three'"))
    assert '"left"' in problem


def test_a_saved_decision_holds_for_another_extractor(games):
    game = catch(games, PERFECT)
    played = games.play(game, seconds=0.3)
    state = played.states[-1]
    right = ["one", "two", "three"][state["coin"]]
    paths = [save_decision(game, 1, state, [right], name="../In Lane", trace=played.trace) for _ in range(2)]
    assert [path.name for path in paths] == ["case-in-lane.yaml", "case-in-lane-2.yaml"]
    assert [suite.cases[0].input for suite in suites_of(game)] == [state, state]

    rehearser = Rehearser(game, games.pool.lanes, every_case=True)
    renamed = game.profile(1).changed(extractor="(raw) => ({at: raw.coin})")
    assert rehearser.problems(renamed.changed(teacher="({at}) => ['one', 'two', 'three'][at]")) == []
    wrong = rehearser.problems(renamed.changed(teacher="({at}) => ['two', 'three', 'one'][at]"))
    assert len(wrong) == 2
    assert f'The state was {{"at": {state["coin"]}}}' in wrong[0]


def test_a_decision_that_cannot_be_a_case_saves_nothing(games):
    game = catch(games)
    with pytest.raises(BadInput, match='Did you mean "three"'):
        save_decision(game, 1, {"coin": 2}, ["tree"])
    with pytest.raises(BadInput, match="too large"):
        save_decision(game, 1, list(range(20_000)), ["one"])
    assert not (game.folder / "golden").exists()
