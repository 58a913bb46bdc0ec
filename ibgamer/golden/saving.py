"""Saves a decision as a case of its game."""

import contextlib
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import nesting, write_json
from ibgamer.games.game import Game
from ibgamer.games.window import WINDOW_FRAMES, Window
from ibgamer.golden.answers import leaves
from ibgamer.golden.suites import GAME_FOLDER
from ibgamer.play.batch import Observation
from ibgamer.yaml_files import MAX_BYTES, MAX_DEPTH, MAX_VALUES, write_yaml

_MAX_NAME = 200
_MAX_NOTE = 2000


def save_decision(
    game: Game,
    version: int,
    state: Any,
    actions: Sequence[str],
    *,
    name: str = "",
    note: str = "",
    trace: Sequence[Observation] = (),
) -> Path:
    """Writes a new file that expects any one of `actions` in `state`, and gives its path.

    `trace` is the observations up to and including the decision's. With it, the case also holds for a
    version whose extractor makes another kind of state.
    """
    known = [action.id for action in game.profile(version).actions]
    for action in actions or [""]:
        if action not in known:
            hint = did_you_mean(action, known)
            raise BadInput(f'"{action[:60]}" is not an action. Choose among {", ".join(known)}.{hint}')
    if len(name) > _MAX_NAME or len(note) > _MAX_NOTE:
        raise BadInput(f"A case's name may have {_MAX_NAME} characters, and its note {_MAX_NOTE:,}.")
    if not _fits_a_file(state):
        raise BadInput("This state is empty, or too large for a file of cases.")
    name = " ".join(name.split()) or " or ".join(actions)
    case: dict[str, Any] = {"name": name, **({"note": note.strip()} if note.strip() else {}), "input": state}
    case["expect"] = {"action": actions[0] if len(actions) == 1 else {"$oneOf": list(actions)}}
    if trace:
        case["recorded"] = {"window": _save_frames(game, version, name, trace), "version": version}
    content = {"format": 1, "cases": [case]}
    return _save_new(
        game, f"{GAME_FOLDER}/{{}}.yaml", name, lambda path: write_yaml(path, content, exclusive=True)
    )


def _fits_a_file(state: Any) -> bool:
    """With room for the keys, and for YAML's indentation."""
    if state is None or nesting(state) > MAX_DEPTH // 2:
        return False
    try:
        size = len(json.dumps(state, indent=4, allow_nan=False))
    except ValueError:
        return False
    return size <= MAX_BYTES // 2 and len(list(leaves(state))) <= MAX_VALUES // 5


def _save_frames(game: Game, version: int, name: str, trace: Sequence[Observation]) -> str:
    recent = trace[-WINDOW_FRAMES:]
    window = Window(
        profile_version=version,
        frame_info=[{"lagMs": seen.lag_ms, "nowMs": seen.game_ms} for seen in recent],
        raw_frames=[json.loads(seen.raw) for seen in recent],
    )

    def write(path: Path) -> None:
        write_json(path, window.changed(id=path.stem).to_json(), compact=True, exclusive=True)

    return _save_new(game, "windows/{}.json", name, write).stem


def _save_new(game: Game, pattern: str, name: str, write: Callable[[Path], None]) -> Path:
    stem = "-".join(["case", *re.findall("[a-z0-9]+", name.lower())])[:60].rstrip("-")
    number = 1
    while True:
        relative = pattern.format(stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            if not game.file(relative):
                write(game.folder / relative)
                return game.folder / relative
        number += 1
