"""The `tune` job: better values for a version's `params`, with no model."""

import time
from dataclasses import dataclass
from typing import Any

from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile, Results
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.play.measuring import timestamp
from ibgamer.play.pool import LocalPool
from ibgamer.train.acceptance import Verdict
from ibgamer.train.history import Attempt, History
from ibgamer.train.regression import Rehearser
from ibgamer.train.search import Found, search, tunable
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Contest, Standing, arena_for, locked, starting_version

DEFAULT_BUDGET_SECONDS = 300
# Judging the winner and reporting it take about as long as this many sets of seeds.
_CLOSING_SETS = 3


@dataclass(frozen=True)
class TuneReport:
    game: str
    start: Profile
    best: Profile
    before: float
    after: float
    found: Found
    attempt: Attempt
    results: Results | None

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "best": self.best.version,
            "before": round(self.before, 2),
            "after": round(self.after, 2),
            "kept": self.attempt.kept,
            "reason": self.attempt.reason,
            "trials": self.found.trials,
            "pruned": self.found.pruned,
            "params": {name: param.value for name, param in self.best.params.items()},
            "results": self.results and self.results.to_json(),
        }


def can_tune(game: Game, contest: Contest) -> bool:
    version = starting_version(game, contest)
    return version is not None and bool(game.profile(version).teacher and tunable(game.profile(version)))


def changed_values(before: Profile, after: Profile) -> str:
    moved = {name: param for name, param in after.params.items() if param != before.params[name]}
    return ", ".join(
        f"{name} {before.params[name].value:g} to {param.value:g}" for name, param in moved.items()
    )


def tune(
    game: Game,
    contest: Contest,
    pool: LocalPool,
    listener: Listener = ignore,
    *,
    budget_seconds: float = DEFAULT_BUDGET_SECONDS,
    max_trials: int | None = None,
) -> TuneReport:
    began = time.monotonic()
    version = starting_version(game, contest)
    if version is None or not can_tune(game, contest):
        raise BadInput(
            f"{game.id} has nothing to tune: that takes a profile with a teacher and `params`, such as "
            '"params": {"lead": {"value": 40, "min": 0, "max": 100}}, which scripts read as params.lead.'
        )
    with locked(game):
        start, rehearser = game.profile(version), Rehearser(game, pool.lanes)
        if problems := rehearser.problems(start):
            raise BadInput(f"{game.profile_path(version)}: {problems[0]}")
        standing = Standing(
            game, arena_for(game, contest, pool, listener), Seeds.of(game.definition, contest.seeds), start
        )
        listener(Status(f"measuring v{version}"))
        measuring = time.monotonic()
        before = standing.sheet
        if not before.by_seed:
            raise EpisodeFailed(f"v{version} cannot be tuned, because {before.failure}")
        now = time.monotonic()
        left = budget_seconds - (now - began)
        seconds = max(left / 2, left - _CLOSING_SETS * (now - measuring))
        found = search(
            standing.arena,
            start,
            standing.seeds.train,
            lambda p: not rehearser.problems(p),
            seconds,
            max_trials,
        )
        attempt = _conclude(standing, start, found, time.monotonic() - began)
        results = standing.report_fresh_seeds()
    return TuneReport(
        game.id, start, standing.best, before.mean, standing.sheet.mean, found, attempt, results
    )


def _conclude(standing: Standing, start: Profile, found: Found, seconds: float) -> Attempt:
    changes = changed_values(start, found.profile)
    if changes:
        verdict = standing.judge.judge(found.profile)
    else:
        verdict = Verdict(
            False, f"none of {found.trials} trials beat the present values", standing.sheet.mean
        )
    if verdict.kept:
        standing.keep(
            found.profile.changed(origin="tune", parent=start.version, note=f"Tuned {changes}.", results=None)
        )
    attempt = Attempt(
        at=timestamp(),
        by="tune",
        parent=start.version,
        kept=verdict.kept,
        version=standing.best.version if verdict.kept else None,
        reason=verdict.reason,
        mean=verdict.mean,
        analysis=changes and f"Tuned {changes}.",
        tune_seconds=round(seconds, 1),
    )
    History.add(standing.game, attempt, None, [])
    return attempt
