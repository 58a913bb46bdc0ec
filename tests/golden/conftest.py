import pytest


@pytest.fixture(autouse=True)
def _files_provider(monkeypatch):
    monkeypatch.setenv("IBGAMER_TRAINER_PROVIDER", "files")
    monkeypatch.setenv("IBGAMER_TRAINER_TIMEOUT_MINUTES", "2")
