import json

from ibgamer.games.library import Library
from ibgamer.play.engines import RANDOM, RULES
from ibgamer.play.player import Player
from ibgamer.play.roster import find_engine
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

BUTTONS = {
    "refuel": "[data-verb=refuel]",
    "buy": "[data-verb=buy]",
    "deposit": "[data-verb=deposit]",
    "travel": "[data-verb=travel]:enabled",
}


def played(pool, game, engines, seconds=None, **build):
    setup = Setup.of_build(game, **build)
    results = pool.run([EpisodeSpec(setup, Player.of(game, engine, 1, seconds), 101) for engine in engines])
    assert [(result.error, result.notes) for result in results] == [(None, [])] * len(engines)
    return results


def test_the_rules_and_the_shipped_student_grow_rich_and_random_play_does_not(pool):
    game = Library().find("trader")
    rules, student, random = played(pool, game, [RULES, find_engine("mlp"), RANDOM], fast=True)
    assert rules.score == game.profile(1).results.scores[0]
    assert student.score > 0.9 * rules.score > 100 * random.score


def test_the_builds_agree_unless_the_screen_rolls_the_rules_dice(pool):
    game = Library().find("trader")
    fast, real, bugged = (
        played(pool, game, [RULES], 15, url=url)[0].digest
        for url in ("fast.html", "index.html", "index.html?bug=shared-dice")
    )
    assert fast == real != bugged


def test_a_person_can_trade_with_the_buttons(games, trader):
    def press(name):
        return {"id": name, "description": name, "verb": {"name": "press", "args": [BUTTONS[name]]}}

    game = trader(verbs={"press": "(selector) => document.querySelector(selector).click()"})
    profile = game.profile(1).to_json() | {
        "actions": [press(name) for name in BUTTONS],
        "extractor": "(raw, memory) => ({turn: memory.turn = (memory.turn ?? -1) + 1})",
        "teacher": f"({{turn}}) => {json.dumps(list(BUTTONS))}[Math.min(turn, 3)]",
    }
    (game.folder / "profiles/v1.json").write_text(json.dumps(profile))
    start, fuelled, loaded, banked, flying = games.play(game, seconds=1).raws[:5]
    assert (start["fuel"], fuelled["fuel"], loaded["cargo"][0]["units"] > 0) == (20, 40, True)
    assert (banked["credits"], banked["savings"]) == (0, loaded["credits"] + loaded["savings"])
    assert flying["day"] > 0
