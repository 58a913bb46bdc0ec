"""Waiting that ends at a time limit, or when another thread says so."""

import threading
import time

from ibgamer.llm.errors import BadReply, TrainerStopped

POLL_SECONDS = 0.02


class Deadline:
    def __init__(self, seconds: float, stop: threading.Event | None = None) -> None:
        self.seconds = seconds
        self._end = time.monotonic() + seconds
        self._stop = stop or threading.Event()

    def pause(self, seconds: float = POLL_SECONDS) -> None:
        """Sleeps between two looks at something, or raises if the wait is over."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise BadReply("time-limit", f"No reply came within the time limit of {spoken(self.seconds)}.")
        sleep(min(seconds, left), self._stop)


def sleep(seconds: float, stop: threading.Event) -> None:
    end = time.monotonic() + seconds
    # Not Event.wait, which Ctrl-C does not interrupt on Windows.
    while not stop.is_set():
        if (left := end - time.monotonic()) <= 0:
            return
        time.sleep(min(left, 0.1))
    raise TrainerStopped("The trainer was stopped.")


def spoken(seconds: float) -> str:
    amount, unit = (seconds / 60, "minute") if seconds >= 60 else (seconds, "second")
    amount = round(amount, 2)
    return f"{amount:g} {unit}{'' if amount == 1 else 's'}"
