"""Saved replays by id: those of `play`, here or on the command line, of findings and of flags."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.play.replay_file import Replay
from ibgamer.server.errors import NotFound
from ibgamer.server.wire import Json, inside

FOLDER = r"[0-9]{8}-[0-9]{6}-[0-9a-f]{4}"
_ID = re.compile(rf"({FOLDER})\.(seed-[0-9]{{1,16}}(?:-[0-9]{{1,6}})?)")
_FINDING = re.compile(rf"({FOLDER})\.finding-([a-z0-9-]{{1,80}})")
_FLAG = re.compile(rf"({FOLDER})\.flag")


def run_id(replay: Path) -> str:
    return f"{replay.parent.name}.{replay.stem}"


def run_file(game: Game, run: str, suffix: str = ".json") -> Path:
    """Its replay, its video (.webm), or of a finding or a flag its screenshot (.jpg)."""
    if match := _ID.fullmatch(run):
        names = [match[1], match[2] + suffix]
    elif match := _FINDING.fullmatch(run):
        names = ["playtests", match[1], "findings", match[2] + suffix]
    elif match := _FLAG.fullmatch(run):
        names = ["flags", match[1], ("screenshot" if suffix == ".jpg" else "replay") + suffix]
    else:
        raise NotFound(f'{game.id} has no run "{run[:80]}".')
    return inside(settings.runs_folder() / game.id, *names)


def list_runs(game: Game, offset: int, limit: int) -> Json:
    """The newest first."""
    folders = sorted((settings.runs_folder() / game.id).glob("*-*-*"), reverse=True)
    ids = (
        id
        for folder in folders
        for id in sorted(map(run_id, folder.glob("seed-*.json")), key=lambda id: (len(id), id))
        if _ID.fullmatch(id)
    )
    page = list(islice(ids, offset, offset + limit + 1))
    return {"runs": [_row(game, id) for id in page[:limit]], "more": len(page) > limit}


def describe(game: Game, run: str) -> Json:
    path = run_file(game, run)
    began = datetime.strptime(run[:15], "%Y%m%d-%H%M%S").replace(tzinfo=UTC)
    facts = _facts(path, path.stat().st_mtime_ns)
    return {"id": run, "at": began.isoformat(), "hasVideo": path.with_suffix(".webm").is_file(), **facts}


def _row(game: Game, run: str) -> Json:
    try:
        return describe(game, run)
    except (BadInput, ValueError) as error:
        return {"id": run, "error": str(error)}


@lru_cache(maxsize=2000)
def _facts(path: Path, changed_at: int) -> Json:
    replay = Replay.load(path)
    kept = replay.model_dump(include={"seed", "engine", "version", "clock", "score", "ended"})
    finding = replay.finding and replay.finding.message
    return kept | {"gameMs": replay.game_ms, "steps": replay.steps, "finding": finding}
