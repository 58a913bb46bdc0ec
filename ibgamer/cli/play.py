from pathlib import Path
from typing import Annotated

import typer

from ibgamer import settings
from ibgamer.cli import options as shared
from ibgamer.cli.flagging import Flagging
from ibgamer.cli.notes import print_errors, print_notes
from ibgamer.cli.output import err, number, plain, print_json, print_table, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.cluster.opening import open_pool
from ibgamer.errors import BadInput
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.library import Library
from ibgamer.games.record import MAX_SEED
from ibgamer.play import playing
from ibgamer.play.engines import Engine
from ibgamer.play.events import Event, Listener, Planned, Traced
from ibgamer.play.jev import JEV, jev_engine
from ibgamer.play.result import mean_score
from ibgamer.play.roster import find_engine

ENDINGS = {
    "game-over": ("game over", ""),
    "time-up": ("time's up", "green"),
    "won": ("won", "green"),
    "stopped": ("stopped", "yellow"),
    "error": ("error", "red"),
}


def play(
    game: shared.GameName,
    engine: Annotated[
        str | None, typer.Option(help="rules (the default), mlp, laya, jev, random or idle.")
    ] = None,
    profile_version: shared.Version = None,
    seed: Annotated[int | None, typer.Option(min=0, max=MAX_SEED, help="By default, a random one.")] = None,
    seeds: Annotated[str | None, typer.Option(help="Several, such as 1-20,33.")] = None,
    episodes: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="How many, from --seed on.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, max=MAX_GAME_SECONDS, help="Of game time.")
    ] = None,
    tick: Annotated[int | None, typer.Option(min=10, max=5000, help="Ms between decisions.")] = None,
    watch: shared.Watch = False,
    realtime: Annotated[
        bool, typer.Option("--realtime", help="Never pause the game for a decision.")
    ] = False,
    lag: Annotated[
        str | None,
        typer.Option("--lag", "--latency", help="Simulate real time: inputs land 45 or 45-90 ms late."),
    ] = None,
    plan: Annotated[
        str | None, typer.Option(help="Ask about 8 moments 50 ms apart at once with 8x50; or off.")
    ] = None,
    plan_every: Annotated[
        int | None, typer.Option(min=20, max=5000, help="Ms between a plan's questions.")
    ] = None,
    record: Annotated[Path | None, typer.Option(help="A folder in which to save each game's video.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Print each decision with its state.")] = False,
    no_log_decisions: Annotated[
        bool, typer.Option("--no-log-decisions", help="Do not add Jev's decisions to the game's rows.")
    ] = False,
    draw: shared.Draw = False,
    fast: Annotated[bool, typer.Option("--fast", help="Play the game's build without rendering.")] = False,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    cluster: shared.Cluster = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play a game, and save each episode as a replay."""
    found = Library().find(game)
    options = playing.PlayOptions(
        engine=_engine(engine, log=not no_log_decisions),
        version=profile_version,
        seeds=_seeds(seed, seeds, episodes),
        seconds=seconds,
        tick_ms=tick,
        lag_ms=shared.parse_lag(lag),
        realtime=realtime,
        plan="off" if plan == "off" else shared.parse_plan(plan),
        plan_every_ms=plan_every,
        watch=watch,
        draw=draw,
        fast=fast,
        headed=shared.is_headed(headed),
        trace=verbose,
        record=record,
    )
    with open_pool(jobs, mirror, refresh, cluster) as pool, showing_progress(found.id) as listener:
        if verbose:
            actions = playing.choose_player(found, options).profile.actions
            listener = _narrating(listener, [action.id for action in actions])
        flagging = Flagging(found, options, listener)
        report = playing.play(found, options, pool, flagging.hear if watch else listener)
    if as_json:
        print_json(report.to_json())
    else:
        _print_report(report)
    print_notes(report.results)
    print_errors(report.results)
    if report.page_changed:
        remark("warning", report.page_changed)
    flagging.ask_for_notes()
    raise typer.Exit(130 if report.stopped else int(any(result.error for result in report.results)))


def _engine(name: str | None, log: bool) -> Engine:
    engine = find_engine(name or settings.text("IBGAMER_ENGINE") or "rules", "" if name else "IBGAMER_ENGINE")
    return jev_engine(log) if engine is JEV else engine


def _seeds(seed: int | None, seeds: str | None, episodes: int | None) -> list[int]:
    if seeds is not None:
        if seed is not None or episodes:
            raise BadInput("--seeds already says which games to play; leave out --seed and --episodes.")
        return shared.parse_seeds(seeds)
    return playing.random_seeds(episodes or 0) if seed is None else list(range(seed, seed + (episodes or 1)))


def _narrating(listener: Listener, actions: list[str]) -> Listener:
    seeds: list[int] = []

    def hear(event: Event) -> None:
        listener(event)
        if isinstance(event, Planned):
            seeds[:] = event.seeds
        for seen in event.observations if isinstance(event, Traced) else []:
            if seen.action is not None and isinstance(event, Traced):
                when = f"seed {seeds[event.episode]} {seen.game_ms / 1000:8.3f} s"
                err.print(plain(f"{when}  {actions[seen.action]}  {seen.state}"))

    return hear


def _print_report(report: playing.PlayReport) -> None:
    definition, player, results = report.game.definition, report.player, report.results
    low, high = player.pacing.lag_ms
    clock = {"paused": "", "live": ", in real time", "simulated": f", {low}-{high} ms of lag"}[
        player.pacing.clock
    ]
    if plan := player.pacing.plan:
        clock += f", planning {plan.slots}x{plan.slot_ms}"
    version = f" v{player.version}" if player.version else ""
    say(f"{definition.name}{version}, {player.engine.name}{clock.replace(f'{low}-{low}', str(low))}", "bold")
    print_table(
        [">seed", f">{plain(definition.score.label)}", "ended", ">game time", ">steps", ">steps/s", "digest"],
        (
            [
                result.seed,
                "-" if result.error else number(result.score),
                plain(*ENDINGS[result.ended]),
                f"{result.totals.game_ms / 1000:.1f} s",
                f"{result.totals.steps:,}",
                f"{result.totals.steps / result.play_seconds:,.0f}" if result.play_seconds else "-",
                plain(result.digest, "dim"),
            ]
            for result in results
        ),
    )
    if len(results) > 1:
        ended = sum(result.ended not in ("error", "stopped") for result in results)
        partly = f" (of the {ended} that ended)" if 0 < ended < len(results) else ""
        say(f"Mean: {number(mean_score(results))}{partly}", "bold")
    if replays := [path for path in report.replays if path]:
        say(f"Replay: {replays[0]}" if len(replays) == 1 else f"Replays: {replays[0].parent}")
    for video in filter(None, report.videos):
        say(f"Video: {video}")
