import os

import pytest
from hypothesis import settings

from ibgamer.play.pool import LocalPool
from tests.server import Server
from tests.support import Games

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest test goes first, or one worker would end with it alone."""
    items.sort(key=lambda item: item.get_closest_marker("timeout") is None)


@pytest.fixture(scope="session", autouse=True)
def _clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [
            name for name in os.environ if name.startswith("IBGAMER_") and name != "IBGAMER_BROWSER"
        ]:
            patch.delenv(name)
        patch.setenv("IBGAMER_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("IBGAMER_HEADLESS", "1")
        for name in ("CLAUDE_CODE_CLI", "CODEX_CLI"):  # No test may spend a real login.
            patch.setenv(name, "no-such-client")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("IBGAMER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def pool(_clean_environment):
    """Shared, so it serves each file of a game folder as it first read it."""
    with LocalPool(2) as pool:
        yield pool


@pytest.fixture
def games(tmp_path, pool):
    return Games(tmp_path, pool)


@pytest.fixture
def server():
    with Server() as server:
        yield server
