"""Who plays which seed in each round of a playtest."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, cycle, islice

from ibgamer.play.setup import Setup
from ibgamer.playtest.balance import MAX_PAIRS, Balance
from ibgamer.playtest.exploring import Archive
from ibgamer.playtest.inspection import Bout
from ibgamer.playtest.testers import Cast, Tester

_SEEDS_A_ROUND = 4
_GROWS_EVERY = 40
_MAX_GROWTH = 4
_LAZY_A_SEED = 3
_BLIND_EXPLORERS = 3
_STALE_AFTER = 40


@dataclass
class Schedule:
    cast: Cast
    setup: Setup
    """The fast build, if there is one."""
    real_build: Setup
    balance: Balance
    archive: Archive
    seeds: Sequence[int]
    """If there are none, it goes on from seed 1 without end."""
    players: Collection[str]
    """Roles and names; if there are none, everybody."""
    jobs: int
    explores_on: bool
    """Once the seeds are played, the explorer goes on while it finds anything new."""
    dealt: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._lazy = [tester for tester in self.cast.lazy() if self.includes(tester)]
        self._turns = cycle(self._lazy)
        self._coming: Iterator[int] = iter(dict.fromkeys(self.seeds)) if self.seeds else count(1)
        self._asked: set[tuple[str, int]] = set()

    def includes(self, tester: Tester) -> bool:
        return not self.players or tester.role in self.players or tester.name in self.players

    def next_round(self) -> list[Bout]:
        """Nothing, when all is played. The longest games come first, so that no browser ends it alone."""
        # Browsers wait for each other as a round ends, so a long playtest has longer rounds.
        size = max(self.jobs, _SEEDS_A_ROUND * min(_MAX_GROWTH, 1 + len(self.dealt) // _GROWS_EVERY))
        # The first is small, so that a slow game has had every player before its time is up.
        seeds = list(islice(self._coming, size if self.dealt else size // 2))
        self.dealt += seeds
        bouts = [
            Bout(it, self.setup, seed)
            for seed in seeds
            for it in self.cast.earnest(seed)
            if self.includes(it)
        ]
        bouts.sort(key=lambda bout: bout.tester.role != "real")
        self._asked |= {("", seed) for seed in seeds}
        if not self.players or "explorer" in self.players:
            bouts += self._outings(seeds, size)
        return bouts + self._lazy_bouts(seeds, size * (_LAZY_A_SEED if self.cast.real_player else 1))

    def _outings(self, seeds: list[int], size: int) -> list[Bout]:
        if not seeds and self.explores_on and self.archive.stale < _STALE_AFTER:
            seeds = self.archive.dice.choices(self.dealt, k=size)
        each = 1 if self.cast.real_player else _BLIND_EXPLORERS
        bouts = [self.archive.outing(self.setup, seed) for seed in seeds for _ in range(each)]
        if bouts and self.setup.fast:
            # Only the real build can throw while it draws.
            again = self.archive.outing(self.setup, seeds[0])
            bouts.insert(0, Bout(again.tester, self.real_build, again.seed, again.lead, again.seconds))
        return bouts

    def _lazy_bouts(self, seeds: list[int], limit: int) -> list[Bout]:
        """Each has a few seeds, and more for as long as it might beat real play; and one has its turn."""
        wishes = [self._wishes(tester) for tester in self._lazy]
        ordered = sorted((wish for some in wishes for wish in some), key=lambda wish: wish[0])
        bouts = [bout for _, bout in ordered[:limit]]
        if not bouts and seeds and self._lazy:
            bouts = [Bout(next(self._turns), self.setup, seeds[0])]
        self._asked |= {(bout.tester.name, bout.seed) for bout in bouts}
        unpaired = dict.fromkeys(bout.seed for bout in bouts if ("", bout.seed) not in self._asked)
        self._asked |= {("", seed) for seed in unpaired}
        return [
            Bout(real, self.setup, seed) for seed in unpaired for real in self.cast.earnest(seed)[:1]
        ] + bouts

    def _wishes(self, tester: Tester) -> list[tuple[int, Bout]]:
        """Each with its rank: contenders first, then everyone's first seed ahead of anyone's second."""
        played = sum((tester.name, seed) in self._asked for seed in self.dealt[:_LAZY_A_SEED])
        seeds = list(self.dealt)
        contends = self.balance.contends(tester)
        if contends and self.seeds:
            # It takes a few seeds to tell a better strategy from luck, however few were asked for.
            seeds += range(max(self.seeds) + 1, max(self.seeds) + 1 + MAX_PAIRS)
        seeds = seeds[: MAX_PAIRS if contends else _LAZY_A_SEED if self.cast.real_player else 1]
        waiting = [seed for seed in seeds if (tester.name, seed) not in self._asked][:_SEEDS_A_ROUND]
        return [
            (-1 if contends else played + i, Bout(tester, self.setup, seed)) for i, seed in enumerate(waiting)
        ]
