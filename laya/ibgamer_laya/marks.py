"""Learnt additions to the vocabulary: what a tokenizer cannot say about a field."""

from typing import NamedTuple


class Mark(NamedTuple):
    """One learnt embedding, added to its field's words. With only a key, it stands for the field itself."""

    key: str
    equals: str | None = None
    """Present when the field has this text."""
    low: float | None = None
    high: float | None = None
    """A number weighs -1 up to `low` and 1 above `high`, with a slope between. If they are equal, a step."""
    minus: str | None = None
    """The number is the field less this other one."""

    def weight(self, value: str | float, state: dict[str, str | float]) -> float:
        if self.low is None or self.high is None:
            return float(self.equals is None or self.equals == value)
        other = 0.0 if self.minus is None else state.get(self.minus)
        if not isinstance(value, float) or not isinstance(other, float):
            return 0
        number = value - other
        if number <= self.low:
            return -1
        if number >= self.high:
            return 1
        # Halved first, so that the widest range cannot overflow.
        return 2 * ((number / 2 - self.low / 2) / (self.high / 2 - self.low / 2 or 1)) - 1
