"""The games that are measured, and the player that cycles through their keys."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ibgamer.errors import CannotRun
from ibgamer.files import read_json
from ibgamer.games.definition import Perception
from ibgamer.games.game import Game
from ibgamer.games.inputs import Action
from ibgamer.games.library import Library
from ibgamer.play.engines import RULES
from ibgamer.play.player import Player, blind_profile
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup

GAMES = Path(__file__).parent / "games"
PUBLISHED: dict[str, list[float]] = read_json(Path(__file__).with_name("published.json"))
"""IronBee Gamer's scores, for each real game of the library."""
TICK_MS = 32
STEPS_AN_ACTION = 4


def built_in(id: str) -> Game:
    """Whatever the user's own library holds."""
    return Library().find(Library().built_in / id)


def find(id: str) -> Game:
    """A definition here comes first, so that what `add` writes for the library changes no figure."""
    return Library().find(GAMES / id) if (GAMES / id).is_dir() else built_in(id)


@dataclass(frozen=True)
class Subject:
    game: Game
    setup: Setup
    actions: list[Action]

    @classmethod
    def of(cls, id: str, **perception: Any) -> "Subject":
        game = find(id)
        definition = game.definition
        if perception:
            definition = definition.changed(perception=Perception(**perception))
        actions = definition.controls or game.profile(game.versions()[0]).actions
        return cls(game, Setup.of(game, definition), actions)

    def cycling(self, seconds: float = 60) -> Player:
        """Every frame crosses into the sandbox and is parsed there, as with a real profile."""
        ids = json.dumps([action.id for action in self.actions])
        turn = f"Math.floor(info.nowMs / {TICK_MS * STEPS_AN_ACTION})"
        changes = {
            "tick_ms": TICK_MS,
            "extractor": f"(raw, memory, info) => ({{turn: {turn}, seen: raw !== null}})",
            "teacher": f"((ids) => (state) => ids[state.turn % ids.length])({ids})",
        }
        profile = blind_profile(self.setup.definition, self.actions).model_copy(update=changes)
        return Player(profile, "the cycling profile", RULES, seconds)

    def unseen(self) -> Setup:
        """The game with no adapter and nothing read."""
        perception = Perception(adapter="custom", read="null")
        score = self.setup.definition.score.changed(expression="({})")
        return replace(
            self.setup, definition=self.setup.definition.changed(perception=perception, score=score)
        )


def sound(results: list[Result]) -> list[Result]:
    for result in results:
        if result.error:
            raise CannotRun(f"Seed {result.seed} failed: {result.error}")
    return results


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(headings) + " |\n|" + "---|" * len(headings), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
