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
    A game that has a fast build is also compared with that.
    """
    found = Library().find(game)
    options = checking.CheckOptions(
        seed,
        seconds,
        profile_version,
        plays,
        parallel or (jobs or 1) > 1,
        shared.is_headed(headed),
        builds=True,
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
        one, other = difference.values
        values = (
            f"is {one} in the real build and {other} in the fast one"
            if report.fast
            else f"was {one}, then {other}"
        )
        say(f"Field: {difference.field} {values}.")
        say(f"Likely cause: {difference.cause}.\n{difference.fix}")
    elif report.same:
        first = report.results[0]
        say(
            f"Same: {plays + 1} plays of seed {seed}, {first.totals.steps:,} steps each, one of them drawn.",
            "bold green",
        )
        say(f"Digest: {first.digest}")
        if report.fast:
            compared = "frames, " if report.fast.compared_raw else ""
            say(f"The fast build gives the same {compared}states, scores and actions.", "bold green")
    print_notes(report.results[:1])
    print_errors(report.results[:1] if report.results[0].error else report.results)
    if report.fast and report.fast.result.error:
        remark("error", report.error, "red")
    if report.seed_ignored:
        remark(
            "warning",
            f"The game ignores the seed: {seed} and {seed + 1} gave the same frames in {seconds:g} s, "
            "so playing more seeds tests nothing more.",
        )
    raise typer.Exit(0 if report.same else 1)
