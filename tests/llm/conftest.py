"""Every test here has an empty PATH and its own home, so no real client or login can be reached."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from ibgamer.llm import files, trainer
from tests.llm.stand_ins import Program, Server


@pytest.fixture(autouse=True)
def isolated(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in list(os.environ):
        if name.upper().startswith(("IBGAMER_", "CLAUDE", "CODEX", "ANTHROPIC", "OPENAI", "XDG_")):
            monkeypatch.delenv(name)
    for name, folder in {
        "PATH": "bin",
        "HOME": "user",
        "USERPROFILE": "user",
        "IBGAMER_HOME": "home",
    }.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("IBGAMER_TRAINER_TIMEOUT_MINUTES", "0.5")
    monkeypatch.setattr(trainer, "BACK_OFF_SECONDS", (0.01, 0.01))
    monkeypatch.setattr(files, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(files, "SETTLE_SECONDS", 0.1)


@pytest.fixture
def work(tmp_path: Path) -> Path:
    return tmp_path / "work"


@pytest.fixture
def claude(tmp_path: Path) -> Program:
    return Program(tmp_path / "bin", "claude")


@pytest.fixture
def codex(tmp_path: Path) -> Program:
    return Program(tmp_path / "bin", "codex")


@pytest.fixture
def server(monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    with Server() as server:
        monkeypatch.setenv("IBGAMER_TRAINER_URL", server.url)
        yield server
        server.shutdown()
