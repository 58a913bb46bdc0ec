from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import contest
from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_json, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.cluster.opening import open_pool
from ibgamer.errors import BadInput
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.library import Library
from ibgamer.train import training
from ibgamer.train.button import Pressed, press


def train(
    game: shared.GameName,
    iterations: Annotated[int, typer.Option(min=0, max=50, help="Candidates to ask for, at most.")] = 3,
    note: Annotated[str | None, typer.Option(help="A wish for the trainer, up to 2000 characters.")] = None,
    engine: Annotated[str, typer.Option("--engine", "--decider", help="rules, mlp, laya or jev.")] = "rules",
    check_only: Annotated[bool, typer.Option("--check-only", help="Check the version, and stop.")] = False,
    no_check: Annotated[bool, typer.Option("--no-check", help="Skip the checks before and after.")] = False,
    realtime: contest.Realtime = False,
    latency: contest.Latency = None,
    plan: Annotated[str | None, typer.Option(help="Train for plan mode, such as 8x50.")] = None,
    games: Annotated[int, typer.Option(min=0, max=20, help="Live games a seed in a real-time check.")] = 5,
    seeds: contest.Seeds = None,
    seconds: contest.Seconds = None,
    max_seconds: Annotated[
        float | None,
        typer.Option(min=1, max=MAX_GAME_SECONDS, help="How long games may grow. By default, 4 times."),
    ] = None,
    tune_seconds: Annotated[
        float | None, typer.Option(min=0, help="To tune each candidate. By default, 60.")
    ] = None,
    start_from: contest.StartFrom = None,
    work: Annotated[Path | None, typer.Option(help="Where prompts and replies are kept.")] = None,
    sequential: Annotated[bool, typer.Option("--sequential", help="The same as --jobs 1.")] = False,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    cluster: shared.Cluster = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Find what costs an engine points, mend that, and keep the change only if it wins."""
    found = Library().find(game)
    if check_only and no_check:
        raise BadInput("--check-only and --no-check exclude each other; give one.")
    options = training.TrainOptions(
        contest.contest_of(seeds, seconds, realtime, latency, start_from, headed, plan),
        iterations=iterations,
        note=note,
        check=not no_check,
        check_only=check_only,
        live_games=games,
        max_seconds=max_seconds,
        tune_seconds=tune_seconds,
        work=work,
    )
    try:
        with (
            open_pool(1 if sequential else jobs, mirror, refresh, cluster) as pool,
            showing_progress(found.id) as listener,
        ):
            report = press(found, "jev" if engine == "engine" else engine, options, pool, listener)
    except KeyboardInterrupt:
        remark("stopped", "every kept version is saved; the same command carries on.")
        raise
    if as_json:
        print_json(report.to_json())
    else:
        _print_report(report)
    for finding in report.findings:
        remark("check", finding)
    raise typer.Exit(int(check_only and bool(report.findings)))


def _print_report(pressed: Pressed) -> None:
    report = pressed.training
    for check in report.checks:
        live = "" if check.live_mean is None else f", {number(check.live_mean)} live"
        verdict = f"{len(check.findings)} found" if check.findings else "nothing found"
        means = f"{number(check.mean)}{live}, random play {number(check.random_mean)}"
        say(f"Checked v{check.version}: {means}; {verdict}.")
    for comparison in pressed.comparisons:
        say(comparison.line())
    if pressed.undone:
        say(f"The change did not help {pressed.engine}, and is undone.")
    say(f"The best version of {report.game} is v{report.best}.", "bold")
    if report.results and not pressed.undone:
        contest.print_results(report.results)
    say(f"Stopped because {report.stopped_because}.")
    if report.calls:
        say(f"Trainer calls: {report.calls}. Prompts and replies: {report.work}")
