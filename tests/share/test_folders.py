import json

import pytest

from ibgamer.errors import BadInput, IbgamerWarning
from ibgamer.games.library import Library
from ibgamer.play.setup import Setup
from ibgamer.share.folders import export_game, import_game
from tests.share.support import game_files, own, student, tree, write
from tests.support import PROFILE


def test_both_roots_leave_as_one_folder_and_come_back_the_same(tmp_path, become):
    game = Library().find("runner")
    first = game.active_version()
    game.add_version(game.profile(first))
    game.activate(first)
    write(
        game.folder, {"decisions/a.jsonl": "{}\n", "art/a/b/c/hero@2x ü.png": "", ".env": "", "hf.json": {}}
    )

    folder = export_game(game, tmp_path / "out").game.folder

    assert folder == tmp_path / "out/runner"
    assert not {"state.json", "hf.json", ".env"} & tree(folder).keys()
    assert {"index.html", "decisions/a.jsonl", "art/a/b/c/hero@2x ü.png"} <= tree(folder).keys()
    versions = game.versions()
    become("other")
    copy = import_game(tmp_path / "out").game
    assert (copy.versions(), copy.active_version()) == (versions, first)
    assert tree(copy.folder) == tree(folder) | {".whole": b""}


def test_an_export_leaves_out_a_built_in_student_that_the_users_has_replaced(tmp_path):
    library = Library(built_in=tmp_path / "built-in")
    write(library.built_in / "maze", game_files("maze", student("laya/v1-00000000-r0", mean=9)))
    write(library.user / "maze", student("laya/v1-00000000-r1"))
    folder = export_game(library.find("maze"), tmp_path / "maze").game.folder
    assert [path.name for path in (folder / "laya").iterdir()] == ["v1-00000000-r1"]


def test_an_export_overwrites_nothing(tmp_path):
    game = own("maze")
    write(tmp_path, {"maze/mine.txt": "Mine"})
    for place, complaint in [(tmp_path, "already exists"), (game.folder / "copy", "own folder")]:
        with pytest.raises(BadInput, match=complaint):
            export_game(game, place)
    assert tree(tmp_path / "maze") == {"mine.txt": b"Mine"}


def test_an_import_replaces_only_when_asked_and_keeps_every_logged_row(tmp_path):
    mine = own("maze", {"profiles/v2.json": PROFILE, "decisions/a.jsonl": "1\n2", "decisions/b.jsonl": "4\n"})
    write(tmp_path / "Maze (1)", game_files("maze", {"decisions/a.jsonl": "2\n3\n"}))
    before = tree(mine.folder)
    with pytest.raises(BadInput, match="--replace"):
        import_game(tmp_path / "Maze (1)")
    assert tree(mine.folder) == before

    done = import_game(tmp_path / "Maze (1)", replace=True)

    assert (done.game.versions(), tree(done.replaced)) == ([1], before)
    assert tree(mine.folder / "decisions") == {"a.jsonl": b"1\n2\n3\n", "b.jsonl": b"4\n"}


def test_files_as_windows_saves_them_and_links(tmp_path):
    files = {
        name: json.dumps(value, indent=1).replace("\n", "\r\n") for name, value in game_files("maze").items()
    }
    encoded = zip(files.items(), ("utf-16", "utf-8-sig"), strict=True)
    write(tmp_path / "in", {name: text.encode(encoding) for (name, text), encoding in encoded})
    (tmp_path / "in/samples").symlink_to(tmp_path)
    with pytest.warns(IbgamerWarning, match="Links"):
        game = import_game(tmp_path / "in/game.json").game
    assert game.profile(1).instructions == PROFILE["instructions"]
    assert not (game.folder / "samples").exists()


def test_a_page_beside_the_game_is_still_found_after_it_moves(tmp_path):
    write(tmp_path / "project", {"dist/index.html": ""})
    write(tmp_path / "project/maze", game_files("maze", url="../dist/index.html?level=2"))
    with pytest.warns(IbgamerWarning, match="outside its folder"):
        site = Setup.of(import_game(tmp_path / "project/maze").game).site
    assert (site.folder, site.url.partition("?")[2]) == (tmp_path / "project/dist", "level=2")


def test_a_bad_folder_changes_nothing(tmp_path):
    game = own("maze")
    before = tree(Library().user)
    write(tmp_path / "two/torn", game_files("maze", {"profiles/v2.json": "{"}))
    write(tmp_path / "two/escaping", game_files("../maze"))
    write(tmp_path / "deep", game_files("maze", {"a/" * 30 + "b": ""}))
    write(tmp_path, {"page/index.html": "", "maze.zip": ""})
    for place, complaint in [
        ("two/torn", r"torn.profiles.v2\.json, line 1"),
        ("two/escaping", "id should be"),
        ("two", "several games"),
        ("deep", "limit of 24"),
        ("page", "ibgamer add"),
        ("maze.zip", "Unpack it"),
        (game.folder, "already in the library"),
    ]:
        with pytest.raises(BadInput, match=complaint):
            import_game(tmp_path / place, replace=True)
    assert tree(Library().user) == before
