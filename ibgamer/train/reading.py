"""The page reader: the trainer reads a new game's code, and replaces what the probe could only guess."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ibgamer.browser.stage import Stage
from ibgamer.errors import BadInput
from ibgamer.files import write_json
from ibgamer.games.definition import Definition
from ibgamer.games.game import Game
from ibgamer.llm import schemas
from ibgamer.llm.brevity import as_png, readable, shrunk
from ibgamer.llm.trainer import Trainer
from ibgamer.play.events import Listener, Notice, Status, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.probe.adding import as_reading
from ibgamer.train.game_code import excerpts, scripts_of
from ibgamer.train.history import History
from ibgamer.train.proposing import Question, propose
from ibgamer.train.reader_checks import problems_of
from ibgamer.train.visiting import inspect, visit

_GUESSABLE = ("perception", "score", "start", "resume", "controls", "goal")
_KNOWN = ("name", "url", "viewport", "bootMs", "clickTarget", "start", "goal", "score", "controls")
_ENGINE_ADAPTERS = ("phaser", "pixi", "cocos", "three")
_CODE_BUDGET = 120_000
_PAGE_BUDGET = 12_000
_MAX_CONTROLS_SHOWN = 24


@dataclass(frozen=True)
class Reading:
    game: Game
    """With its definition as it is now."""
    changed: list[str]
    problems: list[str]
    """Why the reply was refused, if it was."""

    def to_json(self) -> dict[str, Any]:
        return {"accepted": not self.problems, "changed": self.changed, "problems": self.problems}


def mark_guesses(game: Game, given: Collection[str] = ()) -> None:
    """Notes which fields of a new game.json are the probe's. A reader leaves any other alone."""
    History.update(game, guessed={key: _hash(game.definition, key) for key in _GUESSABLE if key not in given})


def guesses(game: Game) -> list[str]:
    """Those that the user has not edited since. Once there is a version, game.json is settled."""
    guessed = {} if game.versions() else History.of(game).guessed or {}
    return [key for key in _GUESSABLE if guessed.get(key) == _hash(game.definition, key)]


def _hash(definition: Definition, key: str) -> str:
    return hashlib.sha256(json.dumps(definition.to_json().get(key), sort_keys=True).encode()).hexdigest()[:8]


def read_page(game: Game, trainer: Trainer, pool: LocalPool, listener: Listener = ignore) -> Reading:
    open_fields = guesses(game)
    listener(Status("collecting the page's code"))
    proposal = propose(
        trainer,
        _question(game, open_fields, pool),
        lambda reply: _definition(game.definition, reply, open_fields),
        lambda proposed: problems_of(game, proposed, pool, listener),
        listener,
    )
    changed: list[str] = []
    if proposal.value is None or proposal.problems:
        listener(
            Notice(f"The trainer's reader is refused, and game.json stays as it is. {proposal.problems[0]}")
        )
    else:
        changed = [key for key in _GUESSABLE if _hash(proposal.value, key) != _hash(game.definition, key)]
        History.update(game, reader_notes=proposal.reply.get("notes"))
        write_json(game.folder / "game.json", proposal.value.to_json())
        History.update(game, guessed=None)
        listener(
            Notice(f"The trainer has read the page, and set {', '.join(changed) or 'nothing'} in game.json.")
        )
    History.update(game, reader_calls=proposal.calls, reader_seconds=int(proposal.trainer_seconds))
    return Reading(Game(game.folder, game.built_in, game.in_library), changed, proposal.problems)


def _question(game: Game, open_fields: list[str], pool: LocalPool) -> Question:
    definition = game.definition

    async def look(stage: Stage) -> dict[str, Any]:
        page = {name: str(text)[:_PAGE_BUDGET] for name, text in (await inspect(stage, "describe")).items()}
        frame, _ = await stage.evaluate("perception", definition.perception.expression)
        page["frame"] = shrunk(readable(frame), _PAGE_BUDGET // 2)
        return {"page": page, "code": excerpts(await scripts_of(stage), _CODE_BUDGET)}

    [seen] = pool.lanes.run([visit(Setup.of(game), look)])
    known = {key: value for key, value in definition.to_json().items() if key in _KNOWN}
    known["controls"] = known.get("controls", [])[:_MAX_CONTROLS_SHOWN]
    variables = {"game": definition, "known": known, "fixed_score": "score" not in open_fields, **seen}
    screenshot = game.file("samples/screenshot.png")
    images = {"screenshot.png": as_png(screenshot.read_bytes())} if screenshot else {}
    return Question("reader", schemas.READER, variables, images)


def _definition(before: Definition, reply: Mapping[str, Any], open_fields: list[str]) -> Definition:
    proposed = {key: reply.get(key) for key in ("start", "resume", "controls", "goal")}
    if any("holdFrom" in step for key in ("start", "resume") for step in proposed[key] or []):
        raise BadInput("A step may only give input. `holdFrom` runs code that could change the game.")
    if read := reply.get("read"):
        # An engine's adapter stays installed beneath the reader, and so does any that the reply uses.
        adapter = before.perception.adapter
        code = json.dumps([read, reply.get("score")])
        stays = adapter in _ENGINE_ADAPTERS or ("__ibgamer" in code and adapter in code)
        kept = before.perception.to_json() if stays else {"adapter": "custom"}
        proposed["perception"] = kept | {"read": read, "format": reply.get("format")}
    score = reply.get("score") or {}
    score = {"expression": score} if isinstance(score, str) else score
    if score.get("expression"):
        proposed["score"] = {
            "label": score.get("label") or "points",
            "expression": as_reading(score["expression"]),
        }
    changes = {
        key: value for key, value in proposed.items() if value not in (None, "") and key in open_fields
    }
    return Definition.parse(before.to_json() | changes, "The reply")
