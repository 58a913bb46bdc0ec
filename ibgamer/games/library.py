"""The built-in games and the user's own, as one library."""

import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun, did_you_mean
from ibgamer.files import DATA
from ibgamer.games.definition import ID_PATTERN, is_web_address
from ibgamer.games.game import Game

STANDS_ALONE = ".whole"
"""Marks a pulled or imported game, which takes no files from a built-in one of the same id."""


def to_trash(folder: Path) -> Path:
    """Moves a game's folder to the trash folder, and gives its new place."""
    try:
        trash = settings.home() / "trash"
        trash.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(folder, tempfile.mkdtemp(prefix=f"{folder.name}-", dir=trash)))
    except OSError as error:
        raise CannotRun(f"Cannot remove {folder}: {error.strerror or error}.") from None


@dataclass(frozen=True)
class Library:
    user: Path = field(default_factory=settings.library_folder)
    built_in: Path = DATA / "library"

    def ids(self) -> list[str]:
        names = {path.parent.name for root in (self.user, self.built_in) for path in root.glob("*/game.json")}
        return sorted(name for name in names if re.fullmatch(ID_PATTERN, name))

    def find(self, reference: str | Path) -> Game:
        """The game with this id, or in this folder. An id wins: write `./name` for a folder of that name."""
        if isinstance(reference, str) and reference in self.ids():
            folder, built_in = self.user / reference, self.built_in / reference
            merged = built_in.is_dir() and not (folder / STANDS_ALONE).exists()
            return Game(folder, built_in if merged else None, in_library=True)
        if is_web_address(str(reference)):
            raise BadInput(f"{reference} is an address, not a game. Add it first: ibgamer add {reference}")
        path = settings.expand(reference)
        try:
            folder = path.parent if path.name == "game.json" and path.is_file() else path
            if str(reference) and folder.is_dir():
                return Game(folder.resolve())
        except (OSError, ValueError):
            pass  # Not even a possible path.
        hint = did_you_mean(str(reference), self.ids()) or " `ibgamer library list` shows the games."
        raise BadInput(f'There is no game or game folder named "{reference}".{hint}')

    def ships(self, id: str) -> bool:
        """Whether a game of this id is built in, even one that a pulled game hides."""
        return (self.built_in / id / "game.json").is_file()

    def remove(self, game: Game) -> Path:
        """Moves the user's files of a game to the trash folder, and gives their new place."""
        if not game.in_library:
            raise BadInput(f"{game.folder} is not in the library. Name a library game by its id.")
        if not game.folder.exists():
            raise BadInput(f"{game.id} is built in, and you have no files of your own for it.")
        return to_trash(game.folder)
