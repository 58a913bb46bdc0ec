"""`check` on games that really differ, each for a known reason."""

import itertools
import random

import pytest

from ibgamer.play.checking import CheckOptions, check

DRAW = "log(Math.random());"


@pytest.fixture
def checked(pages, pool):
    return lambda script, body="", **options: check(
        pages.game(script, body, **options), CheckOptions(seconds=1), pool
    )


def test_an_exact_game_that_heeds_its_seed(checked):
    report = checked(DRAW)
    assert (report.same, report.seed_ignored) == (True, False)


def test_a_game_that_ignores_the_seed(checked):
    report = checked("seen.log.push('always the same')")
    assert (report.same, report.seed_ignored) == (True, True)


def test_a_game_that_is_not_seedable(checked):
    difference = checked(f"await sleep(100); {DRAW}", seedable=False).difference
    assert (difference.step, difference.field) == (3, "raw.log[0]")
    assert '"seedable": false' in difference.fix


def test_a_server_that_answers_differently(checked):
    files = {"level": lambda _: str(random.random())}
    difference = checked("log(await (await fetch('level')).text())", files=files).difference
    assert "/level differently" in difference.cause


def test_a_socket_even_if_the_markup_varies_too(pages, pool):
    def stream(_):
        return 200, {"Content-Type": "text/event-stream"}, f"data: {random.random()}\n\n"

    script = """
        new EventSource("events").onmessage = ({data}) => log(data);
        while (!seen.log.length) await fetch("tick");
    """
    game = pages.game(script, files={"events": stream, "tick": ""})
    html = pages.server.routes["/"][2]
    pages.server.routes["/"] = lambda _: f"{html}<!-- visit {random.random()} -->"
    cause = check(game, CheckOptions(seconds=5), pool).difference.cause
    assert cause == f"a socket ({pages.server.url}/events)"


def test_a_worker_that_cannot_be_held(checked):
    script = """
        new SharedWorker("shared.js").port.onmessage = ({data}) => log(data);
        while (!seen.log.length) await fetch("tick");
    """
    files = {"shared.js": "onconnect = ({ports}) => ports[0].postMessage(Math.random())"}
    files["tick"] = ""
    assert checked(script, files=files).difference.cause.startswith("a worker (the shared worker shared.js")


def test_a_late_download(checked, server):
    visits = itertools.count()
    files = {"level": lambda _: "one" if next(visits) else server.closing.wait() and None}
    difference = checked("log(await (await fetch('level')).text())", files=files).difference
    assert difference.cause == "a late download (level)"


def test_skipped_drawing_and_the_cure(checked):
    script = """
        const gl = add("canvas").getContext("webgl");
        gl.drawArrays(gl.TRIANGLES, 0, 3);
        log(gl.getError());
    """
    difference = checked(script).difference
    assert difference.cause == "skipped drawing"
    assert '"skipDrawing": false' in difference.fix
    assert checked(script, skipDrawing=False).same


def test_a_play_that_fails_is_an_error_and_no_difference(checked, monkeypatch):
    monkeypatch.setenv("IBGAMER_MEMORY_MB", "600")
    visits = itertools.count()
    script = """
        const fails = await (await fetch("fate")).text();
        for (const kept = []; fails; ) kept.push(new Uint8Array(1e7).fill(1));
    """
    report = checked(script, files={"fate": lambda _: "fails" * (next(visits) == 1)})
    assert (report.same, report.difference) == (False, None)
    assert "memory" in report.error
