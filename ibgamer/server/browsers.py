"""Lends browsers for watching and scrubbing, and keeps one warm so that Play need not start it."""

import contextlib
import threading
from collections.abc import Iterator

from playwright.async_api import Error

from ibgamer.browser.lanes import Lane
from ibgamer.browser.site import Site
from ibgamer.browser.spec import PageSpec
from ibgamer.browser.tab import Tab
from ibgamer.errors import IbgamerError
from ibgamer.files import DATA
from ibgamer.play.pool import LocalPool
from ibgamer.server.errors import Conflict

_MAX_AT_ONCE = 8


class Browsers:
    def __init__(self) -> None:
        self._spare: LocalPool | None = LocalPool(1)
        self._lock = threading.Lock()
        self._places = threading.BoundedSemaphore(_MAX_AT_ONCE)
        self._closed = False

    def warm(self) -> None:
        threading.Thread(target=self._warm, name="warming", daemon=True).start()

    @contextlib.contextmanager
    def borrow(self) -> Iterator[LocalPool]:
        """A pool that remembers nothing of the pages it has served."""
        if not self._places.acquire(blocking=False):
            raise Conflict(f"{_MAX_AT_ONCE} games are open, which is the limit. Stop one, or wait.")
        try:
            with self._lock:
                pool, self._spare = self._spare or LocalPool(1), None
            try:
                pool.lanes.web.forget()
                yield pool
            finally:
                self._give_back(pool)
        finally:
            self._places.release()

    def close(self) -> None:
        with self._lock:
            pool, self._spare, self._closed = self._spare, None, True
        if pool:
            pool.lanes.close()

    def _give_back(self, pool: LocalPool) -> None:
        with self._lock:
            if not self._spare and not self._closed:
                self._spare = pool
                return self.warm()  # Stopping a job may have taken its browser with it.
        return pool.lanes.close()

    def _warm(self) -> None:
        # Whatever is wrong with the browser, the first job that needs it will say.
        with self._lock, contextlib.suppress(IbgamerError, Error):
            if self._spare:
                self._spare.lanes.run([_open_a_page])


async def _open_a_page(lane: Lane) -> None:
    async with Tab.open(lane, PageSpec(Site.local(DATA / "perception", "blank.html", None), seed=1)):
        pass
