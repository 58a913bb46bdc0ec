import re
from pathlib import Path

import pytest

from ibgamer.cli.options import parse_seeds
from ibgamer.errors import BadInput
from ibgamer.files import read_json
from tests.cli.support import ibgamer
from tests.support import ROOT, action, page

# The seed decides the ending: Math.random starts at 0.14, 0.63 and 0.51 for the seeds 101, 202 and 303.
ENDINGS = page("""const luck = Math.random(); score = 3; seen = {};
setTimeout(() => { if (luck < 0.2) over = true; else if (luck > 0.6) score = 10; }, 200);""")
SCORE = {"label": "[b]points", "expression": "({score, over: window.over})", "max": 10}


def test_the_json_of_play_and_its_replay(home):
    done = ibgamer("play", "runner", "--seeds", "7,3-4,7", "--seconds", 2, "--jobs", 2, "--json")
    report = done.json
    assert (done.code, done.err) == (0, "")
    assert (report["game"], report["engine"], type(report["version"])) == ("runner", "rules", int)
    episodes = report["episodes"]
    assert [episode["seed"] for episode in episodes] == [7, 3, 4, 7]
    assert report["mean"] == sum(episode["score"] for episode in episodes) / 4 > 0
    assert {(item["ended"], item["steps"], item["gameMs"]) for item in episodes} == {("time-up", 63, 2016)}
    assert episodes[0]["digest"] == episodes[3]["digest"] != episodes[1]["digest"]
    assert {Path(episode["replay"]) for episode in episodes} == set(home.glob("runs/runner/*/*.json"))
    assert len({episode["replay"] for episode in episodes}) == 4
    again = ibgamer("replay", episodes[1]["replay"], "--json")
    assert (again.code, again.json["reproduced"], again.json["digest"]) == (0, True, episodes[1]["digest"])


@pytest.mark.parametrize("game", ["pac-man", "2048"])
def test_games_from_npm(game):
    options = ["--engine", "random", "--seed", 1, "--seconds", 5, "--json"]
    done = ibgamer("play", ROOT / "benchmarks/games" / game, *options)
    [episode] = done.json["episodes"]
    assert (done.code, episode["ended"]) == (0, "time-up")
    assert episode["score"] > 0
    assert ibgamer("replay", episode["replay"]).out.startswith(f"Reproduced: {game}, seed 1")


def test_the_table_says_why_each_game_ended(games):
    done = ibgamer("play", games.make(ENDINGS, score=SCORE).folder, "--seeds", "101,202,303", COLUMNS=80)
    title, heading, _, *rows, mean, replays = done.out.splitlines()
    assert (title, heading.split()[:3]) == ("Sample v1, rules", ["seed", "[b]points", "ended"])
    assert [re.split(r"\s{2,}", row.strip())[:4] for row in rows] == [
        ["101", "3", "game over", "0.2 s"],
        ["202", "10", "won", "0.2 s"],
        ["303", "3", "time's up", "1.0 s"],
    ]
    assert mean == "Mean: 5.33"
    assert len(list(Path(replays.removeprefix("Replays: ")).iterdir())) == 3


def test_tick_episodes_version_and_verbose(games):
    game = games.make(page("seen = {x: 1}"))
    game.add_version(game.profile(1).changed(teacher="() => 'nothing'"))
    options = ["--profile-version", 1, "--tick", 250, "--seed", 8, "--episodes", 2, "--verbose", "--json"]
    done = ibgamer("play", game.folder, *options)
    assert [(episode["seed"], episode["steps"]) for episode in done.json["episodes"]] == [(8, 4), (9, 4)]
    decisions = [line.split() for line in done.err.splitlines() if line.startswith("seed 9")]
    assert decisions == [["seed", "9", f"{step / 4:.3f}", "s", "wait", '{"x":1}'] for step in range(4)]


def test_notes_are_said_once_and_cannot_drive_the_terminal(games):
    script = """seen = {advice: 1}; alert("hello"); confirm("sure?"); new Image().src = "gone.png";
    setInterval(() => { score = 5; throw new Error("\\x1b[2J[red]oops") }, 400);"""
    done = ibgamer("play", games.make(page(script)).folder, "--seeds", "1-2")
    assert (done.code, done.out.count("time's up"), done.out.count("Mean: 5")) == (0, 2, 1)
    assert done.err.count("the game threw: Error: \ufffd[2J[red]oops (4 times)") == 1
    for words in ("dismissed: alert(hello)", "stripped from the state: advice", "gone.png (status 404)"):
        assert done.err.count(words) == 1


def test_measure_saves_results_and_play_notices_a_changed_page(games):
    script = "seen = 1; score = fetch('level.txt').then((r) => r.text()).then((text) => score = text / 3);"
    files = {"main.js": script, "level.txt": "1"}
    game = games.make('<script src="main.js"></script>', files=files, trainSeeds=[4], testSeeds=[5, 6])
    before = read_json(game.profile_path(1))
    done = ibgamer("measure", game.folder, "--json")
    after = read_json(game.profile_path(1))
    results = after.pop("results")
    assert (done.code, after, done.json["results"]) == (0, before, results)
    assert (results["seeds"], results["scores"], results["test"]["seeds"]) == ([4], [0.33], [5, 6])
    assert results["random"]["mean"] == 0.33

    def warning():
        done = ibgamer("play", game.folder, "--seed", 4)
        assert done.code == 0
        return done.err

    assert warning() == ""
    (game.folder / "level.txt").write_text("6")
    assert "scored 0.33 on seed 4 in training, and 2 now" in warning()
    (game.folder / "main.js").write_text("seen = 2")
    assert "The page has changed since v1 was trained: /main.js" in warning()


def test_measure_prints_a_table_and_tries_lags(games):
    game = games.make(page("seen = 1; score = 1234"), trainSeeds=[1], testSeeds=[2])
    done = ibgamer("measure", game.folder, "--lag", 40)
    assert re.search(r"test seeds, lagged +1,234 +1,234", done.out)
    assert game.profile(1).results.realtime.lag_points == [40]


def test_a_failed_measurement_saves_nothing(games):
    game = games.make(page("seen = 1"), profile={"teacher": "() => nothing"}, trainSeeds=[1])
    done = ibgamer("measure", game.folder)
    assert (done.code, done.out, game.profile(1).results) == (1, "", None)
    assert "teacher: it never worked" in done.err


def test_a_replay_needs_no_profile_and_follows_a_game_that_moved(games, tmp_path):
    script = "seen = score = 0; onkeydown = () => seen = ++score"
    profile = {"actions": [action("wait"), action("hit", keys=["x"])]}
    game = games.make(page(script), profile=profile)
    [episode] = ibgamer("play", game.folder, "--engine", "random", "--seed", 1, "--json").json["episodes"]
    game.profile_path(1).unlink()
    (tmp_path / "elsewhere").mkdir()
    moved = game.folder.rename(tmp_path / "elsewhere" / game.id)
    lost = ibgamer("replay", episode["replay"])
    assert (lost.code, "Name its folder with --game" in lost.err) == (2, True)
    picture = tmp_path / "new/end.png"
    found = ibgamer("replay", episode["replay"], "--game", moved, "--screenshot", picture, "--json")
    assert (found.code, found.json["score"], picture.read_bytes()[1:4]) == (0, episode["score"], b"PNG")
    (moved / "index.html").write_text(page(script.replace("++", "--")))
    changed = ibgamer("replay", episode["replay"], "--game", moved)
    assert (changed.code, changed.out.startswith("Not reproduced")) == (1, True)
    assert "The page has changed since: /index.html" in changed.out


def test_check_passes_a_game_that_repeats():
    done = ibgamer("check", "runner", "--seconds", 3, "--parallel", "--json")
    assert (done.code, done.json["same"], done.json["difference"]) == (0, True, None)


def test_check_names_the_step_and_field_that_differ(games):
    script = "seen = {luck: 0}; setTimeout(() => seen.luck = Math.random(), 100)"
    folder = games.make(page(script), seedable=False).folder
    done = ibgamer("check", folder, "--seconds", 0.5, "--json")
    difference = done.json["difference"]
    assert (done.code, done.json["same"], difference["step"]) == (1, False, 3)
    assert "luck" in difference["field"]
    assert difference["cause"] in ibgamer("check", folder, "--seconds", 0.5).out


def test_lists_of_seeds():
    assert parse_seeds("1-3, 33,0,") == [1, 2, 3, 33, 0]
    for text in ("", "3-1", "-1", "1.5", "a", "2147483647", "1-200000"):
        with pytest.raises(BadInput, match="--seeds"):
            parse_seeds(text)
