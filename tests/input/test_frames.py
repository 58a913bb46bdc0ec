"""Games in an iframe."""

import html

import pytest

from ibgamer.errors import BadInput
from ibgamer.play.engines import IDLE
from tests.input.support import BOTH_INPUTS, CANVAS, at, perform
from tests.support import page

GAME = page(
    """window.log = []; let frames = 0;
    const pen = c.getContext("2d");
    (function loop() { pen.fillRect(++frames, 0, 5, 5); requestAnimationFrame(loop); })();
    onkeydown = (e) => log.push(e.code);
    c.onclick = (e) => log.push([e.offsetX, e.offsetY]);""",
    CANVAS,
)
STORE_SANDBOX = "allow-forms allow-modals allow-pointer-lock allow-popups allow-scripts allow-same-origin"
ACTIONS = [{"keys": ["a"]}, {"click": at(0.25, 0.5)}, {"click": at(0.9, 0.9)}]
LOGS = [["KeyA"], [[50, 50]], [[180, 90]]]


def iframe(source='src="game.html"', extra="", style="margin:30px 20px"):
    return f'<iframe id="game" width="300" height="200" {source} {extra} style="{style}"></iframe>'


@pytest.fixture
def elsewhere(server):
    """The game on another site."""
    server.routes["/game.html"] = GAME
    return f'src="{server.url}/game.html"'


def plays(games, outer, kind="trusted", files=None, frame="#game", **definition):
    files = {"game.html": GAME} | (files or {})
    return perform(games, outer, ACTIONS, files=files, frame=frame, input=kind, **definition) == LOGS


@pytest.mark.parametrize("kind", BOTH_INPUTS)
@pytest.mark.parametrize("origin", ["same", "other"])
def test_input_and_expressions_go_to_the_frame(games, elsewhere, origin, kind):
    outer = page("setInterval(() => field.focus(), 10)", "<input id=field>" + iframe())
    assert plays(
        games, outer if origin == "same" else page("", "<input autofocus>" + iframe(elsewhere)), kind
    )


def test_another_origin_of_the_same_site(games, server):
    server.routes["/game.html"] = GAME
    server.routes["/"] = page("", iframe(f'src="http://games.site.localhost:{server.port}/game.html"'))
    assert plays(games, "", url=f"http://www.site.localhost:{server.port}/")


@pytest.mark.parametrize("origin", ["same", "other"])
def test_adapters_score_and_start_go_to_the_frame(games, elsewhere, origin):
    game = games.make(
        page("window.log = []", "<canvas></canvas>" + (iframe() if origin == "same" else iframe(elsewhere))),
        files={"game.html": GAME},
        frame="#game",
        bootMs=160,
        start=[{"holdFrom": "c.width === 200 && 'x'", "click": True}],
        perception={"adapter": "canvas2d"},
        score={"label": "events", "expression": "({score: log.length})"},
    )
    played = games.play(game, seconds=0.1)
    assert played.result.score == 2
    assert [raw[0]["x"] for raw in played.raws] == [12, 14, 16, 18, 20]


@pytest.mark.parametrize("source", ["same", "other", "srcdoc", "written"])
def test_a_frame_that_comes_late_after_a_click(games, elsewhere, source):
    markup = {
        "same": iframe(),
        "other": iframe(elsewhere, f'sandbox="{STORE_SANDBOX}" loading="lazy"', "margin-top:9000px"),
        "srcdoc": iframe(f'srcdoc="{html.escape(GAME)}"'),
        "written": iframe(""),
    }[source]
    script = """run.onclick = () => setTimeout(async () => {
        run.replaceWith(embed.content);
        const text = await (await fetch("game.html")).text();
        if (!game.src && !game.srcdoc) game.contentDocument.write(text), game.contentDocument.close();
    }, 700)"""
    body = f'<button id="run" style="position:fixed;inset:0"></button><template id=embed>{markup}</template>'
    assert plays(games, page(script, body), open=[{"click": at(0.01, 0.01)}])


@pytest.mark.parametrize("source", ["same", "other", "srcdoc"])
def test_a_sandbox_without_an_origin(games, elsewhere, source):
    address = {"same": 'src="game.html"', "other": elsewhere, "srcdoc": f'srcdoc="{html.escape(GAME)}"'}
    assert plays(games, page("", iframe(address[source], 'sandbox="allow-scripts"')))


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_nested_frames(games, elsewhere, kind):
    outer = page("", iframe('src="middle.html"', style="border:7px solid;padding:5px"))
    files = {"middle.html": page("", iframe(elsewhere))}
    assert plays(games, outer, kind, files, frame="#game >> iframe")


@pytest.mark.parametrize(
    "style",
    [
        "transform:scale(0.5)",
        "transform:scale(1.25, 0.75)",
        "zoom:0.5",
        "margin:2000px",
        "margin:10.5px",
        "width:900px;height:900px;margin-left:300px",
    ],
)
def test_real_clicks_land_in_a_frame_that_is_scaled_or_scrolled(games, elsewhere, style):
    assert plays(games, page("", iframe(elsewhere, style=style)))


@pytest.mark.parametrize("origin", ["same", "other"])
def test_a_frame_that_redirects_and_later_navigates(games, server, origin):
    files = {
        "first.html": page("onload = () => location.replace('menu.html')"),
        "menu.html": page("window.log = []; onkeydown = () => { location = 'game.html'; }"),
        "game.html": GAME,
    }
    server.routes.update({f"/{name}": text for name, text in files.items()})
    outer = page("", iframe(f'src="{"" if origin == "same" else server.url}/first.html"'))
    logs = perform(games, outer, [{"keys": ["Enter"]}, *ACTIONS], files=files, frame="#game")
    assert logs[1:] == LOGS


def test_the_outer_page_cannot_leave_once_the_game_is_found(games):
    assert plays(games, page("setTimeout(() => { location = 'game.html'; }, 100)", iframe()))


def test_input_reaches_a_frame_that_is_not_named(games):
    perception = {"adapter": "custom", "read": "game.contentWindow.log.splice(0)"}
    outer = page("", iframe(style="border:0"))
    actions = [{"click": at(0.3, 0.35)}, {"keys": ["a"]}]
    logs = perform(
        games, outer, actions, files={"game.html": GAME}, clickTarget="#game", perception=perception
    )
    assert logs == [[[50, 50]], ["KeyA"]]


@pytest.mark.parametrize(
    ("outer", "problem"),
    [
        (page(""), 'No iframe matched frame "#game"'),
        (page("", iframe('src="gone.html"')), "gone.html"),
        (page("", iframe('src="data:text/html,hello"')), "save it as a file"),
        (page("setTimeout(() => game.remove(), 200)", iframe()), "removed"),
    ],
    ids=["absent", "missing", "data", "removed"],
)
def test_a_frame_that_cannot_be_played_says_why(games, outer, problem):
    game = games.make(outer, files={"game.html": GAME}, frame="#game")
    assert problem in games.play(game, engine=IDLE, may_fail=True).result.error


def test_a_page_that_refuses_to_be_framed_says_so(games, server, elsewhere):
    server.routes["/game.html"] = (200, {"X-Frame-Options": "DENY"}, GAME)
    game = games.make(page("", iframe(elsewhere)), frame="#game")
    assert "not allowed in a frame" in games.play(game, may_fail=True).result.error


@pytest.mark.parametrize(("selector", "problem"), [("a[", "not a CSS selector"), ("body", "not an iframe")])
def test_a_bad_selector(games, selector, problem):
    with pytest.raises(BadInput, match=problem):
        games.play(games.make(page(""), frame=selector))
