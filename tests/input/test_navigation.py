"""Games that leave their document."""

import time

import pytest

from ibgamer.play.engines import RULES, Engine
from tests.input.support import BOTH_INPUTS, CANVAS, assert_replays, perform
from tests.server import Server
from tests.support import action, page

WHERE = {"adapter": "custom", "read": "location.pathname + location.search + location.hash"}
LINK = '<a id="go" href="{}" style="position:fixed;inset:0">Play</a>'
NEXT = {"next.html": page("")}


def visits(games, html, actions, files=NEXT, **definition):
    return perform(games, html, actions, files=files, perception=WHERE, **definition)


def test_start_leads_from_a_menu_to_the_game(games):
    level = page("window.seen = []; onclick = (e) => seen.push(e.target.id, e.offsetX)", CANVAS)
    start = [{"click": True, "advanceMs": 100}, {"click": True}]
    game = games.make(page("", LINK.format("level.html")), files={"level.html": level}, start=start)
    assert games.play(game, seconds=0.1).raws[0] == ["c", 100]


@pytest.mark.parametrize("kind", BOTH_INPUTS)
def test_memory_time_and_held_keys_carry_over(games, kind):
    level = page("""const level = Number(location.search.slice(1)); window.seen = {level, held: false};
        onkeydown = () => { seen.held = true; };
        setTimeout(() => { location.search = level + 1; }, 300);""")
    profile = {
        "extractor": "(raw, memory, info) => ({...raw, n: memory.n = (memory.n ?? 0) + 1, at: info.nowMs})",
        "teacher": "() => 'run'",
        "actions": [action("run", keys=["d"])],
    }
    game = games.make(level, profile=profile, input=kind)
    played = games.play(game)
    states = played.states
    assert [state["n"] for state in states] == list(range(1, len(states) + 1))
    assert [state["at"] for state in states] == sorted({state["at"] for state in states})
    assert {state["level"] for state in states if state["held"]} == {0, 1, 2, 3}
    assert games.play(game).result.digest == played.result.digest
    assert_replays(games, game, played.result, RULES)


def test_a_reload_keeps_storage(games):
    script = "localStorage.n = Number(localStorage.n) + 1; onkeydown = () => location.reload()"
    perception = {"adapter": "custom", "read": "localStorage.n"}
    actions = [{}, {"keys": ["r"]}, {}, {"keys": ["r"]}]
    counts = perform(
        games, page(script), actions, url="index.html#a", storage={"n": "5"}, perception=perception
    )
    assert counts == ["6", "7", "7", "8"]


@pytest.mark.parametrize(
    "html",
    [
        page("location.replace('next.html')"),
        page("onload = () => { location = 'gone.html'; location = 'next.html'; }"),
        page("", '<meta http-equiv="refresh" content="0; URL=next.html">'),
    ],
    ids=["script", "last-wins", "meta"],
)
def test_a_redirect_at_load(games, html):
    game = games.make(html, files=NEXT, perception=WHERE)
    assert set(games.play(game, seconds=0.1).raws) == {"/next.html"}


def test_a_server_redirects_to_another_site(games, server):
    with Server() as other:
        other.routes["/next.html"] = page("")
        server.routes["/"] = (302, {"Location": "/menu"}, "")
        server.routes["/menu"] = page("", LINK.format("/away"))
        server.routes["/away"] = (302, {"Location": f"http://localhost:{other.port}/next.html"}, "")
        assert visits(games, "", [{}, {"click": True}], url=server.url) == ["/menu", "/next.html"]


def test_a_delayed_refresh_is_on_game_time(games):
    def dawdle(question):
        time.sleep(0 if question.step else 1.2)
        return "wait"

    html = page("", '<meta http-equiv="refresh" content="1;url=next.html">')
    game = games.make(html, files=NEXT, perception=WHERE)
    played = games.play(game, engine=Engine("slow", decide=dawdle), seconds=1.1)
    assert played.raws.index("/next.html") == 31


def test_endless_redirects_end_the_episode(games):
    game = games.make(page("location.search = Number(location.search.slice(1)) + 1"))
    assert "keeps redirecting" in games.play(game, may_fail=True).result.error


@pytest.mark.parametrize("send", ["f.submit()", "f.requestSubmit()"])
@pytest.mark.parametrize("method", ["get", "post"])
def test_a_form_is_sent_once_with_its_fields(games, server, method, send):
    def echo(request):
        body = request.rfile.read(int(request.headers["Content-Length"] or 0)).decode()
        return page(f"window.seen = '{request.command} {body}' + location.search.slice(1)")

    form = f'<form id="f" method="{method}" action="/level"><input name="action" value="a b"></form>'
    server.routes["/"] = page(f"window.seen = 'menu'; setTimeout(() => {send}, 100)", form)
    server.routes["/level"] = echo
    raws = games.play(games.make(url=server.url), seconds=0.2).raws
    assert raws == ["menu"] * 3 + [f"{method.upper()} action=a+b"] * 5
    assert sum(path.startswith("/level") for _, path in server.requests) == 1


def test_hash_changes_and_history_are_on_game_time(games):
    script = """window.log = []; onhashchange = () => log.push(location.hash, performance.now() % 96);
        onkeydown = (e) => setTimeout(() => e.key === "a" ? location.hash = "level" : history.back(), 20);"""
    logs = perform(games, page(script), [{"keys": ["a"]}, {"keys": ["b"]}, {"keys": ["c"]}])
    assert logs == [["#level", 52], ["", 52], []]


def test_going_back_to_the_menu(games):
    files = {"next.html": page("onkeydown = () => history.back()")}
    actions = [{"click": True}, {"keys": ["b"]}]
    assert visits(games, page("", LINK.format("next.html")), actions, files) == ["/next.html", "/index.html"]


@pytest.mark.parametrize("kind", BOTH_INPUTS)
@pytest.mark.parametrize("link", ["closed", "empty", "download", "tab"])
def test_a_link_that_gives_no_page_leaves_the_game_running(games, server, link, kind):
    server.routes["/empty"] = (204, {}, "")
    server.routes["/download"] = (200, {"Content-Disposition": "attachment"}, "saved")
    server.routes["/closed"] = lambda request: request.connection.close()
    address = '/" target="_blank' if link == "tab" else f"/{link}"
    server.routes["/"] = page("window.log = []; go.onclick = () => log.push('click')", LINK.format(address))
    assert perform(games, "", [{"click": True}] * 2, url=server.url, input=kind) == [["click"]] * 2


def test_a_link_to_a_missing_page_is_an_error_that_names_it(games):
    game = games.make(page("setTimeout(() => { location = 'gone.html'; }, 100)"))
    assert "gone.html" in games.play(game, may_fail=True).result.error
