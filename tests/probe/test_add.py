import json

import pytest
from PIL import Image

from ibgamer.errors import BadInput
from ibgamer.probe.adding import as_reading, default_id, free_folder
from ibgamer.probe.probing import score_problem
from ibgamer.probe.target import bare_definition
from tests.probe import pages
from tests.support import ibgamer, page


def test_a_local_game_is_added_played_and_checked(tmp_path, home):
    pages.folder(tmp_path, pages.TITLED, "Block Run #2 (100%)")
    added = ibgamer("add", "Block Run #2 (100%)", "--json", cwd=tmp_path)
    folder = home / "library" / "block-run-2-100"
    assert (added.code, added.json["folder"]) == (0, str(folder)), added.err

    written = json.loads((folder / "game.json").read_text(encoding="utf-8"))
    assert (written["name"], written["bootMs"], written["clickTarget"]) == ("Block Run", 4000, "#view")
    assert [step["hold"] for step in written["start"]] == [["Enter"], []]
    assert [action.get("keys") for action in written["controls"]] == [None, ["ArrowLeft"], ["ArrowRight"]]
    assert {answer["key"]: answer["sameAs"] for answer in added.json["keys"]}["d"] == "ArrowRight"
    assert written["perception"] == {"adapter": "canvas2d"}
    assert written["score"]["expression"] == "({ score: game.score, over: game.gameOver })"
    assert Image.open(folder / "thumbnail.png").size == (300, 150)
    assert Image.open(folder / "samples/screenshot.png").size == (1280, 720)
    assert [path.name for path in (folder / "samples/sprites").iterdir()] == ["i1_16_0_16_16.png"]
    assert list(folder.parent.iterdir()) == [folder]

    assert ibgamer("play", folder.name, "--engine", "random", "--seconds", 1, "--json").json["mean"] > 60
    assert ibgamer("check", folder.name, "--seconds", 1).code == 0


def test_a_blank_canvas_and_ignored_input_are_never_passed(tmp_path):
    probed = ibgamer("probe", pages.folder(tmp_path, pages.BLANK), "--out", tmp_path / "out")
    assert probed.code == 1
    assert "#view is blank. The game threw ReferenceError: missingEngine" in probed.err
    assert "answered no key" in probed.err
    assert (tmp_path / "out/screenshot.png").is_file()


def test_a_game_with_problems_is_not_added(tmp_path):
    added = ibgamer(
        "add", pages.folder(tmp_path, "<h1>Coming soon</h1>"), "--to", tmp_path / "games", "--json"
    )
    assert (added.code, added.json["folder"], (tmp_path / "games").exists()) == (1, None, False)
    assert "--force" in added.err


def test_an_unreachable_address_adds_nothing(server, tmp_path):
    added = ibgamer("add", f"{server.url}/gone", "--to", tmp_path)
    assert (added.code, list(tmp_path.iterdir())) == (2, [])
    assert "status 404" in added.err


@pytest.mark.parametrize(
    ("id", "message"), [("left", "already exists"), ("dino", "built-in"), ("../My Game", "such as my-game")]
)
def test_an_id_must_be_free(home, id, message):
    (home / "library/left/profiles").mkdir(parents=True)
    with pytest.raises(BadInput, match=message):
        free_folder(id)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("example.com/game", "Did you mean https://example.com/game"),
        ("missing.html", "Give an http"),
        ("", "no file or folder"),
        ("block-run/sheet.png", "not an HTML file"),
        (".", "has no index.html.*block-run"),
        ("http://", "names no host"),
    ],
)
def test_a_wrong_target_is_explained(tmp_path, monkeypatch, target, message):
    monkeypatch.chdir(pages.folder(tmp_path, "").parent)
    with pytest.raises(BadInput, match=message):
        bare_definition(target)


def test_the_root_reaches_as_far_as_the_pages_tags(tmp_path):
    folder = pages.folder(tmp_path / "examples", '<script src="../../dist/engine.js"></script>')
    assert bare_definition(folder.as_uri()).root == tmp_path.resolve().as_posix()


@pytest.mark.parametrize(
    ("target", "id"),
    [
        ("https://example.com/games/T-Rex%20Runner/index.html?x=1", "t-rex-runner"),
        ("https://www.example.com/play/", "example"),
        ("http://localhost:8000", "localhost"),
    ],
)
def test_an_id_comes_from_the_address(target, id):
    assert default_id(target) == id


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ("points; ", None),
        ("{score: points}", None),
        ("pionts", "ReferenceError"),
        ("'3'", "not a number"),
        ("1 +", "compile"),
    ],
)
def test_a_given_score_is_tried(tmp_path, pool, given, problem):
    definition = bare_definition(str(pages.folder(tmp_path, page("let points = 3"))))
    scored = definition.changed(boot_ms=0, score={"label": "points", "expression": as_reading(given)})
    found = score_problem(scored, pool.lanes)
    assert problem in found if problem else found is None
