import hashlib
import json

import pytest
from huggingface_hub import ModelCard

from ibgamer.errors import BadInput, CannotRun, IbgamerWarning
from ibgamer.games.checkpoints import find_checkpoint
from ibgamer.games.library import Library
from ibgamer.share.pushing import own_games
from tests.share.stand_in import TOKEN, Refused
from tests.share.support import CHECKPOINT, HASH, REPO, game_files, own, pull, push, shared, student, write
from tests.support import PROFILE


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The user's home folder."""
    folder = tmp_path / "people/zoë x"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    return folder


def names(repo, id):
    return {path.removeprefix(f"games/{id}/") for path in repo.files if path.startswith(f"games/{id}/")}


def test_a_push_is_one_commit_to_a_new_private_repo_with_only_what_plays(hub):
    results = {"mean": 6.666, "scores": [6.666], "gameSeconds": 1, "measuredAt": "now"}
    kept = {"profiles/v1.json": PROFILE | {"results": results}, "profiles/v2.json": PROFILE, "hook.js": ""}
    kept |= {"golden/a.yaml": "a", "playtest.yaml": "b", "samples/screenshot.png": "c", **student()}
    left = {"decisions/a.jsonl": "{}", "notes.txt": "", ".env": "", f"{CHECKPOINT}/resume.pt": ""}
    for other in (f"v1-{HASH}-r1", "v1-00000000-r0", f"v2-{HASH}-r0"):  # Worse, stale, and not active.
        left |= student(f"laya/{other}", mean=1)
    perception = {"adapter": "custom", "read": "seen", "script": "hook.js"}
    own("maze", kept | left, name="Maze | <b>2</b>", perception=perception).activate(1)

    done = push("maze")

    repo = hub.repos[REPO]
    assert (repo.private, len(repo.commits), done.commit) == (True, 2, repo.head)
    assert names(repo, "maze") == {"game.json", *kept}
    assert json.loads(repo.files["games/maze/game.json"])["activeVersion"] == 1
    [entry] = repo.index["games"]
    assert entry["plays"] == [
        {"engine": "rules", "live": False, "version": 1, "mean": 6.67},
        {"engine": "laya", "live": False, "version": 1, "checkpoint": f"v1-{HASH}-r0", "mean": 5},
    ]
    stored = {path: data for path, data in repo.files.items() if path.startswith("games/")}
    assert {(file["path"], file["size"], file["sha256"]) for file in entry["files"]} == {
        (path, len(data), hashlib.sha256(data).hexdigest()) for path, data in stored.items()
    }
    assert (entry["versions"], entry["size"]) == ([1, 2], sum(map(len, stored.values())))
    card = ModelCard(repo.files["README.md"].decode())
    assert card.data.license == "mit"
    assert r"| Maze \| \<b\>2\</b\> | `maze` |" in card.text
    assert "people you trust" in card.text
    assert b"someone" in repo.files["LICENSE"]


def test_a_game_with_its_own_page_and_student_plays_for_someone_else(hub, become, games):
    push("runner", public=True)
    assert not hub.repos[REPO].private
    built_in = Library().find("runner")
    expected = games.play(built_in, seconds=2).result.digest
    become("other")
    pull("runner")
    game = Library().find("runner")
    assert game.roots == (game.folder,)
    assert games.play(game, seconds=2).result.digest == expected
    assert find_checkpoint(game, game.profile(game.active_version()), "mlp")
    assert own_games(Library()) == []


def test_a_later_push_deletes_in_the_same_commit_and_leaves_the_rest_alone(hub):
    theirs = shared({"maze-2": game_files("maze-2")}, lambda index: index["games"][0].update(stars=3))
    repo = hub.add(REPO, theirs, private=True)
    entry = repo.index["games"][0]
    game = own("maze", student() | {"windows/old.json": {}})
    push("maze")
    (game.folder / "windows/old.json").unlink()

    assert push("maze").deleted == ["games/maze/windows/old.json"]

    assert (len(repo.commits), len(hub.asked("^PUT"))) == (3, 1)
    assert names(repo, "maze") == {"game.json", "profiles/v1.json", *student()}
    assert repo.index["games"][1] == entry
    assert all(repo.files[path] == theirs[path] for path in theirs.keys() - {"index.json", "README.md"})
    assert ModelCard(repo.files["README.md"].decode()).data.license == "other"
    assert not push("maze").changed
    assert len(repo.commits) == 3


def overtake(hub, files):
    """Someone else commits just ahead of the next commit."""

    def race(request):
        if "/commit/" in request.line:
            hub.before = lambda request: False
            hub.repos[REPO].commit(files)

    hub.before = race


def test_a_push_that_is_overtaken_keeps_both_games(hub):
    own("maze")
    overtake(hub, shared({"snake": game_files("snake")}))
    push("maze")
    repo = hub.repos[REPO]
    assert [game["id"] for game in repo.index["games"]] == ["maze", "snake"]
    assert names(repo, "snake") == names(repo, "maze") == {"game.json", "profiles/v1.json"}
    assert repo.files["LICENSE"].startswith(b"Elastic")


def test_a_push_that_is_overtaken_by_the_same_game_stops(hub):
    own("maze")
    theirs = shared({"maze": game_files("maze", name="Theirs")})
    overtake(hub, theirs)
    with pytest.raises(CannotRun, match="have not pulled or pushed"):
        push("maze")
    assert hub.repos[REPO].files == theirs


def test_a_game_is_pushed_only_on_top_of_what_its_user_has_seen(hub, become):
    become("ann")
    anns = own("maze")
    push("maze")
    become("bob")
    pull("maze")
    write(Library().user / "maze", {"profiles/v2.json": PROFILE | {"note": "Bob's"}})
    push("maze")
    repo = hub.repos[REPO]
    assert names(repo, "maze") == {"game.json", "profiles/v1.json", "profiles/v2.json"}
    become("ann")
    write(anns.folder, {"profiles/v2.json": PROFILE | {"note": "Ann's"}})
    with pytest.raises(CannotRun, match="--replace"):
        push("maze")
    assert b"Bob's" in repo.files["games/maze/profiles/v2.json"]
    push("maze", replace=True)
    assert b"Ann's" in repo.files["games/maze/profiles/v2.json"]


def test_a_failed_upload_commits_nothing(hub):
    def fail(request):
        if request.command == "PUT":
            raise Refused(400)

    own("maze", student())
    hub.before = fail
    with pytest.raises(CannotRun, match="Error while uploading"):
        push("maze")
    assert list(hub.repos[REPO].files) == [".gitattributes"]


def test_a_pulled_game_keeps_its_licence_in_another_repo(hub, tmp_path):
    hub.add("first/games", shared({"maze": game_files("maze")}))
    pull("maze", repo="first/games")
    write(tmp_path, {"terms.txt": "My terms.".encode("utf-16")})
    push("maze", licence=tmp_path / "terms.txt")
    files = hub.repos[REPO].files
    assert (files["LICENSE"], files["games/maze/LICENSE"]) == (b"My terms.", b"Elastic License 2.0\r\n")
    assert b"(games/maze/LICENSE)" in files["README.md"]


def test_local_paths_are_stripped_and_the_users_files_stay_as_they_are(hub, user, home):
    note = f"See {user}/runs/a.txt, then {home}/runs/b.txt."
    teacher = "/* a/b */ () => 'wait' /* c/d */"
    files = student() | {
        "profiles/v1.json": PROFILE | {"note": note, "teacher": teacher},
        f"{CHECKPOINT}/training.json": {
            "base": "/opt/models/multilingual",
            "data": [r"C:\Users\zoe\rows.jsonl"],
        },
        "samples/setup.json": {"from": f"{user}/work/reply.json", "sprite": "/assets/bird.png"},
    }
    game = own("maze", files | {"index.html": ""}, url=f"{home}/library/maze/index.html?level=2")
    push("maze")

    def pushed(name):
        return json.loads(hub.repos[REPO].files[f"games/maze/{name}"])

    assert pushed("profiles/v1.json") == PROFILE | {
        "note": "See ~/runs/a.txt, then b.txt.",
        "teacher": teacher,
    }
    assert pushed(f"{CHECKPOINT}/training.json") == {"base": "multilingual", "data": ["rows.jsonl"]}
    assert pushed("samples/setup.json") == {"from": "reply.json", "sprite": "/assets/bird.png"}
    assert pushed("game.json")["url"] == "index.html?level=2"
    assert game.profile(1).note == note


def test_the_home_folder_or_a_key_stops_a_push_before_the_hub_hears_of_it(hub, user, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "key-of-the-engine")
    shaped = "hf_" + "a1" * 17
    leaks = {
        "profiles/v1.json": (PROFILE | {"instructions": f"Read\n{user}/a."}, ", line 1: your home folder"),
        "golden/a.yaml": (f"a: 1\nb: {user}".encode("utf-16"), ": your home folder"),
        "samples/a.png": (b"\0" + user.as_uri().encode(), ": your home folder"),
        "samples/setup.json": ({"key": "key-of-the-engine"}, ", line 1: the value of TYPESAFE_API_KEY"),
        "playtest.yaml": (f"\n\n{TOKEN}", ", line 3: your Hugging Face token"),
        "training.json": ({"note": f"use\n{shaped}"}, ", line 1: a Hugging Face token"),
    }
    own("maze", {name: content for name, (content, _) in leaks.items()})
    with pytest.raises(BadInput, match="Nothing was pushed") as refusal:
        push("maze")
    said = str(refusal.value)
    assert [name for name, (_, finding) in leaks.items() if f"maze/{name}{finding}" not in said] == []
    assert not any(secret in said for secret in (TOKEN, shaped, "key-of-the-engine"))
    assert hub.requests == []


@pytest.mark.parametrize("folder", ["/root", "/"])
def test_a_short_home_folder_is_not_found_in_an_address(hub, monkeypatch, folder):
    monkeypatch.setenv("HOME", folder)
    own("maze", {"golden/a.yaml": "/rooted task-" + "a" * 40}, url="https://games.example/root/")
    assert push("maze", dry_run=True).entries[0].url == "https://games.example/root/"
    assert hub.requests == []


def test_a_link_is_never_followed_out_of_the_game(hub, tmp_path):
    write(tmp_path, {"private/diary.txt": "Dear diary"})
    game = own("maze", {"index.html": ""}, url="index.html")
    (game.folder / "diary.txt").symlink_to(tmp_path / "private/diary.txt")
    (game.folder / "samples").symlink_to(tmp_path / "private")
    with pytest.warns(IbgamerWarning, match="Links"):
        push("maze")
    assert names(hub.repos[REPO], "maze") == {"game.json", "index.html", "profiles/v1.json"}


def test_a_repo_that_is_already_public_is_said_to_be(hub):
    hub.add(REPO, {})
    own("maze")
    with pytest.warns(IbgamerWarning, match="anyone can read"):
        assert push("maze").public


def test_what_cannot_be_pushed_is_explained(hub, monkeypatch):
    model = hub.add("me/model", {"README.md": b"Mine", "model.safetensors": b""}, private=True)
    newer = hub.add("me/newer", shared({}, lambda index: index.update(format=2)), private=True)
    own("maze")
    own("elsewhere", url="../maze/index.html")
    own("pageless", url="index.html")
    own("spaced", {"samples/a b.png": ""})
    for ids, options, complaint in [
        (["maze"], {"repo": None}, "Name the repo"),
        ([], {}, "no game of your own"),
        (["maze"], {"repo": "me/model"}, "is not a library"),
        (["maze"], {"repo": "me/newer"}, "Upgrade ibgamer"),
        (["maze", "elsewhere"], {}, "outside its folder"),
        (["pageless"], {}, "would not play"),
        (["spaced"], {}, "samples/a b.png"),
    ]:
        with pytest.raises(BadInput, match=complaint):
            push(*ids, **options)
    monkeypatch.setenv("HF_TOKEN", "a-token-that-is-wrong")
    with pytest.raises(CannotRun, match="one that may write"):
        push("maze")
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(CannotRun, match="needs a Hugging Face token"):
        push("maze")
    assert (len(hub.repos), len(model.commits), len(newer.commits)) == (2, 1, 1)
