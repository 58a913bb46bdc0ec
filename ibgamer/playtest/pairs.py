"""What changed between two samples that share their seeds, with 95 % intervals."""

import math
from collections.abc import Sequence
from statistics import fmean

from pydantic import Field

from ibgamer.games.record import Number, Record
from ibgamer.intervals import mean_interval

_NORMAL_975 = 1.959964


class Change(Record):
    before: Number
    after: Number
    change: Number
    interval: list[Number] | None = Field(None, description="Of the change. One pair gives none.")
    pairs: int
    clear: bool = Field(description="The interval leaves out 0.")


def of_means(pairs: Sequence[tuple[float, float]]) -> Change | None:
    return _change(pairs, mean_interval([after - before for before, after in pairs])) if pairs else None


def of_shares(pairs: Sequence[tuple[bool, bool]]) -> Change:
    """Agresti and Min's interval, which stays honest for few games and for shares near 0 or 1."""
    count = len(pairs) + 2
    gained, lost = pairs.count((False, True)) + 0.5, pairs.count((True, False)) + 0.5
    middle = (gained - lost) / count
    margin = _NORMAL_975 * math.sqrt(gained + lost - (gained - lost) ** 2 / count) / count
    return _change(pairs, [max(-1, middle - margin), min(1, middle + margin)] if pairs[1:] else None)


def _change(pairs: Sequence[tuple[float, float]], interval: Sequence[float] | None) -> Change:
    before, after = (fmean(side) for side in zip(*pairs, strict=True))
    clear = interval is not None and (interval[0] > 0 or interval[1] < 0)
    return Change(
        before=before,
        after=after,
        change=after - before,
        interval=list(interval) if interval else None,
        pairs=len(pairs),
        clear=clear,
    )
