import pytest
from huggingface_hub import constants

from tests.share.stand_in import TOKEN, StandIn


@pytest.fixture(autouse=True)
def hub(tmp_path_factory, monkeypatch):
    """The only Hub that the client knows, in this process and in its children."""
    folder = tmp_path_factory.mktemp("hf")
    with StandIn() as hub:
        switches = {"HF_HUB_DISABLE_XET": True, "HF_HUB_DISABLE_TELEMETRY": True, "HF_HUB_OFFLINE": False}
        for name, value in switches.items():
            monkeypatch.setenv(name, str(int(value)))
            monkeypatch.setattr(constants, name, value)
        places = {"HF_ENDPOINT": hub.url, "HF_HOME": folder, "HF_TOKEN_PATH": folder / "token"}
        for name, value in (places | {"HF_TOKEN": TOKEN, "NO_PROXY": "127.0.0.1"}).items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.delenv("HUGGING_FACE_HUB_TOKEN", raising=False)
        # The client reads these as it is imported.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(folder / "token"))
        yield hub


@pytest.fixture
def become(tmp_path, monkeypatch):
    """Changes to the named user's library."""
    return lambda name: monkeypatch.setenv("IBGAMER_HOME", str(tmp_path / f"user-{name}"))
