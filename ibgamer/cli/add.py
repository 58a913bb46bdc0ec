from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import print_json, remark, say
from ibgamer.cli.probe import Target, print_problems, print_report
from ibgamer.cli.progress import showing_progress
from ibgamer.games.game import Game
from ibgamer.play.events import ignore
from ibgamer.play.pool import LocalPool
from ibgamer.probe import adding
from ibgamer.train import training
from ibgamer.train.welcoming import Wishes, welcome


def add(
    target: Target,
    id: Annotated[str | None, typer.Option(help="By default, from the address.")] = None,
    name: Annotated[str | None, typer.Option(help="By default, the page's title.")] = None,
    goal: Annotated[str | None, typer.Option(help="How to play, in a sentence or two.")] = None,
    score: Annotated[
        str | None, typer.Option(metavar="EXPR", help="A page expression: a number, or {score, over}.")
    ] = None,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write DIR/<id> instead of adding to the library.")
    ] = None,
    read: Annotated[
        bool, typer.Option("--read", help="Have the trainer read the page now, not in the first `train`.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Write the folder despite problems.")] = False,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Probe a game, and write a game folder that can be played and trained."""
    folder = adding.free_folder(adding.default_id(target) if id is None else id, to)
    headed = shared.is_headed(headed)
    if read:
        training.ready_trainer(folder, ignore)
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(folder.name) as listener:
        report, game = welcome(target, folder, Wishes(name, goal, score, force, headed), pool, listener)
        reading = training.read(game, pool, listener) if game and read else None

    if as_json:
        added = {"id": folder.name, "folder": game and str(game.folder)}
        print_json(report.to_json() | added | {"reader": reading and reading.to_json()})
    else:
        print_report(report)
    print_problems(report)
    if game is None:
        remark("not added", "--force writes the folder all the same, for you to finish.", "red")
        raise typer.Exit(1)
    if reading is None or reading.problems:
        _remark_on_guesses(game, guessed=not (score or "").strip(), has_goal=bool((goal or "").strip()))
    if not as_json:
        _say_what_next(reading.game if reading else game)
    raise typer.Exit(1 if report.problems else 0)


def _remark_on_guesses(game: Game, *, guessed: bool, has_goal: bool) -> None:
    if not game.definition.score.expression:
        remark(
            "score",
            "none was found in the page, so a profile's own state will report it (fromState). "
            "Set score.expression in game.json for one that a profile cannot inflate.",
        )
    elif guessed:
        remark("score", "it was found by its name alone. Check score.expression in game.json.")
    if not has_goal:
        remark("goal", "say how to play in game.json's goal; a trainer reads it.")


def _say_what_next(game: Game) -> None:
    say(f"\nAdded {game.folder}", "bold green")
    engine = "random" if game.definition.controls else "idle"
    say(f"Try it:   ibgamer play {game.reference} --engine {engine}")
    say(f"Train it: ibgamer train {game.reference}")
