"""Puts a whole game into the library in place of what was there, or changes nothing."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ibgamer import settings
from ibgamer.errors import CannotRun, warn
from ibgamer.files import require_folder
from ibgamer.games.game import Game
from ibgamer.games.library import STANDS_ALONE, Library, to_trash
from ibgamer.share.contents import DECISIONS, entries_under, is_plain
from ibgamer.share.moving import obstacle

TRUST = (
    "A game's page expressions and scripts are code, which runs on your machine when you play it. "
    "Take games only from people you trust."
)
_LITTER = re.compile(rf"{re.escape(STANDS_ALONE)}|\.DS_Store|.*\.(lock|tmp)")


@dataclass(frozen=True)
class Installer:
    target: Path
    work: Path
    """Beside `target`, so that a rename can move a game between them."""

    @property
    def draft(self) -> Game:
        """To be filled before `swap`."""
        return Game(self.work / "new" / self.target.name)

    @property
    def _old(self) -> Path:
        return self.work / "old" / self.target.name

    def require_idle(self) -> None:
        if (path := self.target / ".training.lock").exists():
            _acquire(
                path, f"{self.target.name} is being trained. Wait for that to end, or stop it."
            ).release()

    def swap(self, *, keep_old: bool) -> Path | None:
        """With `keep_old`, gives the place in the trash of what was there."""
        self.require_idle()
        (self.draft.folder / STANDS_ALONE).touch()
        _carry_decisions(self.target / DECISIONS, self.draft.folder / DECISIONS)
        self._old.parent.mkdir(exist_ok=True)
        # Hidden files count as nobody's work, but a `.git` must not vanish.
        if keep_old or any(not _LITTER.fullmatch(path.name) for path in self.target.rglob(".*")):
            (self.work / "keep").touch()
        try:
            if os.path.lexists(self.target):
                self.target.rename(self._old)
            self.draft.folder.rename(self.target)
        except OSError as error:
            raise CannotRun(f"Cannot replace {self.target}: {error.strerror or error}.") from None
        if problem := obstacle(Game(self.target)):
            warn(f"{self.target.name} cannot play yet. {problem}")
        return self.tidy()

    def tidy(self) -> Path | None:
        """Undoes a swap that stopped halfway, and finishes one that got further."""
        place = None
        if os.path.lexists(self._old):
            if not os.path.lexists(self.target):
                self._old.rename(self.target)
            elif (self.work / "keep").exists():
                place = to_trash(self._old)
        shutil.rmtree(self.work, ignore_errors=True)
        return place


@contextlib.contextmanager
def installing(id: str, library: Library) -> Iterator[Installer]:
    locks = settings.cache_folder() / "locks"
    require_folder(library.user)
    require_folder(locks)
    installer = Installer(library.user / id, library.user / f".{id}.incoming")
    lock = _acquire(locks / f"{id}.lock", f"{id} is already being pulled or imported. Wait for that to end.")
    try:
        installer.tidy()  # After a process that was killed.
        installer.require_idle()
        installer.draft.folder.mkdir(parents=True)
        try:
            yield installer
        finally:
            installer.tidy()
    finally:
        lock.release()


def _acquire(path: Path, complaint: str) -> BaseFileLock:
    lock = FileLock(path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CannotRun(complaint) from None
    return lock


def _carry_decisions(old: Path, new: Path) -> None:
    """Every row of the old logs. A log that both have gets the rows of each."""
    if old.is_symlink() and not new.exists():
        return new.symlink_to(old.resolve(), target_is_directory=True)
    for name, path in entries_under(old).items():
        target = new / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            mine = path.read_bytes().splitlines()
            known = set(mine)
            theirs = [line for line in target.read_bytes().splitlines() if line not in known]
            target.write_bytes(b"".join(line + b"\n" for line in (*mine, *theirs)))
        elif is_plain(path):
            try:
                os.link(path, target)  # Costs no room, and keeps a row that is logged during the swap.
            except OSError:
                shutil.copyfile(path, target)
        elif path.is_symlink():
            target.symlink_to(path.resolve())
    return None
