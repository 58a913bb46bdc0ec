"""windows/<id>.json: the raw frames before a loss, which regression tests replay."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import Field

from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE, write_json
from ibgamer.games.game import Game
from ibgamer.games.record import Document, Whole

WINDOW_FRAMES = 70


class Window(Document):
    """The observations that led to a loss, at most 70."""

    open_ended: ClassVar[bool] = True
    max_bytes: ClassVar[int] = 160 * MEGABYTE

    id: str = ""
    seed: Annotated[int, Whole] | None = None
    profile_version: Annotated[int, Whole] | None = None
    lag_ms: float = 0
    frame_info: list[dict[str, Any] | None] = Field([], description="The extractor's `info` at each frame.")
    raw_frames: list[Any]

    def info(self, index: int) -> dict[str, Any]:
        return (self.frame_info[index] if index < len(self.frame_info) else None) or {"lagMs": self.lag_ms}


def load_window(game: Game, id: str) -> Window:
    path = game.file(f"windows/{id}.json") if re.fullmatch(r"\w[\w.-]{0,115}", id, re.ASCII) else None
    if path is None:
        raise BadInput(f'there is no window "{id[:60]}"')
    return Window.load(path)


def save_window(game: Game, window: Window) -> None:
    write_json(game.folder / f"windows/{window.id}.json", window.to_json(), compact=True)
