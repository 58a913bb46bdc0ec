from typing import Annotated

import typer

from ibgamer.cli import contest
from ibgamer.cli import options as shared
from ibgamer.cli.output import err, number, print_json, say
from ibgamer.cli.progress import showing_progress
from ibgamer.cluster.opening import open_pool
from ibgamer.games.library import Library
from ibgamer.train import tuning


def tune(
    game: shared.GameName,
    budget: Annotated[
        float, typer.Option(min=1, help="Seconds of real time.")
    ] = tuning.DEFAULT_BUDGET_SECONDS,
    trials: Annotated[int | None, typer.Option(min=1, help="Stop after this many, if sooner.")] = None,
    realtime: contest.Realtime = False,
    latency: contest.Latency = None,
    seeds: contest.Seeds = None,
    seconds: contest.Seconds = None,
    start_from: contest.StartFrom = None,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    cluster: shared.Cluster = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Search for better values of a version's params, with no language model."""
    found = Library().find(game)
    how = contest.contest_of(seeds, seconds, realtime, latency, start_from, headed)
    if tuning.can_tune(found, how):
        err.print(f"Tuning {found.id} for about {budget:g} s (--budget).")
    with open_pool(jobs, mirror, refresh, cluster) as pool, showing_progress(found.id) as listener:
        report = tuning.tune(found, how, pool, listener, budget_seconds=budget, max_trials=trials)
    if as_json:
        return print_json(report.to_json())
    say(f"{report.found.trials} trials, {report.found.pruned} dropped early. {report.attempt.analysis}")
    say(report.attempt.line())
    say(
        f"The best is v{report.best.version}: {number(report.before)} before, {number(report.after)} now.",
        "bold",
    )
    return contest.print_results(report.results) if report.results else None
