"""Each mistake earns one message, on standard error, and exit code 2."""

import socket
import subprocess
import sys

import pytest

from tests.cli.support import ibgamer
from tests.support import page

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")


def refusal(*arguments, **environment):
    done = ibgamer(*arguments, "--json", **environment)
    assert done.code == 2, done
    assert done.err == f"error: {done.json['error']}\n"
    return done.err


@pytest.mark.parametrize(
    ("arguments", "environment", "words"),
    [
        ("play runer", {}, 'Did you mean "runner"?'),
        ("play runner --engine rule", {}, 'Did you mean "rules"?'),
        ("play runner", {"IBGAMER_ENGINE": "other"}, '"other" (from IBGAMER_ENGINE)'),
        ("play runner --profile-version 999", {}, "runner has no version 999"),
        ("play runner --seeds 1-3 --seed 2", {}, "leave out --seed"),
        ("play runner --lag 90-45", {}, '--lag is "90-45"'),
        ("play runner --mirror nowhere", {}, "nowhere is not a folder"),
        ("play runner", {"IBGAMER_HANG_SECONDS": "soon"}, "IBGAMER_HANG_SECONDS must be a number"),
        ("play runner", {"IBGAMER_BROWSER": "nowhere"}, 'IBGAMER_BROWSER is "nowhere"'),
        ("play runner --seeds 1-4", {"IBGAMER_BROWSER": sys.executable}, "did not start"),
        ("replay nowhere.json", {}, "Cannot read nowhere.json"),
        ("library activate runner latest", {}, '"latest" is not a version'),
    ],
)
def test_a_wrong_name_or_setting(arguments, environment, words):
    assert words in refusal(*arguments.split(), **environment)


def test_a_wrong_option_gives_json_too():
    done = ibgamer("play", "runner", "--sed", 1, "--json")
    assert (done.code, "--seed" in done.err, "--sed" in done.json["error"]) == (2, True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere browsers are found in fixed places")
def test_no_browser(tmp_path):
    message = refusal("play", "runner", PATH=tmp_path, PLAYWRIGHT_BROWSERS_PATH=tmp_path, IBGAMER_BROWSER="")
    assert "No browser was found. Run `playwright install chromium`" in message


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"start": [{"press": ["Spce"]}]}, 'game.json: start[0].press[0]: there is no key named "Spce"'),
        ({"files": {"profiles/v1.json": "[]"}}, "v1.json: the file should be an object"),
        ({"profile": False}, "has no profile yet"),
        ({"profile": {"extractor": "(raw) => {"}}, "v1.json: extractor: does not compile"),
        (
            {"perception": {"adapter": "custom", "read": "a b"}},
            "game.json: perception.read: does not compile",
        ),
    ],
)
def test_a_wrong_file(games, changes, words):
    assert words in refusal("play", games.make(**changes).folder, "--seeds", "1-50")


def test_an_unreachable_page(games):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        assert f"Cannot open {url}" in refusal("play", games.make(url=url).folder, "--seeds", "1-50")


def test_a_home_that_cannot_be_written_costs_only_the_replays(games, tmp_path):
    folder, blocked = games.make(page("seen = 1; score = 7")).folder, tmp_path / "file"
    blocked.touch()
    done = ibgamer("play", folder, "--seeds", "1-2", "--json", IBGAMER_HOME=blocked)
    assert [(episode["score"], episode["replay"]) for episode in done.json["episodes"]] == [(7, None)] * 2
    assert (done.code, done.err.count("\n"), f"Cannot write {blocked}" in done.err) == (0, 1, True)
    assert f"Cannot write in {blocked}" in refusal("play", folder, "--record", blocked)
    assert f"Cannot write in {blocked}" in refusal("measure", "runner", IBGAMER_HOME=blocked)


def shell(line):
    script = line.replace("ibgamer", '"$0" -m ibgamer')
    return subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)


@posix
def test_a_full_disk_leaves_the_old_file(home):
    state = home / "library/runner/state.json"
    state.parent.mkdir(parents=True)
    state.write_text("{}")
    done = shell("ulimit -f 0; ibgamer library activate runner 1")
    assert (done.returncode, done.stderr) == (2, f"error: Cannot write {state}: File too large.\n")
    assert (state.read_text(), list(state.parent.iterdir())) == ("{}", [state])


@posix
@pytest.mark.parametrize("option", ["", "--json"])
def test_output_that_nobody_reads(option):
    assert shell(f"ibgamer library list {option} | true").stderr == ""


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("option", ["", "--json"])
def test_output_to_a_full_disk(option):
    done = shell(f"ibgamer library list {option} > /dev/full")
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)
