import json
import shutil

import pytest

from ibgamer.games.library import Library


@pytest.fixture
def trader(tmp_path):
    """Makes a copy of the built-in game. Keywords replace keys of game.json."""

    def copy(**changes):
        folder = shutil.copytree(Library().built_in / "trader", tmp_path / "trader")
        definition = json.loads((folder / "game.json").read_text()) | changes
        (folder / "game.json").write_text(json.dumps(definition))
        return Library().find(folder)

    return copy
