"""What the trainer writes for game.json is tried on the page first."""

import pytest

from ibgamer.files import write_json
from ibgamer.games.library import Library
from ibgamer.train.reading import guesses, mark_guesses, read_page
from ibgamer.train.training import ready_trainer
from tests.train.support import ACTIONS, READ, SCORE, Answering, catch, saved

GOOD = {
    "read": READ,
    "format": "Lanes.",
    "score": SCORE,
    "controls": ACTIONS,
    "goal": "Catch.",
    "notes": "160 ms.",
}


def probed(games):
    game = catch(games, profile=False, perception={"adapter": "dom"}, score={"label": "?", "fromState": True})
    mark_guesses(game)
    return game


def read(games, game, replies):
    work = games.folder / "work"
    with Answering(work, replies) as answering:
        return read_page(game, ready_trainer(work, lambda event: None), games.pool), answering.prompts


def test_a_reader_that_holds_up_replaces_the_guesses(games):
    reading, [prompt] = read(games, probed(games), [GOOD])
    assert "game = {lane: 1, coin:" in prompt
    assert "game.lives--" in prompt
    assert reading.changed == ["perception", "score", "controls", "goal"]
    written = saved(reading.game, "game.json")
    assert written["perception"] == {"adapter": "custom", "read": READ, "format": "Lanes."}
    assert written["score"] == {"label": "points", "expression": SCORE}
    assert guesses(reading.game) == []


def test_an_adapter_that_the_reader_uses_stays_installed(games):
    aliased = f"(tools => ({{...{READ}, shown: tools.dom.dump().objects.length}}))(window.__ibgamer)"
    reading, _ = read(games, probed(games), [GOOD | {"read": aliased}])
    assert (reading.problems, reading.game.definition.perception.adapter) == ([], "dom")


def test_what_the_user_wrote_is_left_alone(games):
    game = probed(games)
    mine = {"label": "mine", "expression": "({score: game.points * 2})"}
    write_json(game.folder / "game.json", saved(game, "game.json") | {"score": mine})
    reading, [prompt] = read(games, Library().find(game.folder), [GOOD])
    assert "The score is already defined" in prompt
    assert saved(reading.game, "game.json")["score"] == mine


@pytest.mark.parametrize(
    ("flaw", "complaint"),
    [
        ({"read": f"(game.lives = 99, {READ})"}, "game.points, game.lives"),
        ({"read": f"(Math.random(), {READ})"}, "changes the game: it alters the next random number"),
        ({"score": "({score: game.points += 1})"}, "changes the game"),
        ({"start": [{"holdFrom": "(game.lives = 99, null)"}]}, "`holdFrom` runs code"),
        ({"read": "[game.lane]"}, "must give a plain object"),
        ({"read": "({text: 'x'.repeat(20000)})"}, "the limit is 20,000"),
        ({"score": "({score: nowhere.points})"}, "nowhere is not defined"),
        ({"score": "({score: 0, over: true})"}, "over as soon as it starts"),
        ({"controls": [ACTIONS[0] | {"keys": ["q"]}]}, "the same frames as no input"),
    ],
)
def test_a_flawed_reader_is_refused_after_one_repair(games, flaw, complaint):
    game = probed(games)
    before = (game.folder / "game.json").read_bytes()
    reading, prompts = read(games, game, [GOOD | flaw, GOOD | {"read": "(("}])
    assert complaint in prompts[1]
    assert "does not compile" in reading.problems[0]
    assert (game.folder / "game.json").read_bytes() == before
    assert "perception" in guesses(game)
