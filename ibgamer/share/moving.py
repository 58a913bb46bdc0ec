"""What game.json needs when its folder moves, and whether the game still plays there."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ibgamer.errors import BadInput
from ibgamer.files import read_json, write_json
from ibgamer.games.definition import is_web_address
from ibgamer.games.game import Game
from ibgamer.play.setup import Setup

_PLACES = ("url", "root")


def settle(copy: Game, origin: Path, active: int | None) -> None:
    """Makes a copy of the game in `origin` play the same version, on the same page."""
    path = copy.folder / "game.json"
    before, after = read_json(path), read_json(path)
    if active:
        after["activeVersion"] = active
    for build, places in _local_builds(after):
        inside = not any(_leaves(origin, place) for place in places.values())
        for key, place in places.items():
            name, rest = _split(place)
            if not inside:
                build[key] = _at(origin, name).as_posix() + rest
            elif Path(name).is_absolute() or name.startswith(".."):
                build[key] = Path(os.path.relpath(_at(origin, name), origin)).as_posix() + rest
    if after != before:
        write_json(path, after)


def outside_place(game: Game) -> str | None:
    """A `url` or `root` that makes the page read files from beyond the game's folder."""
    places = (place for _, places in _local_builds(game.definition.to_json()) for place in places.values())
    return next((place for place in places if _leaves(game.folder, place)), None)


def require_readable(copy: Game, source: str) -> None:
    """`source` names the original in a message."""
    try:
        _ = copy.definition
        for version in copy.versions():
            copy.profile(version)
    except BadInput as error:
        raise BadInput(str(error).replace(str(copy.folder), source)) from None


def obstacle(game: Game) -> str | None:
    """Why its page cannot open: a file that game.json names is missing."""
    try:
        Setup.of(game)
    except BadInput as error:
        return str(error)
    return None


def _local_builds(definition: dict[str, Any]) -> list[tuple[dict[str, Any], dict[str, str]]]:
    """The objects that describe a page on disk, each with the `url` and `root` that hold for it."""
    builds = [definition, *([definition["fast"]] if definition.get("fast") else [])]
    places = [{key: text for key in _PLACES if (text := (definition | build).get(key))} for build in builds]
    return [pair for pair in zip(builds, places, strict=True) if not is_web_address(pair[1]["url"].strip())]


def _split(place: str) -> tuple[str, str]:
    """Into the path, and the query that may follow it."""
    name = re.split(r"[?#]", place.strip())[0]
    return name.replace("\\", "/"), place.strip()[len(name) :]


def _at(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def _leaves(folder: Path, place: str) -> bool:
    """In any of the ways that it may be read: `root` has no query, and a `url` may be escaped."""
    name = _split(place)[0]
    readings = (name, unquote(name), *([place] if ".." in place else []))
    return not all(_at(folder, reading).is_relative_to(_at(folder, "")) for reading in readings)
