"""The `export` and `import` jobs: a game as one folder, with every version."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ibgamer import settings
from ibgamer.errors import BadInput, warn
from ibgamer.files import require_folder
from ibgamer.games.definition import Definition
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.share.contents import RECEIPT, copy_files, entries_under, files_of, is_personal, some
from ibgamer.share.installing import installing
from ibgamer.share.moving import outside_place, require_readable, settle


@dataclass(frozen=True)
class Copied:
    game: Game
    replaced: Path | None = None
    """Where the files that were in its place went."""

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.id,
            "folder": str(self.game.folder),
            "versions": self.game.versions(),
            "activeVersion": self.game.active_version(),
            "movedTo": self.replaced and str(self.replaced),
        }


def export_game(game: Game, folder: Path) -> Copied:
    """Writes `folder/<id>`, or `folder` itself if that is its name: a game plays only under its id."""
    folder, active = settings.expand(folder).resolve(), game.active_version()
    target = folder if folder.name == game.id else folder / game.id
    if any(target.is_relative_to(root.resolve()) for root in game.roots):
        raise BadInput(f"{target} is in the game's own folder. Name another place.")
    if os.path.lexists(target) and (not target.is_dir() or any(target.iterdir())):
        raise BadInput(f"{target} already exists. Name another place, or move that away.")
    require_folder(target.parent)
    with tempfile.TemporaryDirectory(prefix=f".{game.id}.", dir=target.parent) as scratch:
        draft = Game(Path(scratch) / game.id)
        copy_files(files_of(game), draft.folder)
        settle(draft, game.folder, None if draft.active_version() == active else active)
        if target.exists():
            target.rmdir()
        draft.folder.rename(target)
    if place := outside_place(Game(target)):
        warn(f"The page of {game.id} is not in its folder, so the export only points to it: {place}")
    return Copied(Game(target))


def import_game(folder: Path, *, replace: bool = False, library: Library | None = None) -> Copied:
    """`folder` holds a game.json, or one folder that does."""
    library, source = library or Library(), _game_folder(settings.expand(folder).resolve())
    id = Definition.load(source / "game.json").id
    with installing(id, library) as installer:
        draft, target = installer.draft, installer.target
        if source.is_relative_to(target.resolve()):
            raise BadInput(f"{source} is already in the library.")
        present = [name for name in entries_under(target) if not is_personal(name)]
        if present and not replace:
            raise BadInput(
                f"You already have files of {id} ({some(present)}). With --replace they go to the trash "
                "folder, and its decision logs stay."
            )
        copy_files(
            {name: path for name, path in entries_under(source).items() if name != RECEIPT}, draft.folder
        )
        require_readable(draft, str(source))
        settle(draft, source, None)
        replaced = installer.swap(keep_old=bool(present))
    game = library.find(id)
    if place := outside_place(game):
        warn(f"The page of {id} is served from outside its folder, and can read the files there: {place}")
    return Copied(game, replaced)


def _game_folder(path: Path) -> Path:
    if path.name == "game.json" and path.is_file():
        return path.parent
    if not path.is_dir():
        hint = "Unpack it if it is an archive." if path.exists() else "Check the path."
        raise BadInput(f"{path} is not a folder. {hint}")
    if (path / "game.json").exists():
        return path
    inner = sorted(found.parent for found in path.glob("[!.]*/game.json"))
    if len(inner) > 1:
        raise BadInput(
            f"{path} holds several games ({some([item.name for item in inner])}). Name one of them."
        )
    if not inner:
        raise BadInput(f"{path} has no game.json. `ibgamer add {path}` makes a game of a page.")
    return inner[0]
