import contextlib
import shlex
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import err, number, plain, print_json, print_table, remark, say
from ibgamer.cluster.opening import open_pool
from ibgamer.errors import BadInput
from ibgamer.files import require_folder, write_bytes
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.play.events import Event, Listener, Notice, Status
from ibgamer.play.roster import find_engine
from ibgamer.playtest import playtesting
from ibgamer.playtest.events import Found, Tested
from ibgamer.playtest.report import Finding, Report
from ibgamer.playtest.targets import Page, find_target
from ibgamer.wording import counted

_LINE_EVERY_SECONDS = 10
_ONE_ACTION_ROWS = 4
_STACK_LINES = 4


def playtest(
    target: Annotated[
        str, typer.Argument(metavar="GAME", help="A library id, a game folder, an address or an HTML file.")
    ],
    seeds: Annotated[str | None, typer.Option(help="Such as 1-20,33. By default, from 1 on.")] = None,
    budget: Annotated[
        float | None,
        typer.Option(
            min=1, max=30 * MAX_GAME_SECONDS, help="Seconds of real time; 60 unless --seeds is given."
        ),
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, max=MAX_GAME_SECONDS, help="Of game time, for each game.")
    ] = None,
    url: shared.OtherUrl = None,
    fast_url: Annotated[str | None, typer.Option(help="The same, for the build without rendering.")] = None,
    no_fast: Annotated[bool, typer.Option("--no-fast", help="Play every game on the real build.")] = False,
    invariants: Annotated[Path | None, typer.Option(help="In place of the game's playtest.yaml.")] = None,
    engine: Annotated[
        str | None, typer.Option(help="Real play: rules (the default), mlp, laya or jev.")
    ] = None,
    players: Annotated[
        str | None, typer.Option(help="Some of real,slips,delay,idle,one-action,explorer. By default, all.")
    ] = None,
    shrink: Annotated[
        float | None, typer.Option(min=0, max=3600, help="Seconds to spend on shrinking each finding.")
    ] = None,
    first: Annotated[bool, typer.Option("--first", help="Stop at the first finding.")] = False,
    out: Annotated[Path | None, typer.Option(help="The folder for reports, replays and transcripts.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Save a copy of the JUnit XML here.")] = None,
    html: Annotated[Path | None, typer.Option(help="Save a copy of the HTML report here.")] = None,
    profile_version: shared.Version = None,
    jobs: shared.Jobs = None,
    cluster: shared.Cluster = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play many games with several players, and save every bug as a replay."""
    found = find_target(target)
    if isinstance(found, Page) and (url or fast_url):
        raise BadInput(f"--url is for a game that has a game.json, and {target} has none. Leave it out.")
    options = playtesting.PlaytestOptions(
        seeds=() if seeds is None else shared.parse_seeds(seeds),
        budget_seconds=shared.finite("--budget", budget),
        seconds=shared.finite("--seconds", seconds),
        engine=find_engine(engine) if engine else None,
        version=profile_version,
        players=[name.strip() for name in (players or "").split(",") if name.strip()],
        url=shared.other_url(url),
        fast_url=shared.other_url(fast_url),
        fast=not no_fast,
        rules=invariants,
        folder=out,
        shrink_seconds=shared.finite("--shrink", shrink),
        first=first,
    )
    copies = {name: path for name, path in (("junit.xml", junit), ("report.html", html)) if path}
    for path in copies.values():
        require_folder(path.parent)
    with open_pool(jobs, mirror, refresh, cluster) as pool, _showing_progress(found.id) as listener:
        report = playtesting.playtest(found, options, pool, listener)
    if as_json:
        print_json(report.to_json())
    else:
        _print_report(report)
    for name, path in copies.items():
        write_bytes(path, Path(report.folder, name).read_bytes())
    raise typer.Exit(130 if report.stopped else int(not report.passed))


@contextlib.contextmanager
def _showing_progress(title: str) -> Iterator[Listener]:
    """A spinner on a terminal, and a line now and then anywhere else."""
    doing, counts, said_at = "starting", "", time.monotonic()

    def hear(event: Event) -> None:
        nonlocal doing, counts, said_at
        match event:
            case Status(text):
                doing = text
            case Tested(games, steps, findings, _, fraction):
                counts = (
                    f", {fraction:.0%}: {counted(games, 'game')}, {counted(steps, 'step')}, {findings} found"
                )
            case Notice(text):
                remark("warning", text)
            case Found(finding):
                remark("found", finding.message, "red")
        line = plain(f"{title}: {doing}{counts}")
        if spinner:
            spinner.update(line)
        elif time.monotonic() - said_at > _LINE_EVERY_SECONDS:
            said_at = time.monotonic()
            err.print(line)

    with err.status(plain(title)) if err.is_terminal else contextlib.nullcontext() as spinner:
        yield hear


def _print_report(report: Report) -> None:
    minutes = report.game_ms / 60_000
    play = f"{minutes / 60:.1f} hours" if minutes >= 90 else f"{number(minutes)} minutes"
    version = f" v{report.version}" if report.version else ""
    games = f"{counted(report.episodes, 'game')}, {counted(report.steps, 'step')}, {play} of play"
    say(f"{report.name}{version}: {games} in {report.seconds:.0f} s", "bold")
    _print_players(report)
    for milestone in report.milestones:
        soonest = f", at {milestone.earliest_ms / 1000:.1f} s at the soonest" if milestone.earliest_ms else ""
        say(f"Milestone {milestone.name}: {counted(milestone.games, 'game')}{soonest}", "dim")
    for finding in report.findings:
        _print_finding(finding)
    say("")
    for finding in report.accepted:
        say(f"Accepted {finding.id}: {finding.message} ({finding.accepted})", "dim")
    for oracle, gap in report.oracles.items():
        if gap and oracle != "invariant":
            say(f"Not fully judged, {oracle}: {gap}.", "dim")
    for note in report.notes:
        say(note, "yellow")
    count = len(report.findings)
    verdict = f"{counted(count, 'finding')}." if count else "No findings."
    say(f"Stopped. {verdict}" if report.stopped else verdict, "bold green" if report.passed else "bold red")
    say(f"Report: {Path(report.folder, 'report.html')}")


def _print_players(report: Report) -> None:
    lazy = sorted((it for it in report.players if it.role == "one-action"), key=lambda it: -(it.mean or 0))
    shown = [it for it in report.players if it.role != "one-action"] + lazy[:_ONE_ACTION_ROWS]
    print_table(
        ["player", ">games", f">mean {plain(report.score_label)}", ">best", ">mean time", "endings"],
        (
            [
                it.player,
                f"{it.games:,}",
                number(it.mean),
                number(it.best),
                "-" if it.mean_seconds is None else f"{it.mean_seconds:.1f} s",
                ", ".join(f"{count} {ended}" for ended, count in it.endings.items()),
            ]
            for it in shown
        ),
    )
    if hidden := len(lazy[_ONE_ACTION_ROWS:]):
        say(f"and {hidden} more with one action, none scoring higher", "dim")


def _print_finding(finding: Finding) -> None:
    say(f"\n{finding.oracle}: {finding.message}", "bold red")
    shrunk = f" (from {finding.inputs_before:,})" if finding.inputs < finding.inputs_before else ""
    facts = [
        f"seed {finding.seed} at {finding.game_ms / 1000:.1f} s",
        f"by {finding.player}",
        f"{counted(finding.inputs, 'input')}{shrunk}",
        f"in {counted(finding.games, 'game')}",
        "confirmed" if finding.confirmed else "not seen again in a fresh browser",
    ]
    say(f"  {finding.id}: {', '.join(facts)}")
    if finding.detail:
        say(f"  {finding.detail}")
    for line in (finding.stack or "").splitlines()[:_STACK_LINES]:
        say(line, "dim")
    say(f"  ibgamer replay {shlex.quote(finding.replay)}", "cyan")
