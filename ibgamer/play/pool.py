"""Plays many episodes at once."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Protocol, Self

from ibgamer import settings
from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.browser.spec import Skipping
from ibgamer.browser.web import Web
from ibgamer.errors import CannotRun
from ibgamer.play.episode import Episode
from ibgamer.play.events import Event, Listener, Planned, ignore
from ibgamer.play.result import Result
from ibgamer.play.spec import EpisodeSpec

# Past this many, browsers wait for the one Python process that feeds them, and memory runs short.
_MAX_DEFAULT_JOBS = 16
_UNPLAYABLE_AFTER = 3


class Unplayable(CannotRun):
    """No episode could start: the page is unreachable, or a script does not compile."""


class Stopped(KeyboardInterrupt):
    """Ctrl-C or a remote's `stop`, with the episodes that had begun."""

    def __init__(self, results: list[Result]) -> None:
        super().__init__()
        self.results = results


class _StopWanted(Exception):
    pass


class Pool(Protocol):
    def run(
        self, specs: Sequence[EpisodeSpec], listener: Listener = ignore, at_once: int | None = None
    ) -> list[Result]:
        """A result for each spec, in their order. `listener` is called on this thread."""


class LocalPool:
    """A browser for each job, started when first needed and kept until the pool is closed."""

    def __init__(self, jobs: int | None = None, mirror: Path | None = None, refresh: bool = False) -> None:
        self.jobs = jobs or min(settings.cores(), _MAX_DEFAULT_JOBS)
        self.lanes = Lanes(self.jobs, Web(mirror, refresh))
        self._skipping: dict[str, Skipping] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.lanes.close()

    def episode(self, index: int, spec: EpisodeSpec, tell: Listener) -> Episode:
        """One that has yet to run on a lane. `tell` is called on the browsers' thread."""
        return Episode(index, spec, tell)

    def start(self, episode: Episode) -> Future[Result]:
        """Plays it while the caller does something else, as long as that is not `run`."""
        return self.lanes.start(lambda lane: episode.run(lane, False, self._skipping))

    def run(
        self, specs: Sequence[EpisodeSpec], listener: Listener = ignore, at_once: int | None = None
    ) -> list[Result]:
        def tell(event: Event) -> None:
            self.lanes.post(partial(listener, event))

        episodes = [self.episode(index, spec, tell) for index, spec in enumerate(specs)]
        spin = 2 * min(self.jobs, len(specs), at_once or self.jobs) <= settings.cores()
        finished: list[Result] = []

        async def play(episode: Episode, lane: Lane) -> Result:
            result = await episode.run(lane, spin, self._skipping)
            if episode.stopped:
                raise _StopWanted
            finished.append(result)
            if len(finished) == min(_UNPLAYABLE_AFTER, len(specs)) and all(
                item.unplayable for item in finished
            ):
                raise Unplayable(finished[0].error)
            return result

        listener(Planned([spec.seed for spec in specs], [spec.budget_ms for spec in specs]))
        try:
            return self.lanes.run([partial(play, episode) for episode in episodes], at_once)
        except (KeyboardInterrupt, _StopWanted):
            raise Stopped([episode.result for episode in episodes if episode.result]) from None
