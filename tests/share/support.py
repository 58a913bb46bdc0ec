"""Games in a library, and in a repo as IronBee Gamer lays it out."""

import hashlib
import json
import random

from ibgamer.games.library import Library
from ibgamer.games.profile import Profile
from ibgamer.share import pulling, pushing
from ibgamer.share.shelf import Shelf
from tests.support import DEFINITION, PROFILE

REPO = "someone/games"
HASH = Profile.parse(PROFILE, "The sample").hash
CHECKPOINT = f"laya/v1-{HASH}-r0"
WEIGHTS = random.Random(1).randbytes(150_000)


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))


def tree(folder):
    """Every file and folder, hidden or not."""
    return {
        path.relative_to(folder).as_posix(): path.is_dir() or path.read_bytes() for path in folder.rglob("*")
    }


def game_files(id, files=None, **definition):
    return {
        "game.json": {"id": id, **DEFINITION, "url": "https://games.example/play/", **definition},
        "profiles/v1.json": PROFILE,
    } | (files or {})


def student(name=CHECKPOINT, mean=5):
    return {
        f"{name}/model.safetensors": WEIGHTS,
        f"{name}/rl_agent_config.json": {"encoder": "some/encoder"},
        f"{name}/distill.json": {"student": {"mean": mean, "scores": [mean]}},
    }


def own(id, files=None, **definition):
    write(Library().user / id, game_files(id, files, **definition))
    return Library().find(id)


def shared(games, edit=lambda index: None):
    """A repo's files. `games` has each game's files by its id; `edit` may change the index."""
    files, entries = {"README.md": b"# Games\n", "LICENSE": b"Elastic License 2.0\r\n"}, []
    for id, contents in sorted(games.items()):
        mine = {f"games/{id}/{name}": as_bytes(content) for name, content in contents.items()}
        listed = [
            {"path": path, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
            for path, data in mine.items()
        ]
        plays = [
            {"engine": "rules", "live": False, "version": 1, "mean": 1485},
            {"engine": "laya", "live": True, "lagMs": 50, "checkpoint": f"v1-{HASH}-r0", "mean": 1400.25},
            {"engine": "jev", "live": False},
        ]
        about = {"id": id, "name": id.title(), "url": "https://games.example/", "goal": "Do well."}
        sizes = {
            "files": listed,
            "size": sum(map(len, mine.values())),
            "pushedAt": "2026-10-01T10:00:00.000Z",
        }
        entries.append(
            about | {"scoreLabel": "points", "activeVersion": 1, "versions": [1], "plays": plays} | sizes
        )
        files |= mine
    index = {"format": 1, "updatedAt": "2026-10-01T10:00:00.000Z", "games": entries}
    edit(index)
    return files | {"index.json": as_bytes(index)}


def pull(id, *listener, repo=REPO, revision=None, **options):
    return pulling.pull(Shelf.open(repo, revision), id, *listener, **options)


def push(*ids, repo=REPO, **options):
    return pushing.push([Library().find(id) for id in ids], pushing.PushOptions(repo, **options))


def states(repo=REPO):
    return {game["id"]: game["state"] for game in Shelf.open(repo).to_json()["games"]}
