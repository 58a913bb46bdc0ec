"""The progress oracle: milestones that nobody reaches, and actions that never do anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ibgamer.browser.lanes import Lane
from ibgamer.play.replay_file import Input
from ibgamer.play.result import Result
from ibgamer.playtest.cases import Case, claim
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.report import Milestone
from ibgamer.playtest.rules import Goal
from ibgamer.playtest.table import Looking, Table
from ibgamer.playtest.testers import without_input

MIN_GAMES = 3
_WITNESSES = 4
_TRIALS = 3
_TRIAL_SHARE = 0.2
_MIN_USES = 20


@dataclass
class Milestones:
    table: Table
    games: int = 0
    """Those that the best player there is has finished."""
    _times: dict[str, list[int]] = field(default_factory=dict)
    _best: Played | None = None

    def absorb(self, played: Played) -> None:
        for name, game_ms in reached_in(played).items():
            self._times.setdefault(name, []).append(game_ms)
        if played.finished and played.bout.tester.role == self.table.best_role:
            self.games += 1
            if not self._best or played.result.score > self._best.result.score:
                self._best = played

    def summary(self) -> list[Milestone]:
        times = {goal.name: self._times.get(goal.name, []) for goal in self.table.rules.milestones}
        return [
            Milestone(name=name, games=len(ms), earliest_ms=min(ms, default=None))
            for name, ms in times.items()
        ]

    def unreached(self, goals: Sequence[Goal], episodes: int) -> Iterator[Case]:
        best, real = self._best, self.table.cast.real_player
        for goal in goals:
            if best and goal.name not in self._times:
                found = claim(
                    *("progress", "unreached", goal.name, f'Nobody reaches "{goal.name}"'),
                    rules={"milestones": [goal.to_json()]},
                    rival=real and real.engine.name,
                )
                detail = (
                    f"It never held in {episodes:,} games, of which this is the best: {goal.reached.strip()}"
                )
                yield Case(found, best, best.trail, detail, best.state, episodes)


def reached_in(played: Played) -> dict[str, int]:
    return {
        check.name: tally.at.game_ms
        for check, tally in played.tallies
        if isinstance(check, Goal) and tally.at
    }


class DeadActions:
    """An action is dead if taking away its input changes no frame and no score of the games that use it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        # A probe's controls are guesses, such as a grid of clicks.
        self._witnesses: dict[str, list[Played]] = {
            it.id: [] for it in table.cast.actions if not table.cast.blind
        }
        self._idle: dict[int, str] = {}

    @property
    def untried(self) -> list[str]:
        return list(self._witnesses)

    def absorb(self, games: Sequence[Played]) -> None:
        games = [played for played in games if played.finished]
        self._idle |= {it.bout.seed: it.result.digest for it in games if it.bout.tester.role == "idle"}
        for played in games:
            for id in played.result.totals.actions.keys() & self._witnesses.keys():
                digest = played.result.digest
                if played.bout.tester.role != "one-action":
                    ranked = sorted(
                        [*self._witnesses[id], played], key=lambda it: _weight(it, id), reverse=True
                    )
                    self._witnesses[id] = ranked[:_WITNESSES]
                elif self._idle.get(played.bout.seed, digest) != digest:
                    del self._witnesses[id]

    def judge(self, *, rare_too: bool) -> list[Case]:
        """At first only actions that real play uses: the others may yet find their moment."""
        ready = [
            id
            for id, games in self._witnesses.items()
            if games and (rare_too or games[0].bout.tester.role == "real")
        ]
        return list(filter(None, self._table.each(self._try, ready)))

    async def _try(self, lane: Lane, id: str) -> Case | None:
        table, witnesses = self._table, self._witnesses[id]
        evidence: list[tuple[Played, Played]] = []
        trials: list[Played | Bout] = [*witnesses, *self._trials(id, witnesses[0].bout)]
        for trial in trials:
            played = trial if isinstance(trial, Played) else await table.play(lane, trial, Looking())
            twin = await self._twin(lane, played, id)
            if table.over:
                return None
            if twin.result.digest != played.result.digest:
                del self._witnesses[id]
                return None
            evidence.append((played, twin))
        uses = sum(played.result.totals.actions.get(id, 0) for played, _ in evidence)
        if uses < _MIN_USES:
            return None
        del self._witnesses[id]
        # Random play may press it most but never where it should work: no fix would cure that replay.
        using = [pair for pair in evidence if id in pair[0].result.totals.actions]
        played, twin = max(using, key=lambda pair: _weight(pair[0], id))
        inputs = [Input.model_validate(item) for item in twin.result.inputs]
        found = claim("progress", "dead-action", id, f'The action "{id}" never does anything', twin=inputs)
        detail = (
            f"It was chosen {uses:,} times in {len(evidence)} games, which are the same without its input."
        )
        return Case(found, played, played.trail, detail, played.state, len(evidence))

    def _trials(self, id: str, like: Bout) -> Iterator[Bout]:
        """Random play, and real play that slips into this action wherever it gets to."""
        yield Bout(self._table.cast.explorer_of(like.seed), like.setup, like.seed)
        for real in self._table.cast.earnest(like.seed)[:1]:
            index = [action.id for action in real.player.profile.actions].index(id)
            tester = replace(real, player=replace(real.player, wander=_TRIAL_SHARE, wander_to=index))
            yield from (Bout(tester, like.setup, like.seed + offset) for offset in range(_TRIALS))

    async def _twin(self, lane: Lane, played: Played, id: str) -> Played:
        def has_parted(result: Result) -> bool:
            return result.marks != played.result.marks[: len(result.marks)]

        bout = replace(played.bout, tester=without_input(played.bout.tester, id))
        return await self._table.play(lane, bout, Looking(until=has_parted))


def _weight(played: Played, id: str) -> tuple[bool, bool, int]:
    role = played.bout.tester.role
    return role == "real", role != "explorer", played.result.totals.actions[id]
