"""Searches a profile's `params` on the training seeds."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean, stdev

from ibgamer.games.profile import Param, Profile
from ibgamer.play.events import Status
from ibgamer.train.acceptance import paired
from ibgamer.train.arena import Arena, Sheet

_FIRST_STAGE = 2
_WHOLE_SPAN = 10
# So many trials that all play exactly as the starting values do show that there is nothing to find.
_FLAT_TRIALS = 25


@dataclass(frozen=True)
class Found:
    profile: Profile
    """The one that was given, unless a trial beat it."""
    trials: int = 0
    pruned: int = 0


def tunable(profile: Profile) -> dict[str, Param]:
    return {name: param for name, param in profile.params.items() if param.min < param.max}


def _is_whole(param: Param) -> bool:
    whole = all(float(number).is_integer() for number in (param.value, param.min, param.max))
    return whole and param.max - param.min >= _WHOLE_SPAN


def _with_values(profile: Profile, values: dict[str, float]) -> Profile:
    def rounded(param: Param, value: float) -> Param:
        digits = 3 - math.floor(math.log10(param.max - param.min))
        return param.changed(value=min(param.max, max(param.min, round(value, digits))))

    changed = {name: rounded(profile.params[name], value) for name, value in values.items()}
    return profile.changed(params=profile.params | changed)


def _is_behind(sheet: Sheet, leader: Sheet) -> bool:
    """By more than chance explains, on the seeds played so far."""
    gaps = [score - bar for score, bar in paired(sheet, leader)]
    return len(gaps) > 1 and fmean(gaps) + stdev(gaps) / math.sqrt(len(gaps)) / 2 < 0


def search(
    arena: Arena,
    profile: Profile,
    seeds: list[int],
    passes_tests: Callable[[Profile], bool],
    seconds: float,
    max_trials: int | None = None,
) -> Found:
    """Each trial plays twice as many seeds for as long as it keeps up with the leader."""
    import optuna  # Only here: it is slow to import.
    from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution

    deadline = time.monotonic() + seconds
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    params = tunable(profile)
    space: dict[str, BaseDistribution] = {
        name: IntDistribution(int(p.min), int(p.max)) if _is_whole(p) else FloatDistribution(p.min, p.max)
        for name, p in params.items()
    }
    study = optuna.create_study(
        direction="maximize", sampler=optuna.samplers.TPESampler(seed=1, n_startup_trials=5)
    )
    start = leader = arena.play(profile, seeds)
    values = {name: int(p.value) if _is_whole(p) else p.value for name, p in params.items()}
    study.add_trial(optuna.trial.create_trial(params=values, distributions=space, value=leader.mean))
    found, flat = Found(profile), 0
    ceiling = arena.setup.definition.score.max
    while time.monotonic() < deadline and found.trials != max_trials and flat < _FLAT_TRIALS:
        if ceiling is not None and leader.mean >= ceiling:
            break
        left = deadline - time.monotonic()
        arena.listener(Status(f"tuning, trial {found.trials + 1}, best {leader.mean:.6g}, {left:.0f} s left"))
        trial = study.ask(space)
        candidate = _with_values(profile, trial.params)
        sheet = _race(arena, candidate, seeds, leader, deadline)
        whole = len(sheet.by_seed) == len(seeds)
        found = replace(found, trials=found.trials + 1, pruned=found.pruned + (not whole))
        pairs = paired(sheet, leader)
        estimate = leader.mean + fmean([score - bar for score, bar in pairs] or [0])
        wins = whole and estimate > leader.mean
        if sheet.failure or (wins and not passes_tests(candidate)):
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            continue
        study.tell(trial, estimate)
        flat = flat + 1 if flat == found.trials - 1 and whole and sheet.by_seed == start.by_seed else 0
        if wins:
            found, leader = replace(found, profile=candidate), sheet
    return found


def _race(arena: Arena, candidate: Profile, seeds: list[int], leader: Sheet, deadline: float) -> Sheet:
    count = _FIRST_STAGE
    while True:
        sheet = arena.play(candidate, seeds[:count])
        if count >= len(seeds) or sheet.failure or _is_behind(sheet, leader) or time.monotonic() > deadline:
            return sheet
        count *= 2
