from concurrent.futures import ThreadPoolExecutor

import pytest

from ibgamer.errors import BadInput, IbgamerWarning
from ibgamer.files import read_json
from ibgamer.games.profile import Results


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_two_roots_read_as_one_and_the_users_file_wins(library, put):
    put(library.built_in, {"name": "Theirs"}, v1={"note": "theirs"}, v2={"note": "theirs"})
    game = put(library.user, {"name": "Mine"}, v2={"note": "mine"}, v10={"note": "mine"})
    assert (library.ids(), game.definition.name) == (["cave"], "Mine")
    assert {n: game.profile(n).note for n in game.versions()} == {1: "theirs", 2: "mine", 10: "mine"}


def test_the_file_name_gives_the_version(library, put):
    game = put(library.user, {}, v7={"version": 3}, v07={}, v0={}, **{"v8 copy": {}})
    assert (game.versions(), game.profile(7).version) == ([7], 7)
    with pytest.raises(BadInput, match=r"cave has no version 3. Its versions: 7"):
        game.profile(3)


def test_the_order_in_which_the_active_version_is_chosen(library, put):
    assert put(library.user, {}).active_version() is None
    assert put(library.user, v4={"liveOnly": True}).active_version() == 4
    assert put(library.user, v1={}, v2={}, v3={}).active_version() == 3
    assert put(library.user, {"activeVersion": 9}).active_version() == 3
    game = put(library.user, {"activeVersion": 2})
    assert game.active_version() == 2
    game.activate(1)
    assert game.active_version() == 1
    game.profile_path(1).unlink()
    assert game.active_version() == 2


def test_nothing_is_written_into_the_built_in_root(library, put):
    game = put(library.built_in, {}, v1={"own": 1})
    before = contents(library.built_in)
    with pytest.warns(IbgamerWarning):
        game.activate(game.add_version(game.profile(1)).version)
    assert game.active_version() == 2
    game.save_results(1, Results(mean=1.0, scores=[1.0], game_seconds=1.0, measured_at="now"))
    assert contents(library.built_in) == before
    measured = read_json(library.user / "cave/profiles/v1.json")
    assert measured.pop("results")["mean"] == 1
    assert measured == read_json(library.built_in / "cave/profiles/v1.json")


def test_versions_saved_at_once_each_get_a_number(library, put):
    game = put(library.built_in, {}, v5={})
    profiles = [game.profile(5).changed(note=str(n)) for n in range(24)]
    with ThreadPoolExecutor(8) as threads:
        saved = list(threads.map(game.add_version, profiles))
    assert game.versions() == list(range(5, 30))
    assert all(game.profile(profile.version).note == profile.note for profile in saved)


def test_a_broken_version_cannot_be_activated(library, put):
    game = put(library.user, {}, v1={"tickMs": 0}, v2={})
    with pytest.raises(BadInput, match=r"v1.json: tickMs"):
        game.activate(1)
    assert game.active_version() == 2


def test_a_broken_state_says_that_it_can_go(library, put):
    game = put(library.user, {}, v1={})
    (game.folder / "state.json").write_text('{"active": "one"}')
    with pytest.raises(BadInput, match=r"state.json: active should be a whole number.*you may delete it"):
        game.active_version()


def test_the_id_must_be_the_folders_name(library, put):
    with pytest.raises(BadInput, match='id is "cove" but the folder is named "cave"'):
        put(library.user, {"id": "cove"}).active_version()


def test_a_folder_is_named_by_its_path_and_an_id_wins(library, put, tmp_path, monkeypatch):
    put(library.built_in, {})
    put(tmp_path / "work", {})
    monkeypatch.chdir(tmp_path / "work")
    assert library.find("cave").in_library
    for reference in ("./cave", "cave/", "cave/game.json"):
        assert library.find(reference).folder == (tmp_path / "work/cave").resolve()


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("Caves", 'Did you mean "cave"'),
        ("https://games.test/", "ibgamer add https://games.test/"),
        *((name, "library list") for name in ("", "~no-such-user/x", "x" * 5000, "x\0y")),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unknown_game(library, put, reference, words):
    put(library.built_in, {})
    with pytest.raises(BadInput, match=words):
        library.find(reference)


def test_removing_moves_the_users_files_to_the_trash(library, put, home):
    put(library.built_in, {}, v1={})
    game = put(library.user, v2={"note": "precious"})
    place = library.remove(game)
    assert place.is_relative_to(home / "trash")
    assert (read_json(place / "profiles/v2.json")["note"], game.versions()) == ("precious", [1])
    with pytest.raises(BadInput, match="is built in"):
        library.remove(game)
    with pytest.raises(BadInput, match="not in the library"):
        library.remove(library.find(library.built_in / "cave"))
