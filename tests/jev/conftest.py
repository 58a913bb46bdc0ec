import os

import pytest

from ibgamer.play import systemone
from tests.jev.stand_in import StandIn

KEY = "ts-secret-0123456789"


def chase(state, instructions):
    return "on" if state["gap"] > 0 else "back" if state["gap"] < 0 else "stay"


@pytest.fixture
def jev(monkeypatch):
    """The stand-in, which the settings name. Back-off is short."""
    for name in [name for name in os.environ if name.startswith(("TYPESAFE_", "JEV_", "LAYA_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(systemone, "BACK_OFF_SECONDS", (0.01,) * len(systemone.BACK_OFF_SECONDS))
    with StandIn(chase, key=KEY) as stand_in:
        monkeypatch.setenv("TYPESAFE_URL", stand_in.url)
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        yield stand_in
