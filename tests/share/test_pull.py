import json
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import file_download

from ibgamer.errors import BadInput, CannotRun, IbgamerWarning
from ibgamer.games.checkpoints import find_checkpoint
from ibgamer.games.library import Library
from ibgamer.play.events import Advanced
from ibgamer.share.shelf import Shelf
from ibgamer.train.standing import locked
from tests.share.stand_in import Refused
from tests.share.support import (
    CHECKPOINT,
    REPO,
    WEIGHTS,
    game_files,
    own,
    pull,
    shared,
    states,
    student,
    tree,
    write,
)
from tests.support import PROFILE, page

FIRST = game_files("maze", student() | {"windows/old.json": {}})
SECOND = game_files("maze", student() | {"profiles/v2.json": PROFILE | {"note": "Better."}})
LOG = {"decisions/v1.jsonl": '{"choice":"wait"}\n'}


@pytest.fixture
def outdated(hub):
    """A pulled game, whose repo has moved on."""
    repo = hub.add(REPO, shared({"maze": FIRST}))
    pull("maze")
    write(Library().user / "maze", LOG)
    repo.commit(shared({"maze": SECOND}))
    return repo


@pytest.fixture
def unchanged(outdated):
    before = tree(Library().user)
    yield
    assert tree(Library().user) == before


def test_a_game_in_ironbees_layout_pulls_and_plays_in_place_of_the_built_in_one(
    hub, server, games, monkeypatch
):
    monkeypatch.delenv("HF_TOKEN")
    server.routes["/"] = page("var seen = 1, score = 7;")
    files = game_files("breakout", student(), url=f"{server.url}/", activeVersion=1)
    repo = hub.add("ironbee-ai/ironbee-gamer-library", shared({"breakout": files, "maze": FIRST}))
    assert states(None) == {"breakout": "built-in", "maze": "missing"}

    pull("breakout", repo=None)

    game = Library().find("breakout")
    assert games.play(game).result.score == 7
    assert (game.versions(), game.file("training.json")) == ([1], None)
    assert (
        find_checkpoint(game, game.profile(1), "laya").folder / "model.safetensors"
    ).read_bytes() == WEIGHTS
    receipt, [entry, _] = json.loads((game.folder / "hf.json").read_text()), repo.index["games"]
    assert (receipt["commit"], receipt["pushedAt"], receipt["files"]) == (
        repo.head,
        entry["pushedAt"],
        entry["files"],
    )
    assert states(None) == {"breakout": "installed", "maze": "missing"}
    Library().remove(game)
    assert Library().find("breakout").file("training.json")


def test_an_update_fetches_what_changed_drops_what_went_and_keeps_the_logs(hub, outdated, home):
    assert states() == {"maze": "update"}
    hub.requests.clear()
    events = []

    done = pull("maze", events.append)

    folder = Library().user / "maze"
    assert [line.rpartition("/")[2] for line in hub.asked("/games/maze/")] == ["v2.json"]
    last = [event for event in events if isinstance(event, Advanced)][-1]
    assert last.done == last.total == done.downloaded == (folder / "profiles/v2.json").stat().st_size
    assert not (folder / "windows").exists()
    assert (folder / CHECKPOINT / "model.safetensors").read_bytes() == WEIGHTS
    assert (folder / "decisions/v1.jsonl").read_text() == LOG["decisions/v1.jsonl"]
    assert (done.was, pull("maze").was) == ("update", "installed")
    assert not (home / "trash").exists()


def test_everything_comes_from_one_commit_though_the_repo_moves(hub):
    repo = hub.add(REPO, shared({"maze": FIRST}))
    first = repo.head
    hub.before = lambda request: "index.json" in request.line and repo.commit(shared({"maze": SECOND}))
    pull("maze")
    assert (Library().find("maze").versions(), states()) == ([1], {"maze": "update"})
    assert pull("maze", revision=first).was == "installed"


@pytest.mark.parametrize(
    "work", [{"profiles/v2.json": PROFILE}, {"windows/old.json": "[]"}, {"golden/mine.yaml": "cases: []"}]
)
def test_own_work_is_replaced_only_when_asked_and_then_goes_to_the_trash(outdated, work):
    folder, [name] = Library().user / "maze", work
    write(folder, work)
    before = tree(folder)
    assert states() == {"maze": "local"}
    with pytest.raises(BadInput, match=f"your own {name}.*--replace"):
        pull("maze")
    assert tree(folder) == before

    assert tree(pull("maze", replace=True).replaced) == before
    assert states() == {"maze": "installed"}
    assert (folder / "decisions/v1.jsonl").exists()


def test_training_that_ends_during_the_download_is_not_replaced(hub, outdated):
    mine = {"profiles/v2.json": PROFILE | {"note": "Mine."}}
    hub.before = lambda request: "v2.json" in request.line and write(Library().user / "maze", mine)
    with pytest.raises(BadInput, match="--replace"):
        pull("maze")
    assert Library().find("maze").profile(2).note == "Mine."


def test_a_game_is_not_replaced_while_it_trains(outdated):
    with locked(Library().find("maze")), pytest.raises(CannotRun, match="being trained"):
        pull("maze", replace=True)
    assert pull("maze").replaced is None


def test_another_repos_game_of_the_same_id_is_no_update(hub, outdated):
    hub.add("stranger/games", shared({"maze": SECOND}))
    with pytest.raises(BadInput, match=f"pulled from {REPO}"):
        pull("maze", repo="stranger/games")


def test_a_hidden_folder_of_the_users_survives_an_update(outdated):
    write(Library().user / "maze", {".git/HEAD": "mine"})
    assert (pull("maze").replaced / ".git/HEAD").read_text() == "mine"


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [(bytes.swapcase, "sha256"), (lambda data: data[:-1], "sha256"), (lambda data: data * 99, "larger than")],
)
def test_a_corrupt_file_changes_nothing(outdated, unchanged, damage, complaint):
    path = "games/maze/profiles/v2.json"
    outdated.files[path] = damage(outdated.files[path])
    with pytest.raises(BadInput, match=f"{path}.*{complaint}.*Nothing was changed"):
        pull("maze")


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"profiles/v2.json": "{"}, f"{REPO}/games/maze/profiles/v2.json, line 1"),
        (game_files("other"), 'id is "other"'),
        (game_files("maze", url="index.html", root="/"), "outside its folder"),
        (game_files("maze", url="%2e%2e/other/index.html"), "outside its folder"),
        (game_files("maze", fast={"url": "../other/index.html"}), "outside its folder"),
    ],
)
def test_a_game_that_is_unfit_changes_nothing(outdated, unchanged, files, complaint):
    outdated.commit(shared({"maze": SECOND | files}))
    with pytest.raises(BadInput, match=complaint):
        pull("maze")


def test_a_dropped_connection_changes_nothing(hub, unchanged, monkeypatch):
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))

    def drop(request):
        if "v2.json" in request.line:
            request.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 99\r\n\r\n{")
            return True
        return False

    hub.before = drop
    with pytest.raises(CannotRun, match="no usable answer"):
        pull("maze")


def test_ctrl_c_changes_nothing_during_the_download_or_the_swap(unchanged, monkeypatch):
    def interrupt(event):
        if isinstance(event, Advanced):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pull("maze", interrupt)

    rename = Path.rename

    def halfway(source, target):
        if source.parent.name == "new":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", halfway)
    with pytest.raises(KeyboardInterrupt):
        pull("maze")


def test_the_next_pull_finds_a_game_that_a_kill_left_halfway(outdated):
    library = Library()
    write(library.user / "maze", {"profiles/v9.json": PROFILE})
    (library.user / ".maze.incoming/old").mkdir(parents=True)
    (library.user / "maze").rename(library.user / ".maze.incoming/old/maze")
    with pytest.raises(BadInput, match="--replace"):
        pull("maze")
    assert library.find("maze").versions() == [1, 9]


def test_a_bad_path_in_the_index_refuses_that_game_alone(hub):
    inside = [
        "../x",
        "./x",
        "a//b",
        "a\\b",
        "C:x",
        "a b",
        "nul.txt",
        "x.",
        "GAME.json",
        "game.json/x",
        "a/" * 30 + "b",
    ]
    paths = [*(f"games/game-{n}/{name}" for n, name in enumerate(inside)), "/tmp/x", "games/maze/x", "x"]
    games = {f"game-{n}": game_files(f"game-{n}") for n in range(len(paths))}

    def spoil(index):
        for entry in index["games"][:-1]:
            entry["files"][1]["path"] = paths[int(entry["id"].removeprefix("game-"))]

    hub.add(REPO, shared(games | {"maze": FIRST}, spoil))
    shown = Shelf.open(REPO).to_json()
    assert [game["id"] for game in shown["games"]] == ["maze"]
    assert all("is refused" in shown["broken"][id] for id in games)
    with pytest.raises(BadInput, match="is refused"):
        pull("game-0")
    assert (hub.asked("/games/game-"), tree(Library().user)) == ([], {})


def test_a_repo_cannot_write_the_users_logs_or_choices(outdated):
    planted = {"decisions/v1.jsonl": "theirs", "state.json": {"active": 1}, ".training.lock": "x"}
    outdated.commit(shared({"maze": SECOND | planted}))
    pull("maze")
    game = Library().find("maze")
    assert (game.folder / "decisions/v1.jsonl").read_text() == LOG["decisions/v1.jsonl"]
    assert (game.active_version(), states()) == (2, {"maze": "installed"})


def test_a_missing_page_script_is_named(hub):
    perception = {"adapter": "custom", "read": "seen", "script": "hook.js"}
    hub.add(REPO, shared({"maze": game_files("maze", perception=perception)}))
    with pytest.warns(IbgamerWarning, match=r"cannot play yet.*hook\.js"):
        pull("maze")


def test_what_cannot_be_read_is_explained(hub, monkeypatch):
    hub.add(REPO, shared({"maze": FIRST}))
    hub.add("a/empty", {})
    hub.add("a/newer", shared({}, lambda index: index.update(format=2)))
    hub.add("a/torn", {"index.json": b'{"games": ['})
    hub.add("a/private", shared({"maze": FIRST}), private=True)
    own("mine")
    monkeypatch.delenv("HF_TOKEN")
    for id, options, complaint in [
        ("mase", {}, 'Did you mean "maze"'),
        ("../maze", {}, "has no game"),
        ("maze", {"revision": "next"}, 'revision "next"'),
        ("maze", {"repo": "a/empty"}, "holds no library"),
        ("maze", {"repo": "a/newer"}, "Upgrade ibgamer"),
        ("maze", {"repo": "a/torn"}, "^index.json of a/torn, line 1"),
        ("maze", {"repo": "a/private"}, "private. Set HF_TOKEN"),
        ("maze", {"repo": "games"}, "is not a repo"),
    ]:
        with pytest.raises(BadInput, match=complaint):
            pull(id, **options)
    assert [path.name for path in Library().user.iterdir()] == ["mine"]


def test_a_hub_that_fails_or_hangs_is_an_error(hub, monkeypatch):
    def fail(request):
        raise Refused(503)

    hub.before = fail
    with pytest.raises(CannotRun, match="answered 503"):
        states()
    released = threading.Event()
    hub.before = lambda request: released.wait()
    monkeypatch.setenv("IBGAMER_HF_SECONDS", "0.05")
    with pytest.raises(CannotRun, match="timed out"):
        states()
    released.set()
