"""A game's playtest reports and flags. Each finding and each flag is also a run, to scrub through."""

import re
from functools import lru_cache
from pathlib import Path

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.playtest.flags import Flag, flags_of
from ibgamer.playtest.folders import reports_of
from ibgamer.playtest.report import Report
from ibgamer.playtest.rules import Rules
from ibgamer.server.errors import NotFound
from ibgamer.server.runs import FOLDER
from ibgamer.server.wire import Json, inside

_LISTED = 30


def overview(game: Game) -> Json:
    """The newest first."""
    paths = [path for path in reports_of(game) if re.fullmatch(FOLDER, path.parent.name)][:_LISTED]
    rules = Rules.find(game)
    return {
        "reports": [_brief(path, path.stat().st_mtime_ns) for path in paths],
        "flags": [flag_view(flag) for flag in flags_of(game)[:_LISTED]],
        "rules": rules and str(rules),
    }


def report_file(game: Game, playtest: str, name: str) -> Path:
    if not re.fullmatch(FOLDER, playtest):
        raise NotFound(f'{game.id} has no playtest "{playtest[:80]}".')
    return inside(settings.runs_folder() / game.id, "playtests", playtest, name)


def report_view(report: Report, id: str) -> Json:
    """Without the list of games, which is most of a report."""
    shown: Json = report.model_dump(exclude={"games"}) | {"id": id}
    for finding in shown["findings"] + shown["accepted"]:
        finding["run"] = f"{id}.finding-{finding['id']}"
    return shown


def flag_view(flag: Flag) -> Json:
    return flag.model_dump(exclude={"state"}) | {"run": f"{Path(flag.folder).name}.flag"}


@lru_cache(maxsize=500)
def _brief(path: Path, changed_at: int) -> Json:
    try:
        report = Report.load(path)
    except BadInput as error:
        return {"id": path.parent.name, "error": str(error)}
    return {"id": path.parent.name, "startedAt": report.started_at, "findings": len(report.findings)}
