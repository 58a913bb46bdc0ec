"""A game that is watched and controlled from another thread."""

import contextlib
import io
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import pytest
from PIL import Image

from ibgamer.errors import BadInput
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.events import Phase, Traced
from ibgamer.play.playing import PlayOptions, play
from ibgamer.play.remote import Remote
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again
from tests.support import action, page

# The canvas's redness counts frames, and `seen.log` has what the game noticed by polling once a frame.
BOARD = page(
    """
    const held = new Set(), paint = document.querySelector("canvas").getContext("2d");
    window.seen = {frames: 0, log: [""], pointer: []};
    onkeydown = (e) => held.add(e.code);
    onkeyup = (e) => held.delete(e.code);
    onpointerdown = onpointerup = onpointermove = (e) => seen.pointer.push([e.type, e.clientX, e.clientY]);
    (function frame() {
      const keys = [...held].join();
      if (keys !== seen.log.at(-1)) seen.log.push(keys);
      paint.fillStyle = `rgb(${(++seen.frames % 8) * 32}, 0, 0)`;
      paint.fillRect(0, 0, 200, 200);
      requestAnimationFrame(frame);
    })();
    """,
    '<canvas width="200" height="200" style="position: absolute; left: 100px; top: 50px"></canvas>',
)
HOLDS_A = {"actions": [action("hold", keys=["a"])], "teacher": "() => 'hold'"}


@dataclass
class Viewer:
    frames: list = field(default_factory=list)
    trace: list = field(default_factory=list)
    report: object = None

    @property
    def state(self):
        return json.loads(self.trace[-1].state)

    def shows_the_state(self):
        red = Image.open(io.BytesIO(self.frames[-1])).getpixel((200, 150))[0]
        return round(red / 32) == self.state["frames"] % 8

    def hear(self, event):
        if isinstance(event, Traced):
            self.trace += event.observations


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def watching(games, game, on_frame=None, paused=False, **options):
    viewer = Viewer()
    remote = Remote(on_frame or viewer.frames.append)
    if paused:
        remote.pause()
    options = PlayOptions(**{"seeds": [1, 2], "seconds": 300, "remote": remote} | options)
    with ThreadPoolExecutor(1) as threads:
        playing = threads.submit(play, game, options, games.pool, viewer.hear)
        try:
            wait_for(lambda: viewer.trace or playing.done())
            yield remote, viewer
        finally:
            remote.stop()
        viewer.report = playing.result()


def assert_stopped_and_replays(games, game, report):
    assert report.stopped
    assert [result.ended for result in report.results] == ["stopped"]
    assert play_again(Replay.load(report.replays[0]), game, ReplayOptions(), games.pool).reproduced


def test_a_pause_outlasts_the_watchdog_and_each_step_shows_its_own_moment(games, monkeypatch):
    monkeypatch.setenv("IBGAMER_HANG_SECONDS", "1")
    game = games.make(BOARD, profile=HOLDS_A)
    with watching(games, game, paused=True) as (remote, viewer):
        wait_for(lambda: viewer.frames and viewer.shows_the_state())
        time.sleep(1.7)
        before = len(viewer.trace)
        for steps in (1, 2, 3):
            remote.step()
            wait_for(lambda count=before + steps: len(viewer.trace) >= count and viewer.shows_the_state())
        assert [seen.game_ms for seen in viewer.trace] == [32 * n for n in range(before + 3)]
        shown = len(viewer.frames)
        remote.resume()
        wait_for(lambda: len(viewer.frames) > shown + 5)
    assert {(seen.raw, seen.action) for seen in viewer.trace} == {("null", 0)}
    monkeypatch.delenv("IBGAMER_HANG_SECONDS")
    assert_stopped_and_replays(games, game, viewer.report)


@pytest.mark.parametrize("framed", [False, True], ids=["paused-rules", "live-python-framed"])
def test_a_person_takes_over_and_the_replay_has_what_they_played(games, framed):
    asked = []
    engine = Engine("counted", lambda question: asked.append(question.step) or "hold") if framed else RULES
    outer = (
        '<body style="margin:0"><iframe src="board.html" width="320" height="260" style="margin:10px 38px">'
    )
    parts = {"files": {"board.html": BOARD}, "frame": "iframe"} if framed else {}
    game = games.make(outer if framed else BOARD, profile=HOLDS_A, **parts)
    left, top = (40, 12) if framed else (0, 0)
    with watching(games, game, engine=engine, realtime=framed) as (remote, viewer):
        remote.send(["KeyZ"])
        wait_for(lambda: viewer.state["log"] == ["", "KeyA"])
        remote.take_over(True)
        wait_for(lambda: viewer.trace[-1].by_person and viewer.state["log"][-1] == "")
        questions = len(asked)
        place = ((left + 150) / 400, (top + 200) / 300)
        remote.send(["Space"], (*place, False))
        remote.send([], (*place, True))
        remote.send(["ArrowLeft", "x"], (*place, True))
        wait_for(lambda: viewer.state["log"][-1] == "ArrowLeft,KeyX")
        assert len(asked) == questions
        remote.take_over(False)
        wait_for(lambda: viewer.state["log"][-1] == "KeyA")
    assert viewer.state["log"][:6] == ["", "KeyA", "", "Space", "", "ArrowLeft,KeyX"]
    assert viewer.state["pointer"] == [[f"pointer{kind}", 150, 200] for kind in ("move", "down", "up")]
    assert {seen.action for seen in viewer.trace if seen.by_person} == {None}
    assert_stopped_and_replays(games, game, viewer.report)


def test_a_stuck_viewer_holds_nothing_up_and_a_remote_changes_no_game(games):
    game, free, frames = games.make(BOARD, profile=HOLDS_A | {"tickMs": 100}), threading.Event(), []

    def stuck(frame):
        frames.append(frame)
        free.wait()
        raise ConnectionError

    options = {"seeds": [1], "seconds": 0.8}
    watched = play(game, PlayOptions(remote=Remote(stuck), **options), games.pool).results[0]
    assert (watched.ended, len(frames)) == ("time-up", 1)
    assert watched.play_seconds > 0.75
    free.set()
    wait_for(lambda: len(frames) == 2)
    assert watched.digest == play(game, PlayOptions(**options), games.pool).results[0].digest
    assert len(frames) == 2


def test_stop_does_not_wait_for_an_engine_that_hangs(games):
    thinking, free = threading.Event(), threading.Event()

    def decide(question):
        if question.step == 2:
            thinking.set()
            free.wait(120)
        return "hold"

    game = games.make(BOARD, profile=HOLDS_A)
    with watching(games, game, engine=Engine("hangs", decide), realtime=True) as (_, viewer):
        wait_for(thinking.is_set)
    free.set()
    assert viewer.report.results[0].totals.steps == 2
    assert_stopped_and_replays(games, game, viewer.report)


def test_stop_does_not_wait_for_a_page_that_never_boots(games):
    remote = Remote()
    game = games.make(page("setTimeout(() => { for (;;); }, 50)"), bootMs=1000)

    def hear(event):
        if event == Phase(0, "booting"):
            threading.Timer(0.2, remote.stop).start()

    report = play(game, PlayOptions(seeds=[1, 2], remote=remote), games.pool, hear)
    assert ([result.ended for result in report.results], report.replays) == (["stopped"], [None])


def test_the_person_keeps_the_controls_through_a_plan_and_into_the_next_document(games):
    door = page("window.seen = {log: []}; onkeydown = (e) => e.key === 'n' && location.assign('board.html')")
    extractor = "(raw, memory, {slots}) => ({...raw, slots: slots.map(() => ({}))})"
    profile = HOLDS_A | {"extractor": extractor, "plan": {"slots": 4, "slotMs": 50}, "lagAware": True}
    game = games.make(door, files={"board.html": BOARD}, profile=profile)
    with watching(games, game, engine=Engine("mine", lambda _: "hold"), realtime=True) as (remote, viewer):
        wait_for(lambda: any(seen.plan for seen in viewer.trace))
        remote.take_over(True)
        remote.send(["n"])
        wait_for(lambda: viewer.state.get("frames", 0) > 20)
        assert viewer.state["log"] == [""]
        wait_for(
            lambda: viewer.frames and Image.open(io.BytesIO(viewer.frames[-1])).getpixel((200, 150))[2] < 9
        )
        remote.take_over(False)
        wait_for(lambda: viewer.state["log"] == ["", "KeyA"])
    assert_stopped_and_replays(games, game, viewer.report)


@pytest.mark.parametrize(
    ("keys", "pointer", "complaint"),
    [
        (["Spcae"], None, 'Did you mean "Space"'),
        ("Space", None, "a list"),
        (["a"] * 17, None, "at most 16"),
        ([], (float("nan"), 0, True), "fractions"),
        ([], ("left", 0, True), "fractions"),
    ],
)
def test_what_a_person_sends_is_checked(keys, pointer, complaint):
    with pytest.raises(BadInput, match=complaint):
        Remote().send(keys, pointer)
