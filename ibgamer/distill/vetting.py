"""The check of a teacher before anything learns from it."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean

from ibgamer.distill.exam import exam_seeds
from ibgamer.distill.ground import Ground, Outing, require_whole
from ibgamer.distill.teachers import logged_rows, spread
from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.game import DEFAULT_TRAIN_SEEDS
from ibgamer.games.profile import Results
from ibgamer.play.labelling import label
from ibgamer.play.pool import Unplayable

MIN_AGREEMENT = 0.95
MIN_SCORE_SHARE = 0.9

_MIN_LOGGED = 20
_MAX_LOGGED = 20_000
_GAMES = 4
_SHOWN = 3


def faults(ground: Ground) -> list[str]:
    """Of the rules of `ground.profile`: against the logged decisions, and against its recorded scores."""
    return _disagreements(ground) or _shortfalls(ground, ground.profile.results)


def faults_or_failure(ground: Ground) -> list[str]:
    """For rules that may not even compile."""
    try:
        return faults(ground)
    except (BadInput, EpisodeFailed, Unplayable) as error:
        return [str(error)]


def _disagreements(ground: Ground) -> list[str]:
    logged = {row.state: row for row in logged_rows(ground.game, ground.profile)}
    states, actions = spread(list(logged), _MAX_LOGGED), ground.actions
    agrees: dict[int, list[bool]] = defaultdict(list)
    examples = []
    for state, target in zip(states, label(ground.pool.lanes, ground.profile, states), strict=True):
        if isinstance(target, str):
            return [f"They throw on a logged state: {target}. The state: {state[:300]}"]
        row = logged[state]
        agrees[row.choice].append(replace(row, target=target).allows(row.choice))
        if not agrees[row.choice][-1]:
            chosen = actions[target.index(max(target))]
            examples.append(
                f"They choose {chosen} where the engine chose {actions[row.choice]}: {state[:300]}"
            )
    if len(states) < _MIN_LOGGED or (balanced := fmean(map(fmean, agrees.values()))) >= MIN_AGREEMENT:
        return []
    return [
        f"They agree with {balanced:.0%} of the logged decisions, each action counting the same; "
        f"{MIN_AGREEMENT:.0%} is needed.",
        *spread(examples, _SHOWN),
    ]


def _shortfalls(ground: Ground, results: Results | None) -> list[str]:
    seeds, recorded = exam_seeds(ground.game, _GAMES), []
    if results:
        sets = [(results.test, seeds), (results, ground.game.definition.train_seeds or DEFAULT_TRAIN_SEEDS)]
        known = next(zip(it.seeds or usual, it.scores, strict=False) for it, usual in sets if it)
        ground, recorded = replace(ground, seconds=results.game_seconds), list(known)[:_GAMES]
    trips = ground.play_the_rules([Outing(seed) for seed in [seed for seed, _ in recorded] or seeds])
    for trip in trips:
        for note in trip.result.noted("teacher-error"):
            return [f"They throw on seed {trip.outing.seed}: {note.detail}"]
    require_whole(trips, "the rules")
    if not recorded:
        return []
    mean, expected = fmean(trip.result.score for trip in trips), fmean(score for _, score in recorded)
    if mean >= expected - (1 - MIN_SCORE_SHARE) * abs(expected):
        return []
    return [f"They score {mean:.6g}, where the version's results say {expected:.6g} on the same seeds."]
