"""The `check` job: is a seed the same game each time, drawn or not, and is another seed another game?

A game that has a fast build is also compared with that.
"""

from dataclasses import dataclass, replace
from typing import Any

from ibgamer.games.game import Game
from ibgamer.play.batch import Observation
from ibgamer.play.differences import Difference, first_difference, likely_cause
from ibgamer.play.engines import IDLE, RANDOM, RULES
from ibgamer.play.events import Event, Listener, Phase, Traced, ignore
from ibgamer.play.player import Player
from ibgamer.play.pool import Pool, Unplayable
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

_DRAWING = ("skipped drawing", 'The game depends on what it draws. Set "skipDrawing": false in game.json.')
_FAST_BUILD = (
    "the fast build, which parts from the real one",
    "See where the game sets this field. Often the rendering draws random numbers or changes the state, or "
    "one of the builds is stale.",
)


@dataclass(frozen=True)
class CheckOptions:
    seed: int = 101
    seconds: float = 20
    version: int | None = None
    plays: int = 2
    """How many to compare, besides the one that is drawn."""
    parallel: bool = False
    headed: bool = False
    builds: bool = False
    """Whether to compare the fast build too, if there is one."""


@dataclass(frozen=True)
class FastPlay:
    result: Result
    compared_raw: bool
    """Builds that are read in different ways share only their states, scores and actions."""
    difference: Difference | None
    """Its values are the real build's, then the fast one's."""

    def to_json(self) -> dict[str, Any]:
        return {
            "same": not (self.difference or self.result.error),
            "comparedRaw": self.compared_raw,
            "steps": self.result.totals.steps,
            "error": self.result.error,
        }


@dataclass(frozen=True)
class CheckReport:
    game: str
    player: Player
    results: list[Result]
    """The last is the drawn one."""
    difference: Difference | None
    seed_ignored: bool
    fast: FastPlay | None = None
    """Only once the real build is known to repeat."""

    @property
    def error(self) -> str | None:
        if self.fast and self.fast.result.error:
            return f"The fast build failed. {self.fast.result.error}"
        return next((result.error for result in self.results if result.error), None)

    @property
    def same(self) -> bool:
        return self.difference is None and self.error is None

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "version": self.player.version,
            "engine": self.player.engine.name,
            "seed": self.results[0].seed,
            "same": self.same,
            "difference": self.difference and self.difference.to_json(),
            "seedIgnored": self.seed_ignored,
            "error": self.error,
            "steps": self.results[0].totals.steps,
            "digests": [result.digest for result in self.results],
            "fast": self.fast and self.fast.to_json(),
        }


def check(game: Game, options: CheckOptions, pool: Pool, listener: Listener = ignore) -> CheckReport:
    player = _player(game, options)
    spec = EpisodeSpec(Setup.of(game), player, options.seed, headed=options.headed, trace=True)
    other_seed = replace(spec, page_seed=options.seed + 1, trace=False)
    specs = [*[spec] * options.plays, replace(spec, draw=True), other_seed]
    fast_setup = Setup.of_build(game, fast=True) if options.builds and game.definition.fast else None
    (*results, reseeded), traces = _traced(specs, pool, listener, None if options.parallel else 1)
    difference = None
    for index in range(1, len(results)):
        # A play that failed is cut short by its error, which is reported as such.
        failed = results[0].error or results[index].error
        steps = min(len(traces[0]), len(traces[index])) if failed else None
        if difference := first_difference(traces[0][:steps], traces[index][:steps]):
            cause, fix = likely_cause(game.definition, results[0], results[index])
            if index == options.plays and _only_when_drawn(specs[index], results[index], pool, listener):
                cause, fix = _DRAWING
            difference = replace(difference, cause=cause, fix=fix)
            break
    seed_ignored = not results[0].error and reseeded.digest == results[0].digest
    report = CheckReport(game.id, player, results, difference, seed_ignored)
    if not (fast_setup and report.same):
        return report
    fast = _play_fast(spec, fast_setup, traces[0], pool, listener)
    return replace(report, fast=fast, difference=fast.difference)


def _traced(
    specs: list[EpisodeSpec], pool: Pool, listener: Listener, at_once: int | None = None
) -> tuple[list[Result], list[list[Observation]]]:
    traces: list[list[Observation]] = [[] for _ in specs]

    def hear(event: Event) -> None:
        if isinstance(event, Traced):
            traces[event.episode] += event.observations
        elif isinstance(event, Phase):
            traces[event.episode].clear()
        listener(event)

    return pool.run(specs, hear, at_once), traces


def _play_fast(
    spec: EpisodeSpec, setup: Setup, real: list[Observation], pool: Pool, listener: Listener
) -> FastPlay:
    same_reading = setup.definition.perception == spec.setup.definition.perception
    try:
        [result], [fast] = _traced([replace(spec, setup=setup, trace_raw=same_reading)], pool, listener)
    except Unplayable as error:
        raise Unplayable(f"The fast build cannot be played. {error}") from None
    if not same_reading:
        real = [seen.model_copy(update={"raw": "null"}) for seen in real]
    difference = first_difference(real[: len(fast) if result.error else None], fast)
    cause, fix = _FAST_BUILD
    return FastPlay(result, same_reading, difference and replace(difference, cause=cause, fix=fix))


def _only_when_drawn(spec: EpisodeSpec, drawn: Result, pool: Pool, listener: Listener) -> bool:
    """A game that differs only now and then can do so on the drawn play by chance."""
    return pool.run([replace(spec, trace=False)], listener)[0].digest == drawn.digest


def _player(game: Game, options: CheckOptions) -> Player:
    version = options.version or game.active_version()
    if version is None:
        engine = RANDOM if game.definition.controls else IDLE
    else:
        engine = RULES if game.profile(version).teacher else RANDOM
    return Player.of(game, engine, version, options.seconds)
