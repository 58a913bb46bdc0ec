"""The dead-ends oracle. From one step, it presses everything in one game and nothing in another."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ibgamer.browser.lanes import Lane
from ibgamer.play.setup import Setup
from ibgamer.playtest.cases import Case, claim, seconds
from ibgamer.playtest.faults import faults_of
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.table import Looking, Table
from ibgamer.playtest.trails import Trail

_SHORT_LOOP = 8
_STILL = 0.5
_FROZEN = 0.9
_MAX_FROZEN = 2
_ENDING = re.compile(
    r"""(game.?over|you\W{0,3}(have\W)?(win|won|lose|lost|died)|victory|\bthe\Wend\b|"over(?="))
        (?!\w*"\s*:\s*(false|0|null))""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass
class Suspects:
    """A dead end lasts, so it shows at a game's end: as a state of which little still moves."""

    table: Table
    _moving_parts: int = 1
    _lively: Counter[tuple[bool, int]] = field(default_factory=Counter)

    def among(self, games: Sequence[Played]) -> list[Played]:
        self._moving_parts = max([self._moving_parts, *(played.movement[0] for played in games)])
        sound = [played for played in games if _may_be_stuck(self.table, played)]
        chosen: list[Played] = []
        for roles in (("real",), ("slips", "delay", "explorer")):
            ranked = sorted(
                (it for it in sound if it.bout.tester.role in roles), key=lambda it: it.movement[1]
            )
            chosen += filter(self._is_due, ranked[:1])
            chosen += [played for played in ranked[1:_MAX_FROZEN] if self._stillness(played) > _FROZEN]
        return chosen

    def _stillness(self, played: Played) -> float:
        return 1 - played.movement[1] / self._moving_parts

    def _is_due(self, played: Played) -> bool:
        """Of games that end as lively as each other, the first, second, fourth and so on are examined."""
        if self._stillness(played) >= _STILL:
            return True
        kind = (played.bout.tester.role == "real", played.movement[1])
        self._lively[kind] += 1
        return self._lively[kind].bit_count() == 1


def _may_be_stuck(table: Table, played: Played) -> bool:
    long_enough = played.result.totals.game_ms >= table.thresholds.stuck_seconds * 1000
    # An error in play that stops the game is a finding already.
    broken = any(
        case.claim.kind in ("exception", "not-finite") and case.trail.steps > 1 for case in faults_of(played)
    )
    return not broken and (
        played.ended == "time-up" or (played.ended in ("game-over", "stopped") and long_enough)
    )


async def investigate(table: Table, lane: Lane, played: Played) -> Case | None:
    trail, bout = played.trail, played.bout
    if played.ended == "game-over":
        trail = trail.until(trail.step_before(table.thresholds.stuck_seconds * 1000))
    case, _ = await sweep(table, lane, bout.setup, bout.seed, trail, Looking())
    if case and case.claim.kind == "loop" and bout.tester.role != "real":
        # Random play may go round in circles where a player would not.
        return case if len(set(case.played.signatures[trail.steps :])) <= _SHORT_LOOP else None
    return case


async def sweep(
    table: Table, lane: Lane, setup: Setup, seed: int, lead: Trail, looking: Looking
) -> tuple[Case | None, Played]:
    """The dead end that follows the lead, if there is one, and the game in which everything was pressed."""
    limit_ms = table.thresholds.stuck_seconds * 1000
    tester, tour_ms = table.cast.sweeper(random.Random(seed))
    looking = replace(looking, signatures=True)
    busy = await table.play(
        lane, Bout(tester, setup, seed, lead, max(2 * limit_ms, 2 * tour_ms) / 1000), looking
    )
    lasted_ms = busy.result.totals.game_ms - lead.game_ms
    if (
        not busy.finished
        or busy.ended == "won"
        or lasted_ms < max(limit_ms, tour_ms)
        or _has_ended(table, busy)
    ):
        return None, busy

    rules = {"thresholds": {"stuckSeconds": table.thresholds.stuck_seconds}}
    release = {"after": lead.steps, "atMs": lead.game_ms, "keys": []}
    resumes = [item for item in busy.trail.inputs if item["after"] >= lead.steps and item.get("resume")]
    calm = busy.trail.having([*lead.inputs, release, *resumes])
    idle = await table.replay(lane, setup, seed, calm, replace(looking, picture_at_ms=None))
    # An extractor whose state never changes proves nothing, so then the frames decide.
    alike = (
        idle.signatures == busy.signatures
        if len(set(busy.signatures)) > 1
        else idle.result.digest == busy.result.digest
    )
    if idle.finished and alike:
        found = claim("dead-ends", "stuck", "any", "Nothing changes, whatever is pressed", rules=rules)
        detail = f"For {seconds(lasted_ms)}, pressing everything and pressing nothing give the same game."
        if not _knows_its_end(table):
            detail += " If this is the game's end, have its score expression say `over`."
    elif idle.finished and (size := await _loop_size(table, lane, busy, idle, looking)):
        found = claim("dead-ends", "loop", "any", "Play goes round in a loop", rules=rules)
        detail = (
            f"For {seconds(lasted_ms)}, whatever is pressed, {size} states repeat and nothing new is scored."
        )
    else:
        return None, busy
    return Case(found.changed(from_step=lead.steps), busy, lead, detail, busy.state), busy


async def _loop_size(table: Table, lane: Lane, busy: Played, idle: Played, looking: Looking) -> int | None:
    """How many states play is shut into, if no player finds a way out and it once had more."""
    bout, steps = busy.bout, busy.bout.lead.steps if busy.bout.lead else 0
    before, tail = set(busy.signatures[:steps]), busy.signatures[steps:]
    circle = set(tail[: len(tail) // 2])
    lost = len(before - circle)
    enough = lost > 0 if table.cast.real_player else lost >= 3 * len(circle)
    if (
        len(circle) < 2
        or not enough
        or not _stays_in(circle, busy, steps)
        or not _stays_in(circle, idle, steps)
    ):
        return None
    for tester in table.cast.earnest(bout.seed)[:1]:
        real = await table.play(lane, replace(bout, tester=tester), replace(looking, picture_at_ms=None))
        if not _stays_in(circle, real, steps):
            return None
    return len(circle)


def _stays_in(circle: set[int], played: Played, steps: int) -> bool:
    return played.ended == "time-up" and circle.issuperset(played.signatures[steps:])


def _knows_its_end(table: Table) -> bool:
    expression = table.game.definition.score.expression
    return "over" in expression if expression else not table.cast.blind


def _has_ended(table: Table, played: Played) -> bool:
    """With only a probe's guess at the score, the screen may be all that says so."""
    return table.cast.blind and bool(_ENDING.search(played.state or ""))
