"""Whether a candidate replaces the best version. The trainer and the tuner face the same rules."""

import math
from dataclasses import dataclass
from statistics import fmean

from ibgamer.games.profile import Profile
from ibgamer.intervals import mean_interval
from ibgamer.play.events import Status
from ibgamer.train.arena import Arena, Sheet
from ibgamer.train.seeds import Seeds

# Without it, a hair's difference on the hidden seeds vetoes a version that is far better.
TOLERANCE = 0.01
_HOPELESS_LOSS = 0.5


@dataclass(frozen=True)
class Verdict:
    kept: bool
    reason: str
    """The trainer reads it, so it holds no figure from the hidden seeds."""
    mean: float | None = None
    """On the training seeds, or on those of them that were played."""


def no_worse(score: float, bar: float) -> bool:
    return score >= bar - TOLERANCE * abs(bar)


def interval(scores: list[float]) -> tuple[float, float] | None:
    bounds = mean_interval(scores)
    return bounds and (round(bounds[0], 2), round(bounds[1], 2))


def paired(candidate: Sheet, best: Sheet) -> list[tuple[float, float]]:
    """Their scores on each seed that both finished."""
    bar = best.by_seed
    return [(score, bar[seed]) for seed, score in candidate.by_seed.items() if seed in bar]


def _means(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    return fmean(score for score, _ in pairs), fmean(bar for _, bar in pairs)


@dataclass(frozen=True)
class Judge:
    arena: Arena
    seeds: Seeds
    best: Profile

    def screen(self, candidate: Profile) -> Verdict | None:
        """Rejects, after a few games, a candidate that fails or is hopeless."""
        sheet, pairs = self._play(candidate, self.seeds.quick, "a first few seeds")
        if sheet.failure:
            return _rejected(sheet, sheet.failure)
        if not pairs or any(score > bar for score, bar in pairs):
            return None
        mean, bar = _means(pairs)
        if mean >= bar - _HOPELESS_LOSS * abs(bar):
            return None
        return _rejected(sheet, f"it scored {mean:.6g} against {bar:.6g} on the first {len(pairs)} seeds")

    def judge(self, candidate: Profile, mends_a_case: bool = False) -> Verdict:
        """`mends_a_case`: it passes a golden case that the best version fails."""
        sheet, pairs = self._play(candidate, self.seeds.train, "the training seeds")
        if sheet.failure:
            return _rejected(sheet, sheet.failure)
        mean, bar = _means(pairs) if pairs else (sheet.mean, -math.inf)
        # Matching a version that fails is already an improvement.
        mends = mean == bar and (mends_a_case or self.arena.play(self.best, self.seeds.train).failure)
        if mean <= bar and not mends:
            scores = ", ".join(f"{seed}: {score:.6g}" for seed, score in sheet.by_seed.items())
            return _rejected(sheet, f"its mean of {mean:.6g} does not beat {bar:.6g} (by seed, {scores})")
        hidden, pairs = self._play(candidate, self.seeds.hidden, "the hidden seeds")
        if hidden.failure or (pairs and not no_worse(*_means(pairs))):
            problem = "failed" if hidden.failure else "did worse"
            return _rejected(sheet, f"it won on the training seeds, but {problem} on unseen seeds")
        beaten = f"beats {bar:.6g}" if math.isfinite(bar) and not mends else "replaces a version that failed"
        return Verdict(
            True, f"its mean of {mean:.6g} {beaten}, and it is no worse on unseen seeds", sheet.mean
        )

    def _play(
        self, candidate: Profile, seeds: list[int], what: str
    ) -> tuple[Sheet, list[tuple[float, float]]]:
        self.arena.listener(Status(f"the candidate on {what}"))
        sheet = self.arena.play(candidate, seeds)
        return sheet, [] if sheet.failure else paired(sheet, self.arena.play(self.best, seeds))


def _rejected(sheet: Sheet, reason: str) -> Verdict:
    if sheet.stripped:
        reason += f"; the guard stripped advice from its state: {', '.join(sheet.stripped)}"
    return Verdict(False, reason, sheet.mean if sheet.by_seed else None)
