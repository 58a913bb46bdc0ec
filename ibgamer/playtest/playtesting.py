"""The `playtest` job."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from ibgamer.browser.lanes import Lane
from ibgamer.errors import BadInput, CannotRun, did_you_mean
from ibgamer.files import require_folder, write_bytes, write_json
from ibgamer.games.game import Game
from ibgamer.play.engines import Engine
from ibgamer.play.events import Advanced, Listener, ignore
from ibgamer.play.pool import LocalPool, Unplayable
from ibgamer.play.setup import Setup
from ibgamer.playtest import html_report, junit
from ibgamer.playtest.balance import Balance
from ibgamer.playtest.campaign import Campaign
from ibgamer.playtest.casebook import Casebook
from ibgamer.playtest.exploring import Archive
from ibgamer.playtest.folders import new_folder
from ibgamer.playtest.inspection import Bout
from ibgamer.playtest.ledger import Ledger, summary_of
from ibgamer.playtest.report import GameSummary, Report, Role
from ibgamer.playtest.rulebook import Rulebook
from ibgamer.playtest.rules import Rules
from ibgamer.playtest.schedule import Schedule
from ibgamer.playtest.table import Looking, Table, cast_of
from ibgamer.playtest.targets import Page

DEFAULT_BUDGET_SECONDS = 60
_SHRINK_SHARE = 0.15
_SHRINK_SECONDS = (3, 20)


@dataclass(frozen=True)
class PlaytestOptions:
    seeds: Sequence[int] = ()
    """By default, from 1 on until the budget is spent."""
    budget_seconds: float | None = None
    """Of real time. With seeds there is no limit by default."""
    seconds: float | None = None
    """Of each game."""
    engine: Engine | None = None
    """Real play. By default the rules, else the MLP."""
    version: int | None = None
    players: Sequence[str] = ()
    """Roles or names. By default, all."""
    url: str | None = None
    """Another copy of the game, such as a dev server."""
    fast_url: str | None = None
    fast: bool = True
    """Most games are played on the fast build, if there is one. With `url` alone, none is."""
    rules: Path | None = None
    """In place of the game's playtest.yaml."""
    folder: Path | None = None
    """For all that it writes. By default, a new one among the runs."""
    shrink_seconds: float | None = None
    """For each finding. By default 15 % of the budget, from 3 to 20."""
    first: bool = False
    """Stop at the first finding."""
    stop: threading.Event = field(default_factory=threading.Event)


def playtest(
    target: Game | Page, options: PlaytestOptions, pool: LocalPool, listener: Listener = ignore
) -> Report:
    """Ctrl-C gives a report too, of what had been found by then."""
    started_at = datetime.now(UTC)
    rulebook = Rulebook.read(
        options.rules or (target.rules if isinstance(target, Page) else Rules.find(target))
    )
    folder = (options.folder or new_folder(target.id, "playtests")).absolute()
    require_folder(folder)
    rulebook.require_compiling(pool.lanes)
    game = target.probed(folder / "game", pool.lanes, listener) if isinstance(target, Page) else target
    budget = options.budget_seconds or (None if options.seeds else DEFAULT_BUDGET_SECONDS)
    schedule = _schedule(game, rulebook.rules, options, pool)
    table, (least, most) = schedule.balance.table, _SHRINK_SECONDS
    shrink_seconds = max(least, min(most, _SHRINK_SHARE * budget)) if budget else most
    if options.shrink_seconds is not None:
        shrink_seconds = options.shrink_seconds
    casebook = Casebook(table, schedule.real_build, folder, listener, shrink_seconds)
    campaign = Campaign(
        table, schedule, rulebook, Ledger(game, folder), casebook, listener, budget, options.first
    )
    try:
        campaign.run()
    except KeyboardInterrupt:
        options.stop.set()
    if not options.stop.is_set() and not casebook.open:
        if not campaign.ledger.games:
            raise CannotRun(
                f"No game got going within the budget of {budget:g} s. Give it a larger --budget."
            )
        rulebook.require_working()
    report = _report(campaign, folder, started_at)
    write_json(folder / "report.json", report.to_json(), compact=True)
    for name, render in (("report.html", html_report.render), ("junit.xml", junit.render)):
        write_bytes(folder / name, render(report).encode(errors="replace"))
    return report


def play_games(
    game: Game, options: PlaytestOptions, pool: LocalPool, listener: Listener = ignore
) -> list[GameSummary]:
    """Every chosen player on every seed, with no oracle. The explorer is the same one in every call."""
    rulebook = Rulebook.read(options.rules or Rules.find(game))
    rulebook.require_compiling(pool.lanes)
    schedule = _schedule(game, rulebook.rules, options, pool)
    table, cast = schedule.balance.table, schedule.cast
    bouts = [
        Bout(tester, schedule.setup, seed)
        for seed in options.seeds
        for tester in [*cast.earnest(seed), *cast.lazy(), cast.explorer_of(seed)]
        if schedule.includes(tester)
    ]
    done: list[Bout] = []

    async def play(lane: Lane, bout: Bout) -> GameSummary:
        played = await table.play(lane, bout, Looking(table.rules.milestones))
        if played.result.unplayable and not done:
            raise Unplayable(played.result.error)
        done.append(bout)
        event = Advanced(len(done), len(bouts))
        lane.post(lambda: listener(event))
        return summary_of(played)

    return table.each(play, bouts)


def _schedule(game: Game, rules: Rules, options: PlaytestOptions, pool: LocalPool) -> Schedule:
    cast = cast_of(game, options.version or game.active_version(), options.engine, options.seconds)
    playing = [*cast.earnest(0), *cast.lazy(), cast.explorer_of(0)]
    known = list(dict.fromkeys(name for tester in playing for name in (tester.role, tester.name)))
    for name in options.players:
        if name not in known:
            roles = ", ".join(role for role in get_args(Role) if role in known)
            raise BadInput(f'{game.id} has no player "{name}". It has {roles}.{did_you_mean(name, known)}')
    real_build = setup = Setup.of_build(game, url=options.url)
    if options.fast_url or (options.fast and game.definition.fast and not options.url):
        setup = Setup.of_build(game, fast=True, url=options.fast_url)
    balance = Balance(Table(game, cast, rules, pool, stop=options.stop))
    explores_on = options.budget_seconds is not None
    return Schedule(
        cast,
        setup,
        real_build,
        balance,
        Archive(cast),
        options.seeds,
        options.players,
        pool.jobs,
        explores_on,
    )


def _report(campaign: Campaign, folder: Path, started_at: datetime) -> Report:
    table, casebook, ledger, schedule = campaign.table, campaign.casebook, campaign.ledger, campaign.schedule
    definition, games = table.game.definition, ledger.games
    notes = [*ledger.notes(), *casebook.notes(), *campaign.rulebook.doubts(schedule.archive.state_keys)]
    notes += [f"A game ended in an error. {error}" for error in list(dict.fromkeys(campaign.unexplained))[:5]]
    if left := len(set(schedule.seeds) - {game.seed for game in games}):
        notes.append(f"{left:,} of the seeds were not played.")
    findings = casebook.findings
    for entry in table.rules.accepted if not table.stop.is_set() else ():
        if not any(entry.covers(finding.id, finding.message) for finding in findings):
            notes.append(f'The accepted finding "{entry.id or entry.message}" did not show.')
    return Report(
        game=definition.id,
        name=definition.name,
        url=schedule.real_build.definition.url,
        version=table.cast.idle_player.version,
        score_label=definition.score.label,
        started_at=f"{started_at:%Y-%m-%dT%H:%M:%SZ}",
        seconds=round(time.monotonic() - casebook.began, 1),
        folder=str(folder),
        episodes=len(games),
        steps=sum(game.steps for game in games),
        game_ms=sum(game.game_ms for game in games),
        passed=not casebook.open and not campaign.unexplained,
        stopped=table.stop.is_set(),
        findings=casebook.open,
        accepted=[finding for finding in findings if finding.accepted is not None],
        oracles=campaign.gaps(),
        invariants=[invariant.name for invariant in table.rules.invariants],
        milestones=campaign.milestones.summary(),
        notes=notes,
        players=ledger.players(),
        games=games,
    )
