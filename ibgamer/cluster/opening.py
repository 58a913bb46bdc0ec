"""The pool that a job asks for: this machine's, or a cluster's."""

from importlib.util import find_spec
from pathlib import Path

from ibgamer.errors import CannotRun
from ibgamer.play.pool import LocalPool


def open_pool(
    jobs: int | None = None, mirror: Path | None = None, refresh: bool = False, cluster: str | None = None
) -> LocalPool:
    if cluster is None:
        return LocalPool(jobs, mirror, refresh)
    if not find_spec("ray"):
        raise CannotRun('A cluster needs Ray. Run it through scripts/start, or `pip install "ibgamer[ray]"`.')
    from ibgamer.cluster.pool import ClusterPool

    return ClusterPool(cluster, jobs, mirror, refresh)
