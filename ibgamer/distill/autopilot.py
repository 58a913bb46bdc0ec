"""An MLP student as one JavaScript file, which plays its game with nothing else."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ibgamer.browser.bundle import bundle
from ibgamer.browser.spec import KEY_TABLE
from ibgamer.games.checkpoints import require_checkpoint
from ibgamer.games.game import Game
from ibgamer.play.player import Player
from ibgamer.play.setup import Setup
from ibgamer.play.students import MLP

GLOBAL = "ibgamerAutopilot"

_HEADER = f"""\
// An autopilot, exported by ibgamer. Load it ahead of the game's own scripts.
//   {GLOBAL}.start() plays until {GLOBAL}.stop().
//   {GLOBAL}.decide(state) gives an action's id; that also works without a page."""


@dataclass(frozen=True)
class _Code:
    source: str


def autopilot(game: Game, version: int) -> str:
    """It has the version's scripts as plain code, so it needs no `eval`; and no sandbox confines them."""
    definition, profile = game.definition, game.profile(version)
    folder = require_checkpoint(game, profile, "mlp").folder
    player = Player.of(game, MLP, version)
    config = player.config(definition, seed=1, show_state=False)
    policy, page = config["policy"], Setup.of(game).page(seed=1)
    params = f"Object.freeze({_literal(policy['params'])})"

    def script(source: str, head: str = "") -> _Code:
        return _Code(f"((params) => {head}({source}\n))({params})")

    brain = {"model": _Code(_json(policy["model"])), "extractor": script(profile.extractor)}
    hands = {
        "brain": _Code(GLOBAL),
        "read": _expression(definition.perception.expression),
        "askWhen": profile.ask_when and script(profile.ask_when, "(state) => "),
        "actions": config["actions"],
        "aims": [
            {at: script(aim, "(state) => ") for at, aim in it["aims"].items()} for it in policy["actions"]
        ],
        "chains": [action["verbs"] for action in policy["actions"]],
        "verbs": {name: _expression(source) for name, source in definition.verbs.items()},
        "adapters": {"names": page.adapters, "paths": page.paths, "offscreen": page.offscreen},
        "controls": {
            "keys": {name: KEY_TABLE[name] for action in profile.actions for name in action.keys or []},
            "clickTarget": page.click_target,
            "touch": page.touch,
        },
        "timing": {
            "tickMs": player.tick_ms,
            "onChange": policy["onChange"],
            "maxHoldMs": config["maxHoldMs"],
        },
    }
    # The game's expressions stand outside our functions, where none of our names can hide one of the page's.
    return f"""{_HEADER}
// Game {_json(game.id)}, student {folder.name}.
globalThis.{GLOBAL} = ({bundle("autopilot/brain.js")})({_literal(brain)});
if (typeof document === "object") {{
Object.assign({GLOBAL}, ({bundle("autopilot/hands.js")})({_literal(hands)}));
(() => {{
{page.script or ""}
}})();
}}
if (typeof module === "object") module.exports = {GLOBAL};
"""


def _expression(source: str) -> _Code:
    return _Code("() => (" + re.sub(r"[\s;]+$", "", source) + "\n)")


def _literal(value: Any) -> str:
    if isinstance(value, _Code):
        return value.source
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_json(key)}:{_literal(item)}" for key, item in value.items()) + "}"
    return "[" + ",".join(map(_literal, value)) + "]" if isinstance(value, list | tuple) else _json(value)


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
