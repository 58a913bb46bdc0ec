"""A pool whose episodes run on Ray. What must be seen, or keep real time, stays on this machine."""

import logging
import socket
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

import ray

from ibgamer import settings
from ibgamer.browser.site import is_loopback
from ibgamer.cluster.crew import Crew
from ibgamer.cluster.episode import ClusterEpisode
from ibgamer.errors import BadInput, CannotRun
from ibgamer.play.episode import Episode
from ibgamer.play.events import Listener, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.play.result import Result
from ibgamer.play.spec import EpisodeSpec

_CONNECT_SECONDS = 5


class ClusterPool(LocalPool):
    """By default it has a job for each CPU of the cluster."""

    def __init__(self, address: str, jobs: int | None, mirror: Path | None, refresh: bool) -> None:
        self._joined = not ray.is_initialized()
        if self._joined:
            _join(address)
        try:
            super().__init__(jobs or max(1, int(ray.cluster_resources().get("CPU", 0))), mirror, refresh)
        except BaseException:
            self._leave()
            raise
        self._crew = Crew(self.jobs, self.lanes.web.mirror)

    def __exit__(self, *_: object) -> None:
        try:
            super().__exit__()
            self._crew.dismiss()
        finally:
            self._leave()

    def run(
        self, specs: Sequence[EpisodeSpec], listener: Listener = ignore, at_once: int | None = None
    ) -> list[Result]:
        if any(map(_stays_here, specs)):
            at_once = min(at_once or self.jobs, settings.cores())
        return super().run(specs, listener, at_once)

    def episode(self, index: int, spec: EpisodeSpec, tell: Listener) -> Episode:
        site = spec.setup.site
        if _stays_here(spec):
            return super().episode(index, spec, tell)
        if not site.folder and is_loopback(site.host):
            raise BadInput(
                f"A cluster's workers cannot reach {site.url}, which is on this machine. "
                "Give the build's folder as the url, or leave out --cluster."
            )
        return ClusterEpisode(index, spec, tell, self._crew)

    def _leave(self) -> None:
        if self._joined:
            ray.shutdown()


def _stays_here(spec: EpisodeSpec) -> bool:
    return spec.live or spec.watch or spec.headed or spec.remote is not None


def _join(address: str) -> None:
    if address != "auto":
        _require_listening(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError) as error:
        raise CannotRun(f"Cannot join the cluster at {address}: {error}") from None


def _require_listening(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        place = parts.hostname, parts.port
    except ValueError:
        place = None, None
    if not (place[0] and place[1]):
        raise BadInput(
            f'--cluster is "{address[:80]}"; give the head as HOST:6379 or ray://HOST:10001, or auto.'
        )
    try:
        socket.create_connection((place[0], place[1]), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise CannotRun(
            f"No cluster answers at {address} ({error}). `ray start --head` starts one."
        ) from None
