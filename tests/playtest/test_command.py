import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ibgamer.cli.flagging import Flagging
from ibgamer.errors import CannotRun
from ibgamer.play.events import Progress
from ibgamer.play.playing import PlayOptions, play
from ibgamer.play.remote import Remote
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again
from ibgamer.playtest.flags import add_note, flags_of
from tests.cli.support import ibgamer
from tests.playtest.support import run, walker, walker_page
from tests.support import page


def test_a_dev_servers_bug_fails_the_gate_until_it_is_fixed(games, server, tmp_path):
    server.routes["/"] = walker_page("if (score === 2) throw new Error('<b>\\x1b[2Jtwo')")
    options = ["--seeds", 1, "--players", "real", "--shrink", 0, "--first", "--junit", tmp_path / "ci.xml"]
    done = ibgamer("playtest", walker(games).folder, "--url", server.url, *options, "--json")
    [finding] = done.json["findings"]
    assert (done.code, done.json["episodes"], finding["oracle"], finding["seed"]) == (1, 1, "errors", 1)
    assert "\x1b" not in done.err
    assert ElementTree.parse(tmp_path / "ci.xml").find(".//failure") is not None
    server.routes["/"] = walker_page()
    assert ibgamer("replay", finding["replay"]).out.startswith("Cured: Error: <b>")


def test_a_bare_page_is_probed_and_its_replay_outlives_a_move(tmp_path):
    script = """
        addEventListener("keydown", ({ code }) => {
          if (code === "Space") document.body.textContent = Number(document.body.textContent) + 1;
          if (document.body.textContent === "9") null.boom;
        });"""
    (tmp_path / "index.html").write_text(page(script, "<p>0</p>").replace("document.body", "document.all[4]"))
    options = ["--seeds", 1, "--seconds", 20, "--players", "explorer", "--shrink", 0, "--first"]
    done = ibgamer("playtest", tmp_path, *options, "--out", tmp_path / "out")
    assert (done.code, "reading 'boom'" in done.out) == (1, True)
    [replay] = Path(shutil.move(tmp_path / "out", tmp_path / "moved")).glob("findings/*.json")
    assert ibgamer("replay", replay, "--json").json["reproduced"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["runer"], 'Did you mean "runner"?'),
        (["runner", "--players", "exploror"], 'Did you mean "explorer"?'),
    ],
)
def test_bad_input_is_exit_2(arguments, message):
    done = ibgamer("playtest", *arguments)
    assert (done.code, message in done.err) == (2, True)


def test_an_address_with_no_page_is_no_finding(games, server):
    with pytest.raises(CannotRun, match="status 404"):
        run(games, walker(games), "idle", url=server.url)


def test_a_finding_of_the_fast_build_is_confirmed_on_the_real_one(games):
    game = walker(games, "if (ticks === 3) score = Infinity", fast={"url": "index.html?fast"})
    report = run(games, game, "idle", seconds=0.2)
    assert [played.fast for played in report.games] == [True]
    assert "fast" not in json.loads(Path(report.findings[0].replay).read_text())


def test_a_link_to_another_site_is_not_followed(games, server):
    server.routes["/"] = page("throw new Error('not ours')")
    report = run(games, walker(games, f"if (ticks === 3) location = '{server.url}'"), "idle", seconds=0.3)
    assert (report.passed, server.requests) == (True, [])


def test_shift_f_saves_a_flag_whose_replay_ends_there(games, pool, monkeypatch):
    game, episodes, make = walker(games, budgets={"gameSeconds": 200, "episodes": 1}), [], pool.episode
    monkeypatch.setattr(pool, "episode", lambda *given: episodes.append(make(*given)) or episodes[-1])
    options, pressed = PlayOptions(seeds=[1], watch=True, remote=Remote()), []

    def press(event):
        if flagging.flags:
            options.remote.stop()
        elif isinstance(event, Progress) and event.score and not pressed:
            pressed.append(pool.lanes.submit(episodes[0].tab.page.keyboard.press("Shift+F")))

    flagging = Flagging(game, options, press)
    play(game, options, pool, flagging.hear)
    add_note(flagging.flags[0], "the coin is late")
    [flag] = flags_of(game)
    assert (flag.note, flag.state["mode"], Path(flag.screenshot).is_file()) == (
        "the coin is late",
        "walk",
        True,
    )
    replay = Replay.load(Path(flag.replay))
    assert replay.game_ms == flag.game_ms
    assert play_again(replay, game, ReplayOptions(), pool).reproduced
