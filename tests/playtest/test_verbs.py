import json

import pytest

from ibgamer.errors import BadInput
from ibgamer.play.playing import PlayOptions, play
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again
from tests.support import action, page

SHOP = page("window.seen = {calls: [], offers: [{good: 'ore'}], none: null, build: location.search}")
VERBS = {"buy": "(...given) => seen.calls.push(given)", "fail": "() => seen.none.x"}


def shop(games, verb, **definition):
    profile = {"actions": [action("go", verb=verb)], "teacher": "() => 'go'"}
    return games.make(SHOP, verbs=VERBS, profile=profile, **definition)


def test_a_chain_is_filled_in_from_the_state_and_sent_at_every_decision(games):
    chain = [
        {"name": "buy", "args": [2, None], "with": ["state.offers[0].good"]},
        {"name": "buy", "with": ["none.good"]},
        {"name": "fail"},
        {"name": "buy", "with": ["offers.length"]},
    ]
    played = games.play(shop(games, chain), seconds=0.064)
    assert played.last["calls"] == [[2, None, "ore"], [1]] * 2
    assert [note.count for note in played.result.noted("game-error")] == [2]


def test_a_replay_of_the_fast_build_holds_the_arguments_and_plays_there(games, pool):
    game = shop(games, {"name": "buy", "with": ["build"]}, fast={"url": "index.html?fast"})
    [path] = play(game, PlayOptions(seeds=[1], seconds=0.1, fast=True), pool).replays
    assert json.loads(path.read_text())["inputs"][0]["verbs"] == [{"name": "buy", "args": ["?fast"]}]
    assert play_again(Replay.load(path), game, ReplayOptions(), pool).reproduced


@pytest.mark.parametrize(
    ("verb", "definition", "message"),
    [
        ({"name": "buys"}, {}, 'Did you mean "buy"'),
        ({"name": "buy", "with": ["a + b"]}, {}, "a path into the state"),
        ({"name": "buy"}, {"fast": {"bootMs": -1}}, "under fast: bootMs"),
    ],
)
def test_mistakes_are_named(games, verb, definition, message):
    with pytest.raises(BadInput, match=message):
        games.play(shop(games, verb, **definition))
