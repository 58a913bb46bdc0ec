from pathlib import Path
from typing import Annotated

import typer

from ibgamer.browser.find import wants_window
from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_json, say
from ibgamer.cli.progress import showing_progress
from ibgamer.files import require_folder
from ibgamer.games.library import Library
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, ReplayReport, game_of
from ibgamer.playtest.rechecking import Recheck, replay_or_recheck


def replay(
    file: Annotated[Path, typer.Argument(help="A replay, as `play` or `playtest` saves it.")],
    game: Annotated[str | None, typer.Option(help="The game's id or folder, if it has moved.")] = None,
    url: shared.OtherUrl = None,
    video: Annotated[Path | None, typer.Option(help="Save it as this .webm or .mp4 file.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save its last frame as this PNG file.")] = None,
    watch: shared.Watch = False,
    draw: shared.Draw = False,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play a replay again, and say whether it still holds. For a finding, say whether it is cured."""
    recorded = Replay.load(file)
    found = Library().find(game) if game else game_of(recorded, Library(), file)
    headed = shared.is_headed(headed) or (watch and wants_window())
    options = ReplayOptions(watch, headed, draw, screenshot, video, shared.other_url(url))
    for picture in filter(None, (video, screenshot)):
        require_folder(picture.parent)
    with LocalPool(1, mirror, refresh) as pool, showing_progress(found.id) as listener:
        report = replay_or_recheck(recorded, found, options, pool, listener)
    written = {
        name: str(path)
        for name, path in (("video", video), ("screenshot", screenshot))
        if path and path.exists()
    }
    if as_json:
        print_json(report.to_json() | written)
    else:
        if isinstance(report, Recheck):
            _print_finding(report)
        else:
            _print_game(report)
        for name, path in written.items():
            say(f"{name.title()}: {path}")
    raise typer.Exit(0 if report.reproduced else 1)


def _print_game(report: ReplayReport) -> None:
    recorded = report.replay
    seconds = recorded.game_ms / 1000
    what = f"{recorded.game}, seed {recorded.seed}, score {number(recorded.score)} in {seconds:.1f} s"
    verdict, colour = ("Reproduced", "green") if report.reproduced else ("Not reproduced", "red")
    say(f"{verdict}: {what}.", f"bold {colour}")
    if report.difference:
        say(report.difference)


def _print_finding(report: Recheck) -> None:
    claim, recorded = report.claim, report.replay
    verdicts = {"Reproduced": report.reproduced, "Still there": report.present, "Cured": report.cured}
    verdict = next((word for word, holds in verdicts.items() if holds), "Cannot tell")
    say(f"{verdict}: {claim.message}", "bold green" if report.cured else "bold red")
    say(f"{claim.id} ({claim.oracle}), in {recorded.game} on seed {recorded.seed}")
    if report.reproduced and claim.stack:
        say(claim.stack, "dim")
    if problem := report.difference if report.present or report.cured else report.result.error:
        say(problem)
    if report.cured and report.difference:
        say("These inputs no longer lead to it. A new playtest tells whether others do.")
