import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from ibgamer.llm import process
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.trainer import Trainer, TrainerFailed, TrainerStopped
from tests.llm.stand_ins import GOOD, GOOD_TEXT, REQUEST, claude_says, record, until

CLAUDE = TrainerChoice("claude-code")
ASK = """
import pathlib, signal, sys
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.request import Request
from ibgamer.llm.trainer import Trainer
signal.signal(signal.SIGINT, signal.default_int_handler)
Trainer(TrainerChoice("claude-code"), pathlib.Path(sys.argv[1])).ask(Request("setup", "", {}))
"""

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")


def gone(run) -> bool:
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(alive, run["pids"]))


def test_the_time_limit_ends_every_descendant_and_is_told_to_the_next_attempt(claude, work, monkeypatch):
    monkeypatch.setenv("IBGAMER_TRAINER_TIMEOUT_MINUTES", "0.04")
    claude.script({"sleep": 60, "children": [False, True]}, claude_says(GOOD_TEXT))
    assert Trainer(CLAUDE, work).ask(REQUEST) == GOOD
    first, second = claude.runs
    until(lambda: gone(first))
    assert record(work / "01-improve")["outcome"] == "time-limit"
    assert "within the time limit of 2.4 seconds" in second["stdin"]
    assert second["arguments"][-2:] == ["--effort", "medium"]


@posix
def test_a_child_left_behind_neither_delays_the_reply_nor_lives_on(claude, work):
    claude.script(claude_says(GOOD_TEXT) | {"children": [False]})
    assert Trainer(CLAUDE, work).ask(REQUEST) == GOOD
    until(lambda: gone(claude.runs[0]))


def test_another_thread_can_stop_a_call(claude, work):
    claude.script({"sleep": 60, "children": [False]})
    trainer = Trainer(CLAUDE, work)
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(trainer.ask, REQUEST)
        until(lambda: claude.runs)
        trainer.stop()
        with pytest.raises(TrainerStopped):
            reply.result(20)
    until(lambda: gone(claude.runs[0]))


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_client_ends_with_us(claude, work, tmp_path, monkeypatch, name):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    claude.script({"sleep": 60, "children": [False]})
    with subprocess.Popen([sys.executable, "-c", ASK, work], stderr=subprocess.DEVNULL) as asking:
        until(lambda: claude.runs)
        asking.send_signal(getattr(signal, name))
    until(lambda: gone(claude.runs[0]))


def test_a_client_that_floods_its_output_is_stopped(claude, work, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT_BYTES", 1000)
    claude.script({"events": ["x" * 200_000], "sleep": 60})
    with pytest.raises(TrainerFailed, match="printed more than"):
        Trainer(CLAUDE, work).ask(REQUEST)
