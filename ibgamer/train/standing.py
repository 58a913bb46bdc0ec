"""The best version of a game while it is trained or tuned, and the only code that replaces it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from filelock import FileLock, Timeout

from ibgamer.errors import CannotRun
from ibgamer.games.configs import find_config, warn_if_pinned
from ibgamer.games.game import Game
from ibgamer.games.profile import LiveScores, Plan, Profile, Results
from ibgamer.play.changes import fingerprint
from ibgamer.play.engines import RANDOM
from ibgamer.play.events import Listener, Notice, Status
from ibgamer.play.measuring import lag_points, timestamp
from ibgamer.play.pool import Pool
from ibgamer.play.setup import Setup
from ibgamer.train.acceptance import Judge, interval, no_worse
from ibgamer.train.arena import Arena, Sheet
from ibgamer.train.history import History
from ibgamer.train.seeds import Seeds


@dataclass(frozen=True)
class Contest:
    """How versions are compared."""

    seeds: Sequence[int] = ()
    seconds: float | None = None
    lag_ms: tuple[int, int] | None = None
    """For real time: the range of lags to simulate."""
    start_from: int | None = None
    headed: bool = False
    plan: Plan | None = None
    """For an engine slower than the game. It needs `lag_ms`."""


@contextlib.contextmanager
def locked(game: Game) -> Iterator[None]:
    """The system releases the lock when its holder dies, however that happens."""
    try:
        game.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(game.folder / ".training.lock").acquire(blocking=False)
    except Timeout:
        raise CannotRun(
            f"{game.id} is already being trained or tuned. Wait for that to end, or stop it."
        ) from None
    except OSError as error:
        raise CannotRun(f"Cannot write to {game.folder}: {error.strerror}.") from None
    with lock:
        yield


def arena_for(game: Game, contest: Contest, pool: Pool, listener: Listener) -> Arena:
    budgets = game.definition.budgets
    usual = max(History.of(game).seconds or 0, budgets.train_seconds or budgets.game_seconds)
    lags = tuple(lag_points(*contest.lag_ms)) if contest.lag_ms else ()
    seconds = contest.seconds or usual
    return Arena(Setup.of(game), pool, seconds, lags, None, listener, contest.headed, contest.plan)


def starting_version(game: Game, contest: Contest) -> int | None:
    return contest.start_from or _current_version(game, live=bool(contest.lag_ms))


def _current_version(game: Game, *, live: bool) -> int | None:
    config = find_config(game, "rules", live=True) if live else None
    return (config and config.version) or game.active_version()


class Standing:
    def __init__(self, game: Game, arena: Arena, seeds: Seeds, best: Profile) -> None:
        self.game = game
        self.arena = replace(arena, scorer=best)
        self.seeds = seeds
        self.best = best
        active = game.active_version()
        self._active = game.profile(active) if active else None
        # Fixed for the run, so that a series of small losses cannot add up.
        self._paused_bar = self._active
        # What plays today, while a run that began from an older version has yet to beat it.
        current = _current_version(game, live=bool(arena.lags))
        self._rival = game.profile(current) if current and current != best.version else None

    @property
    def judge(self) -> Judge:
        return Judge(self.arena, self.seeds, self.best)

    @property
    def sheet(self) -> Sheet:
        return self.arena.play(self.best, self.seeds.train)

    @property
    def random(self) -> Sheet:
        return self.arena.paused.play(self.best, self.seeds.quick, RANDOM)

    @property
    def at_ceiling(self) -> bool:
        return self.game.definition.score.max is not None and self._ends == {"won"} and not self.sheet.failure

    @property
    def _ends(self) -> set[str]:
        return {result.ended for result in self.sheet.results}

    def lengthen(self, cap: float) -> None:
        """A version that never loses shows nothing to fix, until the games are long enough to lose."""
        began = self.arena.seconds
        while self.arena.seconds < cap and self._ends - {"won"} == {"time-up"}:
            if not any(result.ended == "game-over" for result in self.random.results):
                break
            seconds = min(cap, 2 * self.arena.seconds)
            self.arena.listener(
                Notice(f"v{self.best.version} never loses in {self.arena.seconds:g} s; now {seconds:g} s.")
            )
            self.arena = replace(self.arena, seconds=seconds)
        if self.arena.seconds != began:
            History.update(self.game, seconds=self.arena.seconds)

    def keep(self, candidate: Profile) -> Profile:
        """Saves it as the next version, which plays unless it is better only live or loses to the rival."""
        if self._rival and Judge(self.arena, self.seeds, self._rival).judge(candidate).kept:
            self._rival = None
        live_only = bool(self.arena.lags) and not self._matches(candidate, self._paused_bar)
        activates = not live_only and not self._rival
        if self._active and not live_only and not activates:
            self.game.activate(self._active.version)  # Or the highest version would take its place.
        candidate = candidate.changed(live_only=live_only or None)
        measured = candidate.changed(results=self._results(candidate), created_at=timestamp())
        self.best = self.game.add_version(measured)
        if not self._rival:
            warn_if_pinned(self.game, self.best.version, live=bool(self.arena.lags))
        if activates:
            self._active = self.best
            if self.game.active_version() != self.best.version:
                self.game.activate(self.best.version)
        return self.best

    def report_fresh_seeds(self) -> Results | None:
        """Measures the best version on all three sets, and saves that unless a game failed."""
        self.arena.listener(Status(f"v{self.best.version} on seeds that never select"))
        results, fresh = self._results(self.best), self.arena.play(self.best, self.seeds.fresh)
        if results is None or not self.best.teacher or not self._are_whole(fresh):
            return None
        bounds = interval(list(fresh.by_seed.values()))
        details = {"interval": bounds and list(bounds), "gameSeconds": self.arena.seconds}
        lags = {"lagPoints": list(self.arena.lags)} if self.arena.lags else {}
        results = results.changed(fresh=fresh.scores().to_json() | details | lags)
        # Results for games of another length stay: the version's place in live play may rest on them.
        before = self.best.results
        stays = before and before.realtime and before.game_seconds != self.arena.seconds
        self.game.save_results(
            self.best.version, before.changed(fresh=results.fresh) if before and stays else results
        )
        return results

    def _are_whole(self, *sheets: Sheet) -> bool:
        failed = [result for sheet in sheets for result in sheet.results if result.error]
        for result in failed[:1]:
            self.arena.listener(Notice(f"No results are saved, as seed {result.seed} failed. {result.error}"))
        return not failed

    def _matches(self, candidate: Profile, other: Profile | None) -> bool:
        if other is None or not other.teacher:
            return True
        sheet, bar = (self.arena.paused.play(profile, self.seeds.train) for profile in (candidate, other))
        return not sheet.failure and no_worse(sheet.mean, bar.mean)

    def _results(self, profile: Profile) -> Results | None:
        arenas = [self.arena.paused, *([self.arena] if self.arena.lags else [])]
        sheets = [
            arena.play(profile, seeds) for arena in arenas for seeds in (self.seeds.train, self.seeds.hidden)
        ]
        if not self._are_whole(*sheets):
            return None
        before = profile.results
        realtime = before.realtime if before and before.game_seconds == self.arena.seconds else None
        if (lags := list(self.arena.lags)) and not self._rival:
            lagged = sheets[2].scores().to_json()
            if profile.live_only and self._paused_bar:
                lagged["pausedMean"] = self.arena.paused.play(self._paused_bar, self.seeds.train).mean
            realtime = LiveScores(**lagged, lag_ms=min(lags), lag_points=lags, test=sheets[3].scores())
        return Results(
            **((before and before.model_extra) or {}),
            **sheets[0].scores().to_json(),
            game_seconds=self.arena.seconds,
            measured_at=timestamp(),
            test=sheets[1].scores(),
            random=None if any(result.error for result in self.random.results) else self.random.scores(),
            realtime=realtime,
            page=fingerprint(sheets[0].results[0]),
        )
