import re
import shutil

from tests.support import ROOT, ibgamer


def test_a_version_of_your_own_from_activating_to_removing(home):
    mine = home / "library/runner/profiles/v900.json"
    mine.parent.mkdir(parents=True)
    shutil.copy(ROOT / "library/runner/profiles/v1.json", mine)
    assert ibgamer("library", "activate", "runner", "v1").out == "runner now plays v1.\n"
    shown = ibgamer("library", "show", "runner", "--json").json
    assert (shown["activeVersion"], shown["versions"][-1]["version"]) == (1, 900)
    assert shown["source"] == "built-in and yours"
    text = ibgamer("library", "show", "runner", COLUMNS=80).out
    assert "v1 (active)" in text
    assert max(map(len, text.splitlines())) <= 80
    removed = ibgamer("library", "remove", "runner", "--json").json
    assert (removed["builtIn"], mine.exists()) == (True, False)
    assert list(home.glob("trash/*/runner/profiles/v900.json"))


def test_a_broken_game_does_not_hide_the_others(home):
    (home / "library/cave").mkdir(parents=True)
    (home / "library/cave/game.json").write_text("{")
    done = ibgamer("library", "list")
    assert (done.code, done.err.count("game.json, line 1")) == (0, 1)
    assert re.search(r"runner .* canvas2d .* built-in", done.out)
    listed = ibgamer("library", "games").json
    assert {game["id"] for game in listed["games"]} >= {"dino", "runner"}
    assert list(listed["broken"]) == ["cave"]


def test_env_fills_in_what_the_environment_leaves_out(tmp_path, home):
    lines = ["# mine", "export IBGAMER_LIBRARY_DIR='my games'", "what is this", "IBGAMER_HOME=ignored"]
    (tmp_path / ".env").write_text("\r\n".join(lines), encoding="utf-16", newline="")
    done = ibgamer("library", "activate", "runner", 1, cwd=tmp_path)
    assert done.err == "warning: .env, line 3: this is not NAME=value, so it is ignored.\n"
    assert (tmp_path / "my games/runner/state.json").is_file()
    assert str(home) in ibgamer("library", "remove", "runner", cwd=tmp_path).out
