from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_json, print_table, say
from ibgamer.cli.progress import showing_progress
from ibgamer.games.library import Library
from ibgamer.play import measuring
from ibgamer.play.pool import LocalPool


def measure(
    game: shared.GameName,
    profile_version: shared.Version = None,
    lag: Annotated[str | None, typer.Option(help="The lags to try. For a lag-aware version, 45-90.")] = None,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Score a version on fixed seeds, and save the results in it."""
    found, lag_ms = Library().find(game), shared.parse_lag(lag)
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(found.id) as listener:
        report = measuring.measure(
            found, pool, listener, version=profile_version, lag_ms=lag_ms, headed=shared.is_headed(headed)
        )
    if as_json:
        return print_json(report.to_json())
    results = report.results
    sets = {
        "training seeds": results,
        "test seeds": results.test,
        "training seeds, lagged": results.realtime,
        "test seeds, lagged": results.realtime and results.realtime.test,
        "random play": results.random,
    }
    say(f"{found.definition.name} v{report.version}, {results.game_seconds:g} s a game", "bold")
    return print_table(
        ["", ">mean", "scores"],
        (
            [name, number(item.mean), "  ".join(map(number, item.scores))]
            for name, item in sets.items()
            if item
        ),
    )
