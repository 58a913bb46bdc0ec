"""The `play` job: episodes of one game with one engine, each saved as a replay."""

import os
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from ibgamer import settings
from ibgamer.browser.find import wants_window
from ibgamer.errors import CannotRun, warn
from ibgamer.files import require_folder, write_json
from ibgamer.games.configs import find_config, live_floor_ms
from ibgamer.games.game import Game
from ibgamer.games.profile import Plan, Profile
from ibgamer.games.record import plain_number
from ibgamer.play.changes import page_mismatch
from ibgamer.play.engines import RULES, Engine, EngineDown
from ibgamer.play.events import Event, Finished, Listener, Status, ignore
from ibgamer.play.player import Pacing, Player
from ibgamer.play.pool import Pool, Stopped
from ibgamer.play.remote import Remote
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again, replay_of
from ibgamer.play.result import Result, mean_score
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

_RANDOM_SEEDS = range(1, 1_000_000)


@dataclass(frozen=True)
class PlayOptions:
    engine: Engine = RULES
    version: int | None = None
    seeds: Sequence[int] = ()
    """By default, as many random ones as the game's budget has episodes."""
    seconds: float | None = None
    tick_ms: int | None = None
    lag_ms: tuple[int, int] | None = None
    realtime: bool = False
    plan: Plan | Literal["off"] | None = None
    """By default, the version's own, in real time."""
    plan_every_ms: int | None = None
    watch: bool = False
    draw: bool = False
    fast: bool = False
    """On the game's build without rendering."""
    headed: bool = False
    trace: bool = False
    record: Path | None = None
    """A folder for videos. They are filmed from the replays, so filming never slows a live game."""
    remote: Remote | None = None
    """Plays at the game's own speed with no window, and traces each decision without its raw frame."""


@dataclass
class PlayReport:
    game: Game
    player: Player
    results: list[Result] = field(default_factory=list)
    replays: list[Path | None] = field(default_factory=list)
    videos: list[Path | None] = field(default_factory=list)
    stopped: bool = False
    page_changed: str | None = None

    @property
    def mean(self) -> float | None:
        return mean_score(self.results)

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.id,
            "version": self.player.version,
            "engine": self.player.engine.name,
            "clock": self.player.pacing.clock,
            "lagMs": list(self.player.pacing.lag_ms),
            "tickMs": self.player.tick_ms,
            "plan": plan.to_json() if (plan := self.player.pacing.plan) else None,
            "mean": plain_number(self.mean),
            "pageChanged": self.page_changed,
            "episodes": [
                result.to_json() | {"replay": replay and str(replay), "video": video and str(video)}
                for result, replay, video in zip(self.results, self.replays, self.videos, strict=True)
            ],
        }


def random_seeds(count: int) -> list[int]:
    return random.SystemRandom().sample(_RANDOM_SEEDS, count)


def run_folder(game: Game) -> Path:
    """A new place for one command's files."""
    return settings.runs_folder() / game.id / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


def choose_player(game: Game, options: PlayOptions) -> Player:
    engine, live = options.engine, options.realtime
    config = find_config(game, engine.name, live)
    version = options.version or (config and config.version) or game.active_version()
    profile = game.profile(version) if version else None
    plan = _plan(options, profile)
    if live:
        floor = live_floor_ms(config, profile) if profile else 0
        pacing = Pacing("live", options.lag_ms or (floor, floor))
        if engine is RULES and profile and not (config or profile.lag_aware or plan):
            warn(f"v{version} of {game.id} is not lag-aware, so it may play worse in real time.")
    else:
        pacing = Pacing("simulated" if options.lag_ms else "paused", options.lag_ms or (0, 0))
    pacing = replace(pacing, tick_ms=options.tick_ms, plan=plan, plan_every_ms=options.plan_every_ms)
    return Player.of(game, engine, version, options.seconds, pacing)


def play(game: Game, options: PlayOptions, pool: Pool, listener: Listener = ignore) -> PlayReport:
    """Ctrl-C gives a report too, in which the games that were under way have ended as `stopped`."""
    setup, player = Setup.of_build(game, fast=options.fast), choose_player(game, options)
    seeds = options.seeds or random_seeds(game.definition.budgets.episodes)
    specs = [_spec(setup, player, seed, options) for seed in seeds]
    folder = run_folder(game)
    for needed in (options.record, folder) if options.record else ():
        require_folder(needed)
    saved: dict[int, Path | None] = {}
    failures: list[CannotRun] = []

    def save(result: Result) -> Path | None:
        if result.observed and id(result) not in saved:
            repeat = f"-{len(saved) + 1}" if os.path.lexists(folder / f"seed-{result.seed}.json") else ""
            saved[id(result)] = path = folder / f"seed-{result.seed}{repeat}.json"
            try:
                write_json(path, replay_of(game, setup, player, result).to_json(), compact=True)
            except CannotRun as error:
                saved[id(result)] = None
                failures.append(error)
        return saved.get(id(result))

    def hear(event: Event) -> None:
        if isinstance(event, Finished):
            save(event.result)
        listener(event)

    report = PlayReport(game, player)
    try:
        report.results = pool.run(specs, hear, at_once=1 if specs[0].watch or options.realtime else None)
    except Stopped as stopped:
        report.results, report.stopped = stopped.results, True
    except EngineDown as error:
        if any(saved.values()):
            raise EngineDown(f"{error} The replays of the games that had ended are in {folder}.") from None
        raise
    report.replays = [save(result) for result in report.results]
    if failures:
        warn(f"Not every replay was saved. {failures[0]} IBGAMER_RUNS_DIR names another folder for them.")
    report.page_changed = page_mismatch(player, report.results, game.reference)
    videos = None if report.stopped else options.record
    report.videos = [videos and path and _film(game, path, videos, pool, listener) for path in report.replays]
    return report


def _plan(options: PlayOptions, profile: Profile | None) -> Plan | None:
    if options.plan:
        return None if options.plan == "off" else options.plan
    blind = options.engine.built_in in ("random", "idle")
    return profile.plan if profile and (options.realtime or options.lag_ms) and not blind else None


def _spec(setup: Setup, player: Player, seed: int, options: PlayOptions) -> EpisodeSpec:
    spec = EpisodeSpec(setup, player, seed, draw=options.draw, headed=options.headed, trace=options.trace)
    if options.remote:
        return replace(spec, watch=True, trace=True, trace_raw=False, remote=options.remote)
    if not options.watch:
        return spec
    # A flag holds the state.
    return replace(
        spec, watch=True, headed=options.headed or wants_window(), trace=True, trace_raw=options.trace
    )


def _film(game: Game, replay: Path, folder: Path, pool: Pool, listener: Listener) -> Path:
    video = folder.absolute() / f"{game.id}-{replay.parent.name}-{replay.stem}.webm"
    listener(Status("filming"))
    report = play_again(Replay.load(replay), game, ReplayOptions(video=video), pool, listener)
    if not report.reproduced:
        warn(f"{video} does not show the game that was played. {report.difference}")
    return video
