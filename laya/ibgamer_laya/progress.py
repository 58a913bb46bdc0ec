"""Reports progress often, whatever is being done, so that a job can always be stopped."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

SECONDS_APART = 0.2

T = TypeVar("T")


class Progress:
    def __init__(self, total: int, report: Callable[[int, int], None]) -> None:
        self.total, self._report, self._done, self._next = total, report, 0, 0.0

    def advance(self, steps: int) -> None:
        self._done += steps
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + SECONDS_APART
            self._report(self._done, self.total)

    def during(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.advance(0)
            yield item

    def awaiting(self, work: Callable[[], T]) -> T:
        """For a long call into a library. If the job is stopped, the call is left to end by itself."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        while not wait([future], SECONDS_APART).done:
            self.advance(0)
        return future.result()
