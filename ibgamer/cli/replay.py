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
from ibgamer.play.replaying import ReplayOptions, game_of, play_again


def replay(
    file: Annotated[Path, typer.Argument(help="A replay, as `play` saves it.")],
    game: Annotated[str | None, typer.Option(help="The game's id or folder, if it has moved.")] = None,
    video: Annotated[Path | None, typer.Option(help="Save it as this .webm or .mp4 file.")] = None,
    screenshot: Annotated[Path | None, typer.Option(help="Save its last frame as this PNG file.")] = None,
    watch: shared.Watch = False,
    draw: shared.Draw = False,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play a replay again, and say whether it still holds."""
    recorded = Replay.load(file)
    found = Library().find(game) if game else game_of(recorded, Library())
    options = ReplayOptions(
        watch, shared.is_headed(headed) or (watch and wants_window()), draw, screenshot, video
    )
    for picture in filter(None, (video, screenshot)):
        require_folder(picture.parent)
    with LocalPool(1, mirror, refresh) as pool, showing_progress(found.id) as listener:
        report = play_again(recorded, found, options, pool, listener)
    written = {
        name: str(path)
        for name, path in (("video", video), ("screenshot", screenshot))
        if path and path.exists()
    }
    if as_json:
        print_json(report.to_json() | written)
    else:
        seconds = recorded.game_ms / 1000
        what = f"{found.id}, seed {recorded.seed}, score {number(recorded.score)} in {seconds:.1f} s"
        verdict, colour = ("Reproduced", "green") if report.reproduced else ("Not reproduced", "red")
        say(f"{verdict}: {what}.", f"bold {colour}")
        for line in filter(
            None, [report.difference, *(f"{name.title()}: {path}" for name, path in written.items())]
        ):
            say(line)
    raise typer.Exit(0 if report.reproduced else 1)
