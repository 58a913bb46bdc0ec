from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.notes import print_errors, print_notes
from ibgamer.cli.output import print_json, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.games.library import Library
from ibgamer.games.record import MAX_SEED
from ibgamer.play import checking
from ibgamer.play.pool import LocalPool


def check(
    game: shared.GameName,
    seed: Annotated[int, typer.Option(min=0, max=MAX_SEED, help="The seed to repeat.")] = 101,
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="Of game time.")] = 20,
    profile_version: shared.Version = None,
    plays: Annotated[int, typer.Option(min=2, max=100, help="How many, besides the drawn one.")] = 2,
    parallel: Annotated[bool, typer.Option("--parallel", help="Play them at once, under load.")] = False,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Test that a seed is the same game every time.

    Plays it twice, and once more with drawing on, and names the first step and field that differ.
    """
    found = Library().find(game)
    options = checking.CheckOptions(
        seed, seconds, profile_version, plays, parallel or (jobs or 1) > 1, shared.is_headed(headed)
    )
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(found.id) as listener:
        report = checking.check(found, options, pool, listener)
    if as_json:
        print_json(report.to_json())
    elif difference := report.difference:
        say(
            f"Different from step {difference.step} ({difference.game_ms / 1000:.2f} s of game time).",
            "bold red",
        )
        say(f"Field: {difference.field} was {difference.values[0]}, then {difference.values[1]}.")
        say(f"Likely cause: {difference.cause}.\n{difference.fix}")
    elif report.same:
        first = report.results[0]
        say(
            f"Same: {plays + 1} plays of seed {seed}, {first.totals.steps:,} steps each, one of them drawn.",
            "bold green",
        )
        say(f"Digest: {first.digest}")
    print_notes(report.results[:1])
    print_errors(report.results[:1] if report.results[0].error else report.results)
    if report.seed_ignored:
        remark(
            "warning",
            f"The game ignores the seed: {seed} and {seed + 1} gave the same frames in {seconds:g} s, "
            "so playing more seeds tests nothing more.",
        )
    raise typer.Exit(0 if report.same else 1)
