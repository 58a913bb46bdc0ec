"""The files that make up a game, and a copy of them in one folder."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from ibgamer.errors import BadInput, CannotRun, warn
from ibgamer.files import MEGABYTE
from ibgamer.games.game import Game

MAX_FILES = 10_000
MAX_SEGMENTS = 24
RECEIPT = "hf.json"
DECISIONS = "decisions"
LICENCE = "LICENSE"

Files = dict[str, Path]
"""By the path within the game's folder, with `/` between its segments."""


def is_personal(name: str) -> bool:
    """Whether a file belongs to one machine and one user, and so never passes through a repo."""
    segments = name.lower().split("/")
    return segments[0] in (RECEIPT, "state.json", DECISIONS) or any(part.startswith(".") for part in segments)


def entries_under(folder: Path) -> Files:
    """Without what is hidden. A link is listed, and never followed."""

    def walk(parent: Path, above: tuple[str, ...]) -> Iterator[tuple[str, Path]]:
        if len(above) >= MAX_SEGMENTS:
            raise BadInput(f"{parent} is past the limit of {MAX_SEGMENTS} nested folders. Move it up.")
        for path in sorted(parent.iterdir()):
            if path.name.startswith("."):
                continue
            if path.is_dir() and not path.is_symlink():
                yield from walk(path, (*above, path.name))
            else:
                yield "/".join((*above, path.name)), path

    found: Files = {}
    for name, path in walk(folder, ()) if folder.is_dir() else ():
        found[name] = path
        if len(found) > MAX_FILES:
            raise BadInput(
                f"{folder} holds more than the limit of {MAX_FILES:,} files. "
                "Give the game a folder that holds only what it needs."
            )
    return found


def is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def files_of(game: Game) -> Files:
    """Both roots as one, without the user's choice of version and the record of a pull."""
    merged: Files = {}
    for root in game.roots:
        taught = {match[0] for name in merged if (match := _version_taught(name))}
        for name, path in entries_under(root).items():
            # In one folder, nothing would say that the user's checkpoint plays before a built-in one.
            outranked = (match := _version_taught(name)) and match[0] in taught
            if name not in (RECEIPT, "state.json") and not outranked:
                merged.setdefault(name, path)
    return merged


def _version_taught(name: str) -> re.Match[str] | None:
    return re.match(r"(mlp|laya)/v\d+-[0-9a-f]{8}-r", name)


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    """A link could lead to any file on the machine, so it is left out."""
    if odd := [str(path) for path in files.values() if not is_plain(path)]:
        warn(f"Links and special files are left out: {some(odd)}. Put a copy in place of one that is needed.")
    plain = {name: path for name, path in files.items() if is_plain(path)}
    require_room(folder, sum(path.stat().st_size for path in plain.values()))
    for name, path in plain.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
        except OSError as error:
            raise CannotRun(f"Cannot copy {path}: {error.strerror or error}.") from None


def require_room(folder: Path, size: int) -> None:
    place = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    if size > (free := shutil.disk_usage(place).free):
        raise CannotRun(f"That takes {size_text(size)}, and {place} has {size_text(free)} free. Make room.")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def size_text(size: int) -> str:
    if size < MEGABYTE:
        return f"{max(1, round(size / 1024))} KB"
    return f"{size / MEGABYTE:.1f} MB" if size < 1024 * MEGABYTE else f"{size / MEGABYTE / 1024:,.1f} GB"


def some(names: list[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
