"""The guard, against a model written from its description, on states drawn from a seeded generator."""

import json
import random
import re

from tests.support import action, page

IDS = ["jump", "Left"]
ADVICE = [
    "recommended",
    "myAdvice",
    "advise",
    "SUGGESTION",
    "best_action",
    "nextAction",
    "shouldJump",
    "Action",
]
ADVICE += ["decision", "choice", "todo", "answer", "bestaction"]
FACTS = [
    "heading",
    "direction",
    "facing",
    "lastMove",
    "prev",
    "current",
    "moving",
    "state",
    "status",
    "ballDir",
]
PLAIN = ["x", "actions", "best__action", "choices", "dirt", "kind", "unshould", "answered"]


def random_value(generator, depth):
    kind = generator.randrange(5 if depth else 3)
    if kind < 2:
        return generator.choice(["jump", "LEFT", "left", "jumps", "", "cactus"])
    if kind == 2:
        return generator.choice([0, 1.5, None, True])
    if kind == 3:
        return [random_value(generator, depth - 1) for _ in range(generator.randrange(4))]
    keys = generator.sample(ADVICE + FACTS + PLAIN * 2, generator.randrange(6))
    return {key: random_value(generator, depth - 1) for key in keys}


def guarded(value, key=""):
    def names_an_action(item, under):
        return isinstance(item, str) and item.lower() in ("jump", "left") and under not in FACTS

    if isinstance(value, list):
        return [guarded(item, key) for item in value if not names_an_action(item, key)]
    if isinstance(value, dict):
        return {k: guarded(v, k) for k, v in value.items() if k not in ADVICE and not names_an_action(v, k)}
    return None if not key and names_an_action(value, key) else value


def play_through(games, states):
    read = "states[window.index = (window.index ?? -1) + 1] ?? null"
    game = games.make(
        page(f"window.states = {json.dumps(states)}"),
        perception={"adapter": "custom", "read": read},
        profile={"actions": [action(id) for id in IDS], "teacher": "() => 'jump'"},
    )
    return games.play(game, seconds=0.032 * (len(states) - 1))


def test_the_guard_removes_advice_and_nothing_else(games):
    generator = random.Random(1986)
    states = [random_value(generator, 4) for _ in range(600)]
    expected = [guarded(state) for state in states]
    assert 100 < sum(before != after for before, after in zip(states, expected, strict=True)) < 500
    assert play_through(games, states).states == expected


def test_each_stripped_field_is_counted(games):
    played = play_through(games, [{"suggestion": 1, "side": "left", "heading": "left"}, {"suggestion": 2}])
    assert played.result.to_json()["stripped"] == {"suggestion": 2, "side": 1}
    assert not re.search("suggestion|side", played.trace[0].state)
