"""The workers of one pool. One that dies is replaced, and takes games again once Ray has room for it."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from ibgamer.cluster.messages import build
from ibgamer.cluster.worker import Worker
from ibgamer.errors import CannotRun

_VACANT_SECONDS = 120
_CLOSE_SECONDS = 10
_STARTS = 3


class Crew:
    def __init__(self, size: int, mirror: Path | None) -> None:
        self._size, self._mirror = size, mirror
        self._hired: list[Any] = []
        self._ready: list[Any] = []
        self._idle: asyncio.Queue[Any] = asyncio.Queue()
        self._failed_starts = 0
        self._arrivals: set[asyncio.Task[None]] = set()

    @contextlib.asynccontextmanager
    async def worker(self) -> AsyncIterator[Any]:
        worker = await self._next()
        try:
            yield worker
        except RayError:  # A worker reports its own errors as news, so this is its death.
            self._ready.remove(worker)
            self._hired.remove(worker)
            ray.kill(worker)
            raise
        finally:
            if worker in self._ready:
                self._idle.put_nowait(worker)

    def dismiss(self) -> None:
        if closing := [worker.close.remote() for worker in self._ready]:
            ray.wait(closing, num_returns=len(closing), timeout=_CLOSE_SECONDS)
        for worker in self._hired:
            ray.kill(worker)

    async def _next(self) -> Any:
        if self._idle.empty() and len(self._hired) < self._size:
            self._hire()
        vacant_since = time.monotonic()
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    worker = await self._idle.get()
                if isinstance(worker, CannotRun):
                    raise worker
                return worker
            if self._ready:
                vacant_since = time.monotonic()
            elif time.monotonic() - vacant_since > _VACANT_SECONDS:
                raise CannotRun(f"The cluster has had no free CPU for {_VACANT_SECONDS} s. See `ray status`.")

    def _hire(self) -> None:
        actor: Any = ray.remote(Worker)
        worker = actor.options(num_cpus=1, scheduling_strategy="SPREAD").remote(self._mirror)
        self._hired.append(worker)
        self._arrivals.add(task := asyncio.create_task(self._arrive(worker)))
        task.add_done_callback(self._arrivals.discard)

    async def _arrive(self, worker: Any) -> None:
        fix = f"Install ibgamer {build()} and Chromium on every node."
        try:
            theirs = await worker.build.remote()
        except RayError as error:
            self._hired.remove(worker)
            self._failed_starts += 1
            if self._failed_starts < _STARTS * self._size:
                self._hire()
            elif not self._hired:
                cause = str(error).strip().splitlines()[-1]
                self._idle.put_nowait(CannotRun(f"A worker could not start: {cause} {fix}"))
            return
        if theirs == build():
            self._ready.append(worker)
            self._idle.put_nowait(worker)
        else:
            self._idle.put_nowait(
                CannotRun(f"A worker has ibgamer {theirs}, so its games would differ. {fix}")
            )
