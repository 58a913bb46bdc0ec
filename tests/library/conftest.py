import pytest

from ibgamer.files import write_json
from ibgamer.games.library import Library
from tests.support import DEFINITION, PROFILE


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "user", tmp_path / "built-in")


@pytest.fixture
def put(library):
    """Writes files of the game `cave` into a root, and gives the game."""

    def put(root, definition=None, **profiles):
        if definition is not None:
            write_json(root / "cave/game.json", {"id": "cave", **DEFINITION, **definition})
        for name, changes in profiles.items():
            write_json(root / f"cave/profiles/{name}.json", PROFILE | changes)
        return library.find("cave")

    return put
