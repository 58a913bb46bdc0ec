from pathlib import Path
from typing import Annotated, Any

import typer

from ibgamer.cli import distill
from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_facts, print_json, print_table, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.distill.evaluating import evaluate
from ibgamer.distill.exam import exam_seeds
from ibgamer.distill.options import DEFAULT_EXAM_GAMES, DistillOptions, require_tools
from ibgamer.errors import BadInput, IbgamerError, warn
from ibgamer.files import MEGABYTE
from ibgamer.games.checkpoints import Checkpoint, checkpoints, require_checkpoint
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.play.pool import LocalPool
from ibgamer.train.teaching import ground_for, taught_version

laya = typer.Typer(no_args_is_help=True, help="Laya, the student that reads the state as text.")

_Games = Annotated[list[str] | None, typer.Argument(metavar="[GAMES]", help="By default, the whole library.")]


@laya.command()
def setup(base: distill.Base = None, device: distill.Device = None, as_json: shared.AsJson = False) -> None:
    """Download the base encoder, and check that it can be trained here."""
    require_tools("laya")
    from ibgamer_laya.finetune import fetch  # Only here: PyTorch takes seconds to load.
    from ibgamer_laya.recipe import Recipe

    plan = fetch(Recipe(base, device))
    if as_json:
        print_json({"base": plan.base, "device": plan.device})
    else:
        say(f"Laya is ready to learn: {plan.base} on {plan.device}. Next: ibgamer laya distill GAME")


laya.command("distill")(distill.command_for("laya"))


@laya.command("eval")
def eval_(
    game: shared.GameName,
    seeds: Annotated[str | None, typer.Option(help="Such as 1-20. By default, those of the exam.")] = None,
    version: shared.Version = None,
    live: distill.Live = False,
    seconds: distill.Seconds = None,
    lag: distill.Lag = None,
    jobs: distill.Parallel = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play Laya beside its rules and random play, on the same seeds."""
    found = Library().find(game)
    listed = exam_seeds(found, DEFAULT_EXAM_GAMES) if seeds is None else shared.parse_seeds(seeds)
    options = DistillOptions(
        "laya", version=version, live=live, seconds=seconds, lag_ms=shared.parse_lag(lag)
    )
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(found.id) as listener:
        result = evaluate(ground_for(found, options, pool, listener), "laya", listed)
    if as_json:
        print_json(result.to_json())
    else:
        rows = [
            [name, number(marks.paused.mean), number(marks.lagged_mean)]
            for name, marks in (("laya", result.student), ("rules", result.rules))
            if marks
        ]
        print_table(["engine", ">mean", ">lagged"], [*rows, ["random", number(result.random.mean), "-"]])
        agreement, median_ms = result.student.agreement, result.student.median_ms
        print_facts(
            {
                "agrees with the rules": agreement is not None and f"{agreement:.2%}",
                "median decision": median_ms and f"{number(median_ms)} ms, with the extractor",
            }
        )
    if result.collapsed_onto:
        remark("collapsed", distill.collapse_warning(found, result.collapsed_onto))


@laya.command("list")
def list_(games: _Games = None, as_json: shared.AsJson = False) -> None:
    """List the checkpoints."""
    found = [_described(game, each) for game in _games(games) for each in checkpoints(game, "laya")]
    if as_json:
        print_json({"checkpoints": found})
    elif found:
        print_table(
            ["game", "checkpoint", ">score", ">rules", ">MB", ""],
            (
                [
                    it["game"],
                    Path(it["checkpoint"]).name,
                    *map(number, (it["studentMean"], it["teacherMean"], it["bytes"] / MEGABYTE)),
                    "stale" * it["stale"],
                ]
                for it in found
            ),
        )
    else:
        say("There is no checkpoint yet. `ibgamer laya distill GAME` makes one.")


@laya.command()
def serve(
    games: _Games = None, port: Annotated[int, typer.Option(help="0 takes a free one.")] = 8000
) -> None:
    """Answer /v1/systemone on loopback. The model's name is the game's id."""
    from ibgamer_laya.serve import serve as listen  # Only here: it is slow to import.

    served: dict[str, Path] = {}
    for game in _games(games):
        try:
            if games or checkpoints(game, "laya"):
                profile = game.profile(taught_version(game, "laya", live=False))
                served[game.id] = require_checkpoint(game, profile, "laya").folder
        except IbgamerError as error:
            if games:
                raise
            warn(str(error))
    if not served:
        raise BadInput("No game has a Laya checkpoint to serve. `ibgamer laya distill GAME` makes one.")
    listen(served, port, lambda url: say(f"Serving {', '.join(served)} at {url}/v1/systemone"))


def _games(names: list[str] | None) -> list[Game]:
    library = Library()
    return [library.find(name) for name in names or library.ids()]


def _described(game: Game, checkpoint: Checkpoint) -> dict[str, Any]:
    report, version = checkpoint.report, checkpoint.version
    return {
        "game": game.id,
        "version": version,
        "checkpoint": str(checkpoint.folder),
        "studentMean": report.student and report.student.mean,
        "teacherMean": report.reference and report.reference.mean,
        "bytes": checkpoint.bytes,
        "stale": not (version in game.versions() and checkpoint.fits(game.profile(version))),
    }
