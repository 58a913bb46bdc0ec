from ibgamer.games.library import Library
from tests.share.support import REPO, own, student
from tests.support import ibgamer


def test_a_game_travels_by_push_pull_export_and_import(hub, become, tmp_path):
    own("maze", student(), name="[red]Maze\x1b[2J")
    pushed = ibgamer("library", "push", "--repo", REPO)
    assert f"Pushed to {hub.url}/{REPO} (private)" in pushed.out
    assert all(line.startswith("push: ") for line in pushed.err.splitlines())

    become("other")
    listed = ibgamer("library", "hf", IBGAMER_HF_REPO=REPO)
    assert listed.out.splitlines()[3].split() == [
        "maze",
        "[red]Maze\ufffd[2J",
        "rules;",
        "laya",
        "5",
        "147",
        "KB",
        "-",
    ]
    pulled = ibgamer("library", "pull", "maze", "--repo", f"{hub.url}/{REPO}", "--json")
    assert (pulled.json["commit"], pulled.json["games"][0]["was"]) == (hub.repos[REPO].head, "missing")
    assert "people you trust" in pulled.err
    assert ibgamer("library", "export", "maze", tmp_path / "out", "--json").json["versions"] == [1]

    become("third")
    assert "people you trust" in ibgamer("library", "import", tmp_path / "out").err
    assert Library().find("maze").versions() == [1]
