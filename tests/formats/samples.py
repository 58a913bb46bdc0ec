"""Files with every field of the interchange format, and ways to vary them."""

import copy

GAME = {
    "id": "coin-cave",
    "name": "Coin Cave",
    "description": "Caves, coins and a café.",
    "credits": "Nobody",
    "tags": ["platformer", "phaser"],
    "url": "https://games.test/coin-cave/",
    "goal": "Collect coins.",
    "viewport": {"width": 640, "height": 480},
    "bootMs": 4000,
    "start": [
        {"click": True, "waitMs": 300},
        {"press": ["Space", "x"], "advanceMs": 500},
        {"hold": ["ArrowUp"], "holdFrom": "menu.nextKey()", "click": {"x": 0.25, "y": 1}},
        {"hold": []},
    ],
    "resume": [],
    "clickTarget": "#game canvas",
    "pageStyle": "footer { display: none }",
    "animationClock": True,
    "seedable": False,
    "perception": {"adapter": "phaser", "maps": True, "read": "cave.dump()", "format": "A list of coins."},
    "score": {"label": "coins", "expression": "({score: cave.coins})", "fromState": True, "max": 100},
    "budgets": {"gameSeconds": 60, "episodes": 1, "trainSeconds": 30},
    "trainSeeds": [0, 202],
    "testSeeds": [1001],
    "preferredEngine": "laya",
    "configs": [{"engine": "jev", "version": 2}, {"engine": "laya", "live": True, "lagMs": 47.5}],
    "preferredConfig": {"engine": "laya", "live": True},
    "activeVersion": 2,
}
PROFILE = {
    "version": 2,
    "createdAt": "2026-03-04T05:06:07.089Z",
    "origin": "somewhere else",
    "parent": 1,
    "note": "Jumps earlier.",
    "extractor": "function extract(raw, memory, info) { return { near: raw.import } } // a comment",
    "instructions": "Jump when a coin is near.",
    "actions": [
        {"id": "WAIT", "description": "Do nothing", "keys": []},
        {"id": "jump_left", "description": "Jump", "keys": ["Space", "a"], "click": True},
        {"id": "hold-1", "description": "Hold", "pointer": {"x": 0, "y": 0.75}},
    ],
    "tickMs": 16,
    "decideOn": "change",
    "maxHoldMs": 412.5,
    "askWhen": "state.near",
    "teacher": "(state) => ({ WAIT: 1 })",
    "lagAware": True,
    "liveOnly": True,
    "plan": {"slots": 8, "slotMs": 50},
    "tests": [
        {"window": "v1-seed101", "ticks": "all", "expect": "state.near"},
        {"window": "v1-seedx-2", "ticks": [0, 9], "expect": "choice", "needsChoice": True, "why": "It fell."},
    ],
    "results": {
        "mean": 10.5,
        "scores": [10, 11],
        "seeds": [101, 202],
        "gameSeconds": 60,
        "measuredAt": "2026-03-04",
        "test": {"mean": 9, "scores": [9], "seeds": [1001]},
        "random": {"mean": 1, "scores": [1, 1]},
        "realtime": {
            "mean": 9,
            "scores": [9, 9],
            "lagMs": 45,
            "lagPoints": [45, 68, 90],
            "test": {"mean": 8, "scores": [8], "seeds": [1001]},
        },
        "theirOwn": {"anything": [None]},
    },
}
REPLAY = {
    "game": "coin-cave",
    "definition": "0123abcd",
    "seed": 5,
    "engine": "rules",
    "version": 2,
    "score": 1.5,
    "ended": "time-up",
    "digest": "0123456789abcdef",
    "observed": [[0, 1], [32, 10]],
    "inputs": [
        {"after": 1, "atMs": 0, "keys": ["Space"], "click": {"x": 0.5, "y": 0.5}},
        {"after": 4, "atMs": 96, "resume": True},
    ],
}
ABSENT = object()


def _parts(path):
    return [int(part) if part.isdigit() else part for part in path.split(".")]


def value_at(data, path):
    for part in _parts(path):
        data = data[part]
    return data


def changed(sample, path, value):
    """A copy with `value` at a path such as `start.0.waitMs`."""
    data = copy.deepcopy(sample)
    parent, _, _ = path.rpartition(".")
    holder, last = value_at(data, parent) if parent else data, _parts(path)[-1]
    if value is ABSENT:
        del holder[last]
    else:
        holder[last] = value
    return data


def paths(data, prefix=""):
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else []
    for key, item in items:
        yield f"{prefix}{key}"
        yield from paths(item, f"{prefix}{key}.")
