"""Where playtests and flags are kept."""

from pathlib import Path

from ibgamer import settings
from ibgamer.games.game import Game
from ibgamer.play.playing import run_folder
from ibgamer.playtest.report import Report


def new_folder(game_id: str, kind: str) -> Path:
    folder = run_folder(Game(Path(game_id)))
    return folder.parent / kind / folder.name


def files_of(game: Game, kind: str, name: str) -> list[Path]:
    """Newest first."""
    paths = (settings.runs_folder() / game.id / kind).glob(f"*/{name}")
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)


def reports_of(game: Game) -> list[Path]:
    return files_of(game, "playtests", "report.json")


def latest_report(game: Game) -> Report | None:
    return next(map(Report.load, reports_of(game)), None)
