"""The built-in games, as far as they can be held to their word without their pages."""

import pytest

from benchmarks.subjects import PUBLISHED, built_in
from ibgamer.files import MEGABYTE
from ibgamer.games.configs import find_config
from ibgamer.games.library import Library
from ibgamer.play.students import MLP
from ibgamer.train.history import History
from ibgamer.train.regression import Rehearser


@pytest.mark.parametrize("id", PUBLISHED)
def test_a_real_game_is_whole_and_its_scripts_pass_their_tests(id, pool):
    game = built_in(id)
    profile = game.profile(game.active_version())
    assert game.definition.url.startswith("https://")
    assert all([game.definition.credits, game.definition.description, game.file("thumbnail.png")])
    trained = {version for version in game.versions() if game.profile(version).origin != "manual"}
    assert {attempt.version for attempt in History.of(game).attempts if attempt.kept} == trained
    assert MLP.ready(game, profile).model
    assert Rehearser(game, pool.lanes).problems(profile) == []


def test_six_are_offered_in_real_time():
    assert sum(find_config(built_in(id), "rules", live=True) is not None for id in PUBLISHED) >= 6


def test_the_library_stays_small():
    files = [path for path in Library().built_in.rglob("*") if path.is_file()]
    assert 0 < sum(path.stat().st_size for path in files) < 35 * MEGABYTE
