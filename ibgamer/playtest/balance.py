"""The balance oracle: laziness that beats real play, and games that are over too soon."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import mean

from ibgamer.games.record import plain_number
from ibgamer.play.replay_file import Ended
from ibgamer.playtest.cases import Case, claim, seconds
from ibgamer.playtest.inspection import Played
from ibgamer.playtest.table import Looking, Table
from ibgamer.playtest.testers import Tester

_MIN_PAIRS = 7
MAX_PAIRS = 24
_SIGNIFICANCE = 0.01
_MIN_QUICK_LOSSES = 3
_QUICK_SHARE = 0.25
_ESCAPES = 5
_ABOUT_AS_LONG = 1.25


@dataclass(frozen=True)
class Outcome:
    score: float
    ended: Ended
    game_ms: int

    @classmethod
    def of(cls, played: Played) -> "Outcome":
        return cls(played.result.score, played.ended, played.result.totals.game_ms)

    def lead_over(self, real: "Outcome", dominance: float) -> float:
        """Above 0 if it beats real play. Of two wins, the sooner is the better."""
        if self.ended == real.ended == "won":
            return (real.game_ms - self.game_ms) / 1000
        return self.score - (real.score + (dominance - 1) * abs(real.score))


@dataclass
class Balance:
    table: Table
    _real: dict[int, Outcome] = field(default_factory=dict)
    _lazy: dict[str, dict[int, Outcome]] = field(default_factory=dict)
    _settled: set[str] = field(default_factory=set)
    _quick_losses: int = 0

    @property
    def has_compared(self) -> bool:
        return any(self._leads(name) for name in self._lazy)

    def contends(self, tester: Tester) -> bool:
        """Whether it might beat real play, and so deserves more seeds."""
        leads = self._leads(tester.name).values()
        wins = sum(lead > 0 for lead in leads)
        return wins > 0 and 3 * wins >= len(leads) and _cause(tester.name) not in self._settled

    def judge(self, games: Sequence[Played]) -> Iterator[Case]:
        games = [played for played in games if played.finished]
        for played in games:
            tester = played.bout.tester
            if tester.role == "real":
                self._real[played.bout.seed] = Outcome.of(played)
            elif tester.role in ("idle", "one-action"):
                self._lazy.setdefault(tester.name, {})[played.bout.seed] = Outcome.of(played)
        for played in sorted(games, key=lambda played: played.bout.tester.role != "idle"):
            case = quick_win(self.table, played) or self._quick_loss(played)
            yield from filter(None, [case, self._dominant(played)])

    def _leads(self, name: str) -> dict[int, float]:
        dominance, outcomes = self.table.thresholds.dominance, self._lazy.get(name, {})
        return {
            seed: it.lead_over(self._real[seed], dominance)
            for seed, it in outcomes.items()
            if seed in self._real
        }

    def _dominant(self, played: Played) -> Case | None:
        name, real = played.bout.tester.name, self.table.cast.real_player
        leads = self._leads(name)
        if not real or _cause(name) in self._settled or leads.get(played.bout.seed, 0) <= 0:
            return None
        if not _is_significant(list(leads.values())):
            return None
        self._settled.add(_cause(name))
        own, idle = self._lazy[name], self._lazy.get("idle", {})
        if name != "idle" and "idle" in self._settled:
            ahead = [own[seed].lead_over(idle[seed], 1) > 0 for seed in own.keys() & idle.keys()]
            if 2 * sum(ahead) <= len(ahead):
                return None
        means = [mean(outcomes[seed].score for seed in leads) for outcomes in (own, self._real)]
        wins = sum(lead > 0 for lead in leads.values())
        doing = "Doing nothing" if name == "idle" else f'Using only "{_cause(name)}"'
        rules = {"thresholds": {"dominance": plain_number(self.table.thresholds.dominance)}}
        found = claim(
            "balance",
            "dominant",
            _cause(name),
            f"{doing} beats real play",
            rules=rules,
            rival=real.engine.name,
        )
        detail = (
            f"It is ahead on {wins} of {len(leads)} seeds; the means are {means[0]:,.1f} and {means[1]:,.1f}."
        )
        return Case(found, played, played.trail, detail, played.state, wins)

    def _quick_loss(self, played: Played) -> Case | None:
        """One bad start is the game's fault only if no player can escape it."""
        if played.bout.tester.role != "real" or not (case := quick_loss(self.table, played)):
            return None
        self._quick_losses += 1
        if "fast-loss" in self._settled:
            return case
        if self._quick_losses >= max(_MIN_QUICK_LOSSES, _QUICK_SHARE * len(self._real)):
            detail = f"Real play lost {self._quick_losses} of {len(self._real)} games that soon."
        elif self._is_inescapable(played):
            detail = "Every player loses that soon on this seed."
        else:
            return None
        self._settled.add("fast-loss")
        return replace(case, detail=f"{case.detail} {detail}")

    def _is_inescapable(self, real: Played) -> bool:
        """If real play outlasts the others by much, skill counts, and a better player might go on."""
        bout = real.bout
        table, dice = self.table, random.Random(bout.seed)
        testers = [table.cast.idle(), *(table.cast.explorer(dice) for _ in range(_ESCAPES))]
        bouts = [replace(bout, tester=it, seconds=table.thresholds.min_loss_seconds) for it in testers]
        games = table.each(lambda lane, bout: table.play(lane, bout, Looking()), bouts)
        longest = max(played.result.totals.game_ms for played in games)
        lost = all(quick_loss(table, played) for played in games)
        return lost and real.result.totals.game_ms <= _ABOUT_AS_LONG * longest


def quick_win(table: Table, played: Played) -> Case | None:
    return _too_soon(played, "won", "fast-win", "won", "minWinSeconds", table.thresholds.min_win_seconds)


def quick_loss(table: Table, played: Played) -> Case | None:
    return _too_soon(
        played, "game-over", "fast-loss", "lost", "minLossSeconds", table.thresholds.min_loss_seconds
    )


def _too_soon(
    played: Played, ended: Ended, kind: str, verb: str, name: str, limit: float | None
) -> Case | None:
    game_ms = played.result.totals.game_ms
    if played.ended != ended or not limit or game_ms >= limit * 1000:
        return None
    rules = {"thresholds": {name: limit}}
    found = claim("balance", kind, "any", f"The game is {verb} in under {limit:g} s", rules=rules)
    return Case(
        found, played, played.trail, f"It took {seconds(game_ms)}; `{name}` sets the limit.", played.state
    )


def _cause(name: str) -> str:
    """Holding an action and tapping it are one cause."""
    return name.rpartition(":")[2]


def _is_significant(leads: list[float]) -> bool:
    if sum(lead > 0 for lead in leads) < _MIN_PAIRS:
        return False
    if min(leads) > 0:
        return True
    from scipy.stats import wilcoxon  # Only here: it takes a second to import.

    return bool(wilcoxon(leads, alternative="greater", zero_method="zsplit").pvalue <= _SIGNIFICANCE)
