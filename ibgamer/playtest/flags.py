"""Flags: moments that a person marked while watching, each with its picture, state, replay and a note."""

import json
import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import Field

from ibgamer.errors import BadInput, warn
from ibgamer.files import write_bytes, write_json
from ibgamer.games.game import Game
from ibgamer.games.record import Document, Number, Seed
from ibgamer.play.batch import Observation
from ibgamer.play.events import Event, Phase, Traced
from ibgamer.play.player import Player
from ibgamer.play.playing import PlayOptions, choose_player
from ibgamer.play.replaying import recording
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.playtest.folders import files_of, new_folder

MAX_NOTE_CHARACTERS = 2000


class Flag(Document):
    """flag.json."""

    game: str
    seed: Seed
    game_ms: int
    score: Number
    note: str
    state: Any = Field(None, description="The last that the extractor gave.")
    created_at: str
    folder: str
    replay: str = Field(description="It ends at the flagged moment.")
    screenshot: str | None = None


@dataclass(frozen=True)
class Moment:
    setup: Setup
    player: Player
    result: Result
    state: str | None


class Watcher:
    """Follows the events of one `play`, which must trace, so that any thread can ask where it is."""

    def __init__(self, game: Game, options: PlayOptions) -> None:
        self._game = game
        self._options = options
        self._result: Result | None = None
        self._seen: Observation | None = None
        self._lock = threading.Lock()

    def hear(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Phase):
                self._result, self._seen = event.result, None
            elif isinstance(event, Traced):
                self._seen = event.observations[-1]

    def moment(self) -> Moment:
        with self._lock:
            result, seen = self._result and self._result.so_far(), self._seen
        if not result or not result.observed:
            raise BadInput("No game is under way, so there is nothing to flag. Start one first.")
        setup = Setup.of_build(self._game, fast=self._options.fast)
        return Moment(setup, choose_player(self._game, self._options), result, seen.state if seen else None)


def save_flag(game: Game, moment: Moment, note: str = "", screenshot: bytes | None = None) -> Flag:
    """`screenshot` is a JPEG or a PNG."""
    folder, result = new_folder(game.id, "flags"), moment.result
    picture = folder / ("screenshot.png" if (screenshot or b"").startswith(b"\x89PNG") else "screenshot.jpg")
    flag = Flag(
        game=game.id,
        seed=result.seed,
        game_ms=result.totals.game_ms,
        score=result.score,
        note=_checked(note),
        state=json.loads(moment.state or "null"),
        created_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        folder=str(folder),
        replay=str(folder / "replay.json"),
        screenshot=str(picture) if screenshot else None,
    )
    if screenshot:
        write_bytes(picture, screenshot)
    write_json(Path(flag.replay), recording(game, moment.setup, moment.player, result), compact=True)
    write_json(folder / "flag.json", flag.to_json())
    return flag


def add_note(flag: Flag, note: str) -> None:
    write_json(Path(flag.folder, "flag.json"), flag.changed(note=_checked(note)).to_json())


def _checked(note: str) -> str:
    if len(note) > MAX_NOTE_CHARACTERS:
        raise BadInput(f"The note has {len(note):,} characters; the limit is {MAX_NOTE_CHARACTERS:,}.")
    return note.strip().encode(errors="replace").decode()


def flags_of(game: Game) -> list[Flag]:
    """Newest first."""
    flags = []
    for path in files_of(game, "flags", "flag.json"):
        try:
            flags.append(Flag.load(path))
        except BadInput as error:
            warn(f"{error} That flag is left out.")
    return flags
