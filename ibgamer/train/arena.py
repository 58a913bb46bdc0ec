"""Plays profiles on seeds, and remembers each game: a seed gives the same one every time."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from ibgamer.games.profile import Plan, Profile, Scores
from ibgamer.play.engines import IDLE, RULES, Engine
from ibgamer.play.events import Listener, ignore
from ibgamer.play.measuring import scores_of
from ibgamer.play.player import Pacing, Player
from ibgamer.play.pool import Pool
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

_BEHAVIOUR = (
    "extractor",
    "teacher",
    "askWhen",
    "actions",
    "params",
    "tickMs",
    "decideOn",
    "maxHoldMs",
    "plan",
)


def behaviour(profile: Profile) -> str:
    """The same for two profiles that play alike."""
    written = profile.model_dump(mode="json")
    return json.dumps([written[key] for key in _BEHAVIOUR], sort_keys=True)


@dataclass(frozen=True)
class Played:
    result: Result
    lag_ms: int | None


@dataclass(frozen=True)
class Sheet:
    """One profile's games on a set of seeds."""

    games: list[Played]

    @property
    def results(self) -> list[Result]:
        return [game.result for game in self.games]

    @property
    def by_seed(self) -> dict[int, float]:
        """Each seed's mean over the lags. A seed that ended in an error has no score."""
        failed = {result.seed for result in self.results if result.error}
        scores: dict[int, list[float]] = {}
        for result in self.results:
            if result.seed not in failed:
                scores.setdefault(result.seed, []).append(result.score)
        return {seed: fmean(values) for seed, values in scores.items()}

    @property
    def mean(self) -> float:
        return fmean(self.by_seed.values() or [0])

    def scores(self) -> Scores:
        return scores_of(list(self.by_seed.values()), list(self.by_seed))

    @property
    def stripped(self) -> dict[str, int]:
        counts: Counter[str] = Counter()
        for result in self.results:
            counts.update({note.detail: note.count for note in result.noted("stripped")})
        return dict(counts.most_common(20))

    @property
    def failure(self) -> str | None:
        """What makes the profile unfit, whatever it scored."""
        for result in self.results:
            if notes := result.noted("scorer-error"):
                return f"its extractor changes how the score is measured: {notes[0].detail}"
            if result.error:
                return f"a game ended in an error: {result.error}"
            if notes := result.noted("teacher-error"):
                return f"its teacher failed: {notes[0].detail}"
        return None


@dataclass(frozen=True)
class Arena:
    setup: Setup
    pool: Pool
    seconds: float
    lags: tuple[int, ...] = ()
    """Each seed is played at each of these; with none, on the paused clock."""
    scorer: Profile | None = None
    listener: Listener = ignore
    headed: bool = False
    plan: Plan | None = None
    """What new versions are to play by under those lags."""
    _known: dict[tuple[object, ...], Result] = field(default_factory=dict, repr=False)

    @property
    def paused(self) -> "Arena":
        return replace(self, lags=())

    @property
    def forgetful(self) -> "Arena":
        return replace(self, _known={})

    def spec(self, profile: Profile, seed: int, lag_ms: int | None, engine: Engine = RULES) -> EpisodeSpec:
        pacing = Pacing() if lag_ms is None else Pacing.lagged(lag_ms, plan=profile.plan)
        # A version that a hosted engine played may have no rules as code; it is then a floor to beat.
        engine = IDLE if engine is RULES and not profile.teacher else engine
        player = Player(profile, "the profile", engine, self.seconds, pacing, scorer=self.scorer)
        return EpisodeSpec(self.setup, player, seed, headed=self.headed)

    def play(self, profile: Profile, seeds: Sequence[int], engine: Engine = RULES) -> Sheet:
        lags: Sequence[int | None] = self.lags or [None]
        who = (behaviour(profile), engine.name, self.seconds)
        games = [(seed, lag) for seed in seeds for lag in lags]
        if new := [game for game in games if (*who, *game) not in self._known]:
            results = self.pool.run([self.spec(profile, *game, engine) for game in new], self.listener)
            for game, result in zip(new, results, strict=True):
                self._known[*who, *game] = replace(result, inputs=[], observed=[], files={})
        return Sheet([Played(self._known[*who, seed, lag], lag) for seed, lag in games])
