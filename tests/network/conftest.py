"""Hosts under `.test`, for which a server on loopback stands in as the proxy. Nothing leaves the machine."""

import os

import pytest

from ibgamer.play.pool import LocalPool
from tests.support import Games


@pytest.fixture
def web(server, monkeypatch):
    """Its routes and requests are whole addresses."""
    handler = server._http.RequestHandlerClass
    handler.do_PUT = handler.do_OPTIONS = handler.do_CONNECT = handler.do_GET
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, server.url)
    return server


@pytest.fixture
def command(tmp_path):
    """Plays as one command does, in a pool of its own, and gives each seed's episode."""

    def command(game, seeds=(1,), may_fail=False, **options):
        with LocalPool(1, **options) as pool:
            return [Games(tmp_path, pool).play(game, seed=seed, may_fail=may_fail) for seed in seeds]

    return command
