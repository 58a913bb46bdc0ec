"""The `pull` job: a game from one commit of a repo, checked file by file and swapped in whole."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE, write_json
from ibgamer.games.library import Library
from ibgamer.play.events import Advanced, Listener, Status, ignore
from ibgamer.share.contents import LICENCE, RECEIPT, is_plain, require_room, sha256_of, size_text
from ibgamer.share.hub import NoFile
from ibgamer.share.index import Entry, File, Receipt
from ibgamer.share.installing import installing
from ibgamer.share.moving import outside_place, require_readable
from ibgamer.share.shelf import Holding, Shelf, State, holding


class OwnWork(BadInput):
    """A pull would replace something of the user's, and was not told to."""


@dataclass(frozen=True)
class Pulled:
    game: str
    was: State
    """`installed` means that there was nothing to do."""
    downloaded: int = 0
    """In bytes. A file that the library already had is not fetched again."""
    replaced: Path | None = None
    """Where the user's own files went."""

    def to_json(self) -> dict[str, Any]:
        moved = self.replaced and str(self.replaced)
        return {"game": self.game, "was": self.was, "downloaded": self.downloaded, "movedTo": moved}


def check_pull(shelf: Shelf, id: str, *, replace: bool, library: Library, quick: bool = True) -> Holding:
    """Raises what a pull is sure to, before anything is downloaded."""
    held = holding(shelf.index.entry(id, shelf.hub.repo), shelf.hub.repo, library, quick=quick)
    if held.state == "local" and not replace:
        raise OwnWork(
            f"Pulling {id} would replace {held.at_stake}. With --replace the present folder goes to the "
            "trash, and its decision logs stay."
        )
    return held


def pull(
    shelf: Shelf,
    id: str,
    listener: Listener = ignore,
    *,
    replace: bool = False,
    library: Library | None = None,
) -> Pulled:
    library, repo = library or Library(), shelf.hub.repo
    entry = shelf.index.entry(id, repo)
    with installing(entry.id, library) as installer:
        draft = installer.draft
        if check_pull(shelf, id, replace=replace, library=library, quick=False).state == "installed":
            return Pulled(id, "installed")
        require_room(draft.folder, entry.bytes)
        downloaded = _fetch(shelf, entry, installer.target, draft.folder, listener)
        listener(Status(f"checking {id}"))
        require_readable(draft, f"{repo}/games/{id}")
        if place := outside_place(draft):
            raise BadInput(
                f'{id} is refused: its game.json names "{place[:200]}", which would let its page read files '
                "outside its folder. Its owner has to push it again."
            )
        licence = _fetch_licence(shelf, draft.folder)
        receipt = Receipt(
            repo=repo, commit=shelf.commit, pushed_at=entry.pushed_at, files=entry.wanted, licence=licence
        )
        write_json(draft.folder / RECEIPT, receipt.to_json())
        # The user may have trained it during the download.
        held = check_pull(shelf, id, replace=replace, library=library)
        listener(Status(f"installing {id}"))
        return Pulled(id, held.state, downloaded, installer.swap(keep_old=held.state == "local"))


def _fetch(shelf: Shelf, entry: Entry, present: Path, folder: Path, listener: Listener) -> int:
    needed = [file for file in entry.wanted if not _reuse(file, present, folder)]
    total, done, began = sum(file.size for file in needed), 0, time.monotonic()
    listener(Status(f"downloading {size_text(total)} of {entry.id}"))

    def grown(size: int) -> None:
        got, seconds = done + size, time.monotonic() - began
        listener(Advanced(got, total, seconds * (total - got) / got if got and seconds > 2 else None))

    for file in needed:
        try:
            shelf.hub.download(file.path, shelf.commit, folder / file.name, file.size, grown)
            if not _matches(folder / file.name, file):
                raise BadInput(
                    f"{file.path} in {shelf.hub.repo} does not have the sha256 that the index gives."
                )
        except BadInput as error:
            raise BadInput(
                f"{error} Nothing was changed. Try again; if it recurs, the owner has to push it again."
            ) from None
        done += file.size
    return total


def _reuse(file: File, present: Path, folder: Path) -> bool:
    old, new = present / file.name, folder / file.name
    if not is_plain(old) or old.stat().st_size != file.size:
        return False
    new.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(old, new)
    return _matches(new, file)


def _matches(path: Path, file: File) -> bool:
    return path.stat().st_size == file.size and sha256_of(path) == file.sha256


def _fetch_licence(shelf: Shelf, folder: Path) -> File | None:
    """The terms travel with the game, so that a later push cannot put it under others."""
    path = folder / LICENCE
    if path.exists():
        return None
    try:
        shelf.hub.download(LICENCE, shelf.commit, path, MEGABYTE)
    except NoFile:
        path.unlink()
        return None
    return File(path=LICENCE, size=path.stat().st_size, sha256=sha256_of(path))
