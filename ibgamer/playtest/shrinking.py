"""Makes a trail shorter and simpler for as long as it still shows its finding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ibgamer.playtest.trails import Input, Trail


@dataclass
class Shrinker:
    trail: Trail
    shows: Callable[[Sequence[Trail]], Sequence[Trail | None]]
    """Plays them at once. For each that shows the finding, it gives as much of it as that takes."""
    is_late: Callable[[], bool]
    at_once: int

    def shrink(self, *, exact_end: bool) -> Trail:
        """Unless its end is known to be the finding's first step, that is searched for."""
        if self.trail.inputs and not self._take(self._guesses()) and not exact_end:
            self._trim()
        self._take(self._endings())
        while self._take(self._without_each_kind()):
            pass
        parts = 2
        while self.trail.inputs and not self.is_late():
            if self._take(self._without_each_part(parts)):
                parts = max(2, parts - 1)
            elif parts >= len(self.trail.inputs):
                break
            else:
                parts *= 2
        self._take(self._without_the_wait())
        self._trim()
        return self.trail

    def _take(self, candidates: Iterable[Trail]) -> bool:
        """The first that shows it."""
        waiting = (candidate for candidate in candidates if candidate != self.trail)
        while not self.is_late() and (group := list(islice(waiting, self.at_once))):
            if found := next(filter(None, self.shows(group)), None):
                self.trail = found
                return True
        return False

    def _trim(self) -> None:
        if not self._take([self.trail.until(self.trail.steps - 1)]):
            return
        low = 0
        while self.trail.steps - low > 1 and not self.is_late():
            middle = (low + self.trail.steps) // 2
            if not self._take([self.trail.until(middle)]):
                low = middle

    def _guesses(self) -> list[Trail]:
        """Time alone, or the last input alone."""
        return [self.trail.having(()), self.trail.having(self.trail.inputs[-1:])]

    def _endings(self) -> Iterator[Trail]:
        trail, steps = self.trail, 4
        while steps < trail.steps:
            yield trail.since(trail.steps - steps)
            steps *= 4

    def _without_the_wait(self) -> Iterator[Trail]:
        if self.trail.inputs:
            yield self.trail.since(self.trail.inputs[0]["after"])

    def _without_each_kind(self) -> Iterator[Trail]:
        trail = self.trail
        for kind in dict.fromkeys(kind for item in trail.inputs for kind in _kinds(item)):
            yield trail.having(_tidied(_without(item, kind) for item in trail.inputs))

    def _without_each_part(self, parts: int) -> Iterator[Trail]:
        trail = self.trail
        size = -(-len(trail.inputs) // parts)
        for start in range(0, len(trail.inputs), size):
            yield trail.having(trail.inputs[:start] + trail.inputs[start + size :])


_POINTING = ("click", "pointer", "move", "look")


def _kinds(item: Input) -> Iterator[tuple[str, str]]:
    yield from (("keys", key) for key in item.get("keys", ()))
    yield from (("verbs", call["name"]) for call in item.get("verbs", ()))
    yield from ((part, "") for part in _POINTING if part in item)


def _without(item: Input, kind: tuple[str, str]) -> Input:
    part, name = kind
    rest = {key: value for key, value in item.items() if key != part}
    if part == "keys" and part in item:
        return rest | {"keys": [key for key in item["keys"] if key != name]}
    calls = [call for call in item.get("verbs", ()) if call["name"] != name] if part == "verbs" else []
    return rest | {"verbs": calls} if calls else rest


def _tidied(inputs: Iterable[Input]) -> Iterator[Input]:
    """Without those that change nothing."""
    keys: list[str] = []
    down = False
    for item in inputs:
        if item.get("keys", keys) != keys or down or item.keys() & {"verbs", "resume", *_POINTING}:
            yield item
        keys, down = item.get("keys", keys), "pointer" in item
