"""Where teacher and student play: games of one version, with the states in which each was asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ibgamer.errors import EpisodeFailed
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.events import Event, Listener, Phase, Traced
from ibgamer.play.player import Pacing, Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec


@dataclass(frozen=True)
class Outing:
    seed: int
    lag_ms: tuple[int, int] | None = None
    wander: float = 0
    always_asked: bool = False
    """Without `askWhen`, which would hide the calm states."""


@dataclass(frozen=True)
class Trip:
    outing: Outing
    result: Result
    moves: dict[str, int | None]
    """Each state's JSON, in the order of first sight, with the engine's own move: None for a random one."""
    took_ms: list[float]


@dataclass(frozen=True)
class Ground:
    game: Game
    profile: Profile
    pool: LocalPool
    listener: Listener
    seconds: float
    lag_ms: tuple[int, int] | None
    _known: dict[tuple[object, ...], Trip] = field(default_factory=dict, repr=False)

    @property
    def actions(self) -> list[str]:
        return [action.id for action in self.profile.actions]

    def play_the_rules(self, outings: Sequence[Outing]) -> list[Trip]:
        """For their results alone. The teacher's check and the exam share games, which are played once."""
        who = (self.profile.teacher, self.seconds)
        if new := [outing for outing in outings if (*who, outing) not in self._known]:
            self._known.update({(*who, trip.outing): trip for trip in self.play(RULES, new, trace=False)})
        return [self._known[*who, outing] for outing in outings]

    def play(self, engine: Engine, outings: Sequence[Outing], *, trace: bool = True) -> list[Trip]:
        moves: list[dict[str, int | None]] = [{} for _ in outings]
        times: list[list[float]] = [[] for _ in outings]

        def listen(event: Event) -> None:
            if isinstance(event, Traced):
                known = moves[event.episode]
                for seen in (each for each in event.observations if each.action is not None):
                    times[event.episode].append(seen.took_ms)
                    if seen.state and known.get(seen.state) is None:
                        known[seen.state] = seen.action if seen.probabilities else None
                return
            if isinstance(event, Phase) and event.name == "opening":
                moves[event.episode].clear()
            self.listener(event)

        setup = Setup.of(self.game)
        specs = [
            EpisodeSpec(setup, self._player(engine, outing), outing.seed, trace=trace, trace_raw=False)
            for outing in outings
        ]
        results = self.pool.run(specs, listen)
        return [Trip(*each) for each in zip(outings, results, moves, times, strict=True)]

    def _player(self, engine: Engine, outing: Outing) -> Player:
        profile = self.profile.changed(ask_when=None) if outing.always_asked else self.profile
        pacing = Pacing.lagged(*outing.lag_ms) if outing.lag_ms else Pacing()
        source = f"v{profile.version} of {self.game.id}"
        return Player(profile, source, engine, self.seconds, pacing, wander=outing.wander)


def require_whole(trips: Sequence[Trip], who: str) -> None:
    for trip in trips:
        if trip.result.error:
            raise EpisodeFailed(f"Seed {trip.outing.seed} ended in an error for {who}. {trip.result.error}")
