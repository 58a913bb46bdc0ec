"""Work that outlasts a request. A job lives in the server, so a page may come and go."""

import contextlib
import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from typing import Literal

from ibgamer.browser.lanes import Lanes
from ibgamer.errors import IbgamerError
from ibgamer.play.events import Event
from ibgamer.server.errors import Conflict, NotFound
from ibgamer.server.progress import Progress, Tracker, legible
from ibgamer.server.wire import Json, Message

Kind = Literal["play", "train", "tune", "teach", "playtest", "video", "probe", "read", "pull"]
State = Literal["running", "stopping", "done", "stopped", "failed"]

MAX_RUNNING = 8
_KEPT = 30
_CLOSE_SECONDS = 25
_DOING: dict[Kind, str] = {
    "play": "being played",
    "train": "being trained",
    "tune": "being tuned",
    "teach": "teaching a student",
    "playtest": "being playtested",
    "video": "being filmed",
    "probe": "being examined",
    "read": "being read by the trainer",
    "pull": "being downloaded",
}


class JobView(Message):
    id: str
    kind: Kind
    game: str
    """A game's id, or for `probe` and `read` a draft's."""
    order: Json
    """What was asked for."""
    state: State
    began: float
    ended: float | None
    progress: Progress
    error: str | None
    report: Json | None
    """What the same command prints with `--json`."""


class Switch:
    """Asks, from any thread, that a piece of work be stopped."""

    def __init__(self) -> None:
        self.is_off = False
        self._hooks: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    def turn_off(self) -> None:
        with self._lock:
            self.is_off = True
            for hook in self._hooks:
                hook()

    @contextlib.contextmanager
    def calling(self, hook: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._hooks.append(hook)
            if self.is_off:
                hook()
        try:
            yield
        finally:
            with self._lock:
                self._hooks.remove(hook)

    @contextlib.contextmanager
    def interrupting(self, lanes: Lanes, unless: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """Ends whatever waits for these browsers as Ctrl-C would, even if no event is coming."""
        inside = True

        def interrupt() -> None:
            if inside and not unless():
                raise KeyboardInterrupt

        try:
            with self.calling(lambda: lanes.post(interrupt)):
                yield
        finally:
            inside = False


class Job:
    def __init__(self, kind: Kind, game: str, order: Json | None = None) -> None:
        self.id = secrets.token_hex(6)
        self.kind = kind
        self.game = game
        self.order = order or {}
        self.switch = Switch()
        self.tracker = Tracker()
        self.over = threading.Event()
        self._began = time.time()
        self._ended: float | None = None
        self._outcome: State | None = None
        self._error: str | None = None
        self._report: Json | None = None

    def hear(self, event: Event) -> None:
        self.tracker(event)

    def run(self, work: Callable[[], Json]) -> None:
        outcome: State = "failed"
        try:
            self._report = work()
            outcome = "stopped" if self.switch.is_off else "done"
        except KeyboardInterrupt:
            outcome = "stopped"
        except (IbgamerError, OSError) as error:
            self._error = legible(str(error))
        except Exception as error:
            logging.getLogger(__name__).exception("The %s job failed.", self.kind)
            self._error = legible(f"ibgamer itself failed with {error!r}. Its terminal has the details.")
        finally:
            self._ended, self._outcome = time.time(), outcome
            self.over.set()

    @property
    def state(self) -> State:
        return self._outcome or ("stopping" if self.switch.is_off else "running")

    def view(self, *, report: bool = True) -> JobView:
        return JobView(
            id=self.id,
            kind=self.kind,
            game=self.game,
            order=self.order,
            state=self.state,
            began=self._began,
            ended=self._ended,
            progress=self.tracker.now,
            error=self._error,
            report=self._report if report else None,
        )

    @property
    def subject(self) -> tuple[str, str]:
        """What it keeps busy. Reading a draft's code and filming a run leave the rest of a game free."""
        return self.game, self.kind if self.kind in ("probe", "read", "video") else "game"


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._closed = False

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def find(self, id: str) -> Job:
        if job := self._jobs.get(id):
            return job
        raise NotFound("There is no such job. The server forgets old ones, and all when it restarts.")

    def require_free(self, job: Job) -> None:
        running = [other for other in list(self._jobs.values()) if other.state in ("running", "stopping")]
        if other := next((other for other in running if other.subject == job.subject), None):
            name = "This page" if job.kind in ("probe", "read") else job.game
            raise Conflict(f"{name} is {_DOING[other.kind]}. Wait for that to end, or stop it.")
        if self._closed:
            raise Conflict("The server is shutting down.")
        if len(running) >= MAX_RUNNING:
            raise Conflict(f"{MAX_RUNNING} jobs are running, which is the limit. Stop one, or wait.")

    def start(self, job: Job, work: Callable[[], Json]) -> Job:
        with self._lock:
            self.require_free(job)
            for old in [old for old in self._jobs.values() if old.over.is_set()][:-_KEPT]:
                del self._jobs[old.id]
            self._jobs[job.id] = job
        threading.Thread(target=job.run, args=(work,), name=job.kind, daemon=True).start()
        return job

    def close(self) -> None:
        self._closed = True
        for job in self.all():
            job.switch.turn_off()
        deadline = time.monotonic() + _CLOSE_SECONDS
        for job in self.all():
            job.over.wait(max(0, deadline - time.monotonic()))
