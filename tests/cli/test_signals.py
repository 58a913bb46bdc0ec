"""However a command ends, it leaves no process and no temporary file."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from tests.cli.support import ibgamer, remarks
from tests.support import page

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Running:
    def __init__(self, game, scratch):
        self.scratch = scratch
        self.started = set()
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "ibgamer",
                "play",
                game.folder,
                "--seed",
                "1",
                "--seconds",
                "86400",
                "--json",
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"TMPDIR": str(scratch), "IBGAMER_HANG_SECONDS": "200"},
            start_new_session=True,
            # A test run in the background has these ignored, and would hand that on.
            preexec_fn=lambda: [signal.signal(one, signal.SIG_DFL) for one in (signal.SIGINT, signal.SIGHUP)],
        )

    def alive(self, mark=""):
        """Of the processes that it has started, those with this in their command line."""
        with contextlib.suppress(psutil.Error):
            if self.process.poll() is None:
                self.started.update(psutil.Process(self.process.pid).children(recursive=True))
        found = []
        for process in self.started:
            with contextlib.suppress(psutil.Error):
                running = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
                found += [process] * (running and mark in " ".join(process.cmdline()))
        return found

    def send(self, number, whole_group=False):
        self.alive()
        (os.killpg if whole_group else os.kill)(self.process.pid, number)

    def finish(self, folders="*"):
        out, err = self.process.communicate(timeout=90)
        wait_for(lambda: not self.alive())
        assert list(self.scratch.glob(folders)) == []
        return self.process.returncode, out, remarks(err)


@pytest.fixture
def start(games, server):
    """Starts a game that calls the server after 20 s of game time, and then does `then`."""
    started = []

    def start(then="", wait=True):
        script = f"seen = 1; setTimeout(() => fetch('/playing').then(() => {{ {then} }}), 20000)"
        server.routes = {"/": page(script), "/playing": ""}
        started.append(Running(games.make(url=server.url), Path(scratch)))
        if wait:
            wait_for(lambda: ("GET", "/playing") in server.requests)
        return started[-1]

    # Short, because a browser puts a socket there.
    with tempfile.TemporaryDirectory() as scratch:
        yield start
        for running in started:
            for process in running.alive():
                process.kill()
            running.process.kill()


@pytest.mark.parametrize(
    ("name", "whole_group"), [("SIGINT", True), ("SIGTERM", False), ("SIGTERM", True), ("SIGHUP", True)]
)
def test_a_game_that_is_stopped_is_reported_and_saved(start, server, name, whole_group):
    running = start("setTimeout(() => fetch('/later'), 200000)")
    wait_for(lambda: ("GET", "/later") in server.requests)
    running.send(getattr(signal, name), whole_group)
    code, out, err = running.finish()
    [episode] = json.loads(out)["episodes"]
    assert (code, episode["ended"], "Traceback" in err) == (130, "stopped", False)
    assert name != "SIGINT" or ibgamer("replay", episode["replay"]).code == 0


@pytest.mark.parametrize("moment", ["run-driver", "--remote-debugging-pipe", "--type=renderer"])
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_while_it_is_starting(start, name, moment):
    running = start(wait=False)
    wait_for(lambda: running.alive(moment))
    running.send(getattr(signal, name), whole_group=name == "SIGINT")
    code, _, err = running.finish()
    assert name == "SIGKILL" or (code, err) == (130, "")


@pytest.mark.parametrize("names", [["SIGINT", "SIGINT"], ["SIGKILL"]], ids=["twice", "killed"])
def test_while_the_page_hangs(start, names):
    running = start("for (;;);")
    for name in names:
        running.send(getattr(signal, name))
        time.sleep(0.01)
    assert "Traceback" not in running.finish()[2]


@pytest.mark.parametrize(
    ("victim", "words"),
    [("--type=renderer", "crashed"), ("--user-data-dir", "closed"), ("run-driver", "closed")],
)
def test_when_one_of_its_processes_dies(start, victim, words):
    running = start()
    for process in running.alive(victim):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    # Only Playwright's driver knows its other folder, which is empty.
    result, _, err = running.finish("*profile*" if victim == "run-driver" else "*")
    assert (result, err.count("\n"), words in err) == (1, 1, True), err
