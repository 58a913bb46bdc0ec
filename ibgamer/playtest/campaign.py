"""A playtest's rounds: play a few games, hear the oracles, and follow up what they find."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ibgamer.browser.lanes import Lane
from ibgamer.play.events import Listener, Status
from ibgamer.play.pool import Unplayable
from ibgamer.playtest import dead_ends
from ibgamer.playtest.casebook import Casebook
from ibgamer.playtest.cases import Case
from ibgamer.playtest.events import Tested
from ibgamer.playtest.faults import faults_of
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.ledger import Ledger
from ibgamer.playtest.progress import MIN_GAMES, DeadActions, Milestones
from ibgamer.playtest.rulebook import Rulebook
from ibgamer.playtest.schedule import Schedule
from ibgamer.playtest.table import Looking, Table

_PLAY_SHARE = 0.85
_RARE_ACTIONS_FROM = 0.4


@dataclass
class Campaign:
    table: Table
    schedule: Schedule
    rulebook: Rulebook
    ledger: Ledger
    casebook: Casebook
    listener: Listener
    budget_seconds: float | None
    first: bool
    unexplained: list[str] = field(default_factory=list)
    """The errors that ended games, other than hangs and crashes."""

    def __post_init__(self) -> None:
        self.milestones = Milestones(self.table)
        self._dead_actions = DeadActions(self.table)
        self._games = self._steps = self._examined = 0
        self._suspects = dead_ends.Suspects(self.table)
        self._unexamined: Sequence[Played] = ()
        self._concluded = False

    def run(self) -> None:
        table, began, budget = self.table, self.casebook.began, self.budget_seconds
        if budget:
            table.deadline = began + _PLAY_SHARE * budget
        while not table.over and not self._has_enough and (bouts := self.schedule.next_round()):
            self.listener(Status("playing"))
            self._round(bouts)
        if budget:
            table.deadline = began + budget
        if not table.stop.is_set() and not self._has_enough:
            self._conclude()

    @property
    def _has_enough(self) -> bool:
        return self.first and bool(self.casebook.open)

    @property
    def _is_late(self) -> bool:
        """Trying an action takes many games, which the last part of a budget has no room for."""
        budget = self.budget_seconds
        return bool(budget and time.monotonic() - self.casebook.began > _RARE_ACTIONS_FROM * budget)

    def _round(self, bouts: Sequence[Bout]) -> None:
        is_first = not self.ledger.games
        done: dict[int, Played] = {}
        try:
            self.table.each(
                lambda lane, index: self._play(lane, bouts[index], index, done), range(len(bouts))
            )
        except KeyboardInterrupt:  # The games that had ended are kept, with what they show.
            self.table.stop.set()
        games = [it for _, it in sorted(done.items()) if it.result.observed or it.result.error]
        cases: list[Case] = []
        for played in games:
            cases += faults_of(played)
            self._enter(played)
            if played.result.error and not played.result.death:
                self.unexplained.append(played.result.error)
        if is_first and games and not cases and all(played.result.error for played in games):
            raise Unplayable(games[0].result.error)
        paired = [played for played in games if played.bout.setup == self.schedule.setup]
        self._dead_actions.absorb(paired)
        for oracle in (
            lambda: cases,
            lambda: self.schedule.balance.judge(paired),
            lambda: self._dead_ends(self._suspects.among(games)),
            lambda: self._dead_actions.judge(rare_too=self._is_late),
        ):
            self.casebook.file(oracle(), only_one=self.first)
            if self._has_enough or self.table.stop.is_set():
                break
        self._tell()

    async def _play(self, lane: Lane, bout: Bout, index: int, done: dict[int, Played]) -> None:
        looking = Looking(self.table.checks_for(bout.tester), record=True)
        played = done[index] = await self.table.play(lane, bout, looking)
        self._games += bool(played.result.observed)
        self._steps += sum(count for _, count in played.result.observed)
        lane.post(self._tell)

    def _enter(self, played: Played) -> None:
        replay = self.ledger.enter(played)
        self.rulebook.tally(played)
        self.milestones.absorb(played)
        if replay:
            self.schedule.archive.absorb(played, replay)

    def _dead_ends(self, suspects: Sequence[Played]) -> Iterator[Case]:
        table = self.table
        if suspects and not table.over:
            yield from filter(
                None, table.each(lambda lane, it: dead_ends.investigate(table, lane, it), suspects)
            )
            self._examined += not table.over
        self._unexamined = suspects if table.over else ()

    def _conclude(self) -> None:
        self.listener(Status("concluding"))
        goals = [goal for goal in self.table.rules.milestones if self.rulebook.works(goal)]
        if self._can_miss_milestones:
            self.casebook.file(self.milestones.unreached(goals, len(self.ledger.games)), only_one=self.first)
        if not self._has_enough:
            self.casebook.file(self._dead_ends(self._unexamined), only_one=self.first)
        if not self._has_enough:
            self.casebook.file(self._dead_actions.judge(rare_too=True), only_one=self.first)
        self._concluded = True

    @property
    def _can_miss_milestones(self) -> bool:
        return self.milestones.games >= min(MIN_GAMES, len(set(self.schedule.seeds)) or MIN_GAMES)

    def gaps(self) -> dict[str, str | None]:
        """Why each oracle could not judge all that it should, or None."""
        table, untried = self.table, self._dead_actions.untried
        gaps: dict[str, str | None] = dict.fromkeys(
            ("errors", "dead-ends", "balance", "progress", "invariant")
        )
        if not self._examined:
            gaps["dead-ends"] = "no game was examined: none lasted long enough, or time ran out first"
        if not table.cast.real_player:
            gaps["balance"] = "there is no real play to compare with, so it looks only for quick wins"
        elif not self.schedule.balance.has_compared:
            gaps["balance"] = "no seed was finished by both real play and a lazy player"
        if table.rules.milestones and not (self._concluded and self._can_miss_milestones):
            gaps["progress"] = "too few games were finished to call a milestone unreached"
        elif untried:
            gaps["progress"] = (
                f"there was too little play to tell whether these do anything: {', '.join(untried)}"
            )
        elif table.cast.blind and not table.rules.milestones:
            gaps["progress"] = "there are no milestones, and no profile whose actions could be tried"
        if not table.rules.invariants:
            gaps["invariant"] = "playtest.yaml declares none"
        return {oracle: None if self.casebook.has(oracle) else gap for oracle, gap in gaps.items()}

    def _tell(self) -> None:
        seconds, seeds = time.monotonic() - self.casebook.began, self.schedule.seeds
        shares = [seconds / self.budget_seconds if self.budget_seconds else 0]
        shares += [len({game.seed for game in self.ledger.games}) / len(seeds)] if seeds else []
        self.listener(Tested(self._games, self._steps, len(self.casebook.open), seconds, min(1, max(shares))))
