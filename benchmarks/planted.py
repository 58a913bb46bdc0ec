"""Does a playtest find each of trader's bugs, with a replay that shows it, and nothing in the clean game?"""

import json
import re
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.subjects import built_in, print_table
from ibgamer.errors import BadInput
from ibgamer.files import read_json, read_text
from ibgamer.games.game import Game
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.playtest.playtesting import PlaytestOptions, playtest
from ibgamer.playtest.rechecking import recheck
from ibgamer.playtest.report import Report

LIMIT_SECONDS = 120
BUDGET_SECONDS = 80
"""What is never reached is reported only once the budget is spent, and must then be confirmed."""
CLEAN_SEEDS = range(1, 201)
_FOR_CHECK = "shared-dice"


def bugs() -> list[str]:
    source = read_text(built_in("trader").folder / "bugs.js")
    return [name for name in re.findall(r'^  "?([a-z-]+)"?\(\w*\) \{$', source, re.M) if name != _FOR_CHECK]


def _planted(bug: str, parent: Path) -> Game:
    """Only the two addresses differ from the clean game's."""
    folder = Path(shutil.copytree(built_in("trader").folder, parent / "trader"))
    definition = read_json(folder / "game.json")
    for build in (definition, definition["fast"]):
        build["url"] += f"?bug={bug}"
    (folder / "game.json").write_text(json.dumps(definition))
    return Game(folder)


def _playtest(game: Game, options: PlaytestOptions) -> Report:
    with LocalPool() as pool:
        report = playtest(game, options, pool)
    if report.stopped:  # A playtest takes Ctrl-C for itself.
        raise KeyboardInterrupt
    return report


def _row(bug: str, passed: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        game, began = _planted(bug, Path(scratch)), time.monotonic()
        options = PlaytestOptions(budget_seconds=BUDGET_SECONDS, first=True, folder=Path(scratch, "out"))
        report = _playtest(game, options)
        seconds = time.monotonic() - began
        if not (finding := next((finding for finding in report.findings if finding.confirmed), None)):
            return [bug, "none", "", f"{seconds:.0f}", str(report.episodes), "", "", ""]
        replay = Replay.load(Path(finding.replay))
        with LocalPool(1) as pool:
            reproduced = recheck(replay, game, pool).reproduced
            cured = recheck(replay, built_in("trader"), pool).cured
    if seconds <= LIMIT_SECONDS and reproduced and cured:
        passed.append(bug)
    return [
        bug,
        finding.oracle,
        finding.message.splitlines()[0][:90].replace("|", "\\|"),
        f"{seconds:.0f}",
        str(report.episodes),
        f"{finding.inputs} of {finding.inputs_before}",
        *("yes" if answer else "no" for answer in (reproduced, cured)),
    ]


def main(only: Sequence[str]) -> None:
    """Seconds run from before the browser starts until the finding is shrunk, confirmed and reported."""
    if unknown := set(only) - set(bugs()):
        raise BadInput(f"trader has no bug {min(unknown)}. It has {', '.join(bugs())}.")
    chosen, passed = only or bugs(), list[str]()
    headings = [
        "Bug",
        "Oracle",
        "Finding",
        "Seconds",
        "Games",
        "Inputs",
        "Reproduced",
        "Gone without the bug",
    ]
    print_table(headings, (_row(bug, passed) for bug in chosen))
    print(
        f"\n{len(passed)} of {len(chosen)} found within {LIMIT_SECONDS} s, with a replay that shows the bug."
    )


def clean(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            report = _playtest(built_in(id), PlaytestOptions(CLEAN_SEEDS, folder=Path(scratch)))
        counts = [
            len({game.seed for game in report.games}),
            report.episodes,
            report.steps,
            round(report.seconds),
        ]
        found = "; ".join(finding.message for finding in report.findings) or "none"
        return [id, *(f"{count:,}" for count in counts), found, " ".join(report.notes)]

    headings = ["Game", "Seeds", "Games", "Steps", "Seconds", "Findings", "Notes"]
    print_table(headings, map(row, games or ["trader", "runner"]))
