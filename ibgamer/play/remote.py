"""Watches and controls a game from other threads, with no window."""

import asyncio
import contextlib
import math
import threading
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ibgamer.errors import BadInput
from ibgamer.keys import check_key

MAX_HELD_KEYS = 16
_MAX_WAITING = 32


@dataclass(frozen=True)
class Pointer:
    """In fractions of the frame, from its top left."""

    x: float
    y: float
    down: bool = False


@dataclass(frozen=True)
class Hands:
    keys: tuple[str, ...] = ()
    pointer: Pointer | None = None

    @property
    def held(self) -> tuple[frozenset[str], bool]:
        return frozenset(self.keys), self.pointer is not None and self.pointer.down


class Remote:
    """For one call of `play`. Any thread may call its methods, before the game opens too."""

    def __init__(self, on_frame: Callable[[bytes], None] | None = None) -> None:
        """`on_frame` gets JPEGs on a thread of its own. While it is busy, only the newest one waits."""
        self.paused = False
        self.still = False
        """Whether a pause has taken effect."""
        self.stopped = False
        self.taken_over = False
        self._on_frame = on_frame
        self._lock = threading.Lock()
        self._steps = 0
        self._hands: deque[tuple[Hands, bool]] = deque(maxlen=_MAX_WAITING)
        self._last_hands = Hands()
        self._frame: bytes | None = None
        self._showing = False
        self._waiters: set[Callable[[], object]] = set()

    def pause(self) -> None:
        self._change(paused=True)

    def resume(self) -> None:
        self._change(paused=False, _steps=0)

    def step(self) -> None:
        """Plays one more decision, and pauses."""
        with self._lock:
            self._steps += 1
        self.pause()

    def stop(self) -> None:
        """The game ends as `stopped`, and no other begins."""
        self._change(stopped=True)

    def take_over(self, by_person: bool) -> None:
        """Gives the controls to `send`, or back to the engine. Whatever is held is released."""
        if by_person != self.taken_over:
            self._change(taken_over=by_person, _hands=deque(maxlen=_MAX_WAITING), _last_hands=Hands())

    def send(self, keys: Iterable[str], pointer: Pointer | tuple[float, float, bool] | None = None) -> None:
        """Everything that the person now holds. It is ignored while the engine has the controls."""
        hands = Hands(_checked_keys(keys), pointer and _checked_pointer(pointer))
        with self._lock:
            if not self.taken_over:
                return
            only_moves = hands.held == self._last_hands.held
            if only_moves and self._hands and self._hands[-1][1]:
                self._hands.pop()
            self._hands.append((hands, only_moves))
            self._last_hands = hands

    # The rest is the game's side.

    def take_hands(self) -> list[Hands]:
        with self._lock:
            taken = [hands for hands, _ in self._hands]
            self._hands.clear()
        return taken

    def take_step(self) -> bool:
        with self._lock:
            wanted = self._steps > 0
            self._steps -= wanted
        return wanted

    async def until(self, condition: Callable[[], bool]) -> None:
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            loop.call_soon_threadsafe(changed.set)

        with self._lock:
            self._waiters.add(wake)
        try:
            while not condition():
                await changed.wait()
                changed.clear()
        finally:
            with self._lock:
                self._waiters.discard(wake)

    @property
    def wants_step(self) -> bool:
        return self._steps > 0

    def show(self, jpeg: bytes) -> None:
        with self._lock:
            self._frame = jpeg
            if self._on_frame and not self._showing:
                self._showing = True
                threading.Thread(target=self._deliver, args=[self._on_frame], daemon=True).start()

    def _deliver(self, on_frame: Callable[[bytes], None]) -> None:
        while True:
            with self._lock:
                frame, self._frame = self._frame, None
                if frame is None:
                    self._showing = False
                    return
            with contextlib.suppress(Exception):  # A viewer that has gone is no reason to end the game.
                on_frame(frame)

    def _change(self, **fields: object) -> None:
        with self._lock:
            vars(self).update(fields)
            for wake in self._waiters:
                wake()


def _checked_keys(keys: Iterable[str]) -> tuple[str, ...]:
    names = list(keys)
    if isinstance(keys, str) or len(names) > MAX_HELD_KEYS or not all(isinstance(n, str) for n in names):
        raise BadInput(f"The held keys must be a list of at most {MAX_HELD_KEYS} names.")
    try:
        return tuple(check_key(name) for name in names)
    except ValueError as error:
        raise BadInput(f"Cannot hold that: {error}") from None


def _checked_pointer(pointer: Pointer | tuple[float, float, bool]) -> Pointer:
    """A drag may leave the frame, so a place outside it counts as the nearest edge."""
    try:
        given = pointer if isinstance(pointer, Pointer) else Pointer(*pointer)
        if math.isfinite(given.x) and math.isfinite(given.y):
            return Pointer(min(1.0, max(0.0, given.x)), min(1.0, max(0.0, given.y)), bool(given.down))
    except (TypeError, OverflowError):
        pass
    raise BadInput("The pointer must be x and y, as fractions of the frame, and whether it is down.")
