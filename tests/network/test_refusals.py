import pytest

from ibgamer.browser.site import Site
from tests.server import Server
from tests.support import page

URL = "http://games.test/"
CORS = {"Access-Control-Allow-Origin": "*"}
BUSY = """
const quietly = (request) => request.catch(() => {});
quietly(fetch("/save", { method: "POST", body: "12" }));
quietly(fetch("http://api.test/save", { method: "PUT", headers: { "X-Key": "1" } }));
navigator.sendBeacon("/beacon", "12");
new Image().src = "/submit?name=bot&highscore=12";
new Image().src = "http://stats.test/matomo.php?id=1";
new EventSource("/events");
new Worker(URL.createObjectURL(new Blob(['fetch("http://games.test/worker", { method: "POST" })'])));
addEventListener("pagehide", () => navigator.sendBeacon("/leaving"));
fetch("http://cdn.test/level").then((reply) => reply.text()).then((text) => window.seen = text);
"""


def sockets(*addresses):
    return "".join(f'new WebSocket("{address}");' for address in addresses)


def linger(web):
    """Game time waits for a download, so this lets sockets get as far as they can."""
    web.routes["http://cdn.test/slow"] = lambda _: web.closing.wait(1) or "late"
    return 'new Image().src = "http://cdn.test/slow";'


def test_a_hosted_game_reads_but_never_writes(games, command, web):
    web.routes = {URL: page(BUSY + sockets("ws://api.test/")), "http://cdn.test/level": (200, CORS, "one")}
    [played] = command(games.make(url=URL))
    assert played.last == "one"
    assert web.requests == [("GET", URL), ("GET", "http://cdn.test/level")]
    assert {note.detail for note in played.result.noted("refused")} >= {
        "http://games.test/save (a write)",
        "http://api.test/save (a write)",
        "http://games.test/beacon (a write)",
        "http://games.test/submit (a score)",
        "http://stats.test/matomo.php (ads or analytics)",
        "http://games.test/events (a stream)",
    }


def test_a_form_is_not_posted(games, command, web):
    form = '<form method="post" action="/scores"></form>'
    web.routes[URL] = page("seen = 1; setTimeout(() => document.forms[0].submit(), 100)", form)
    assert command(games.make(url=URL))[0].last == 1
    assert web.requests == [("GET", URL)]


def test_a_hosted_game_cannot_reach_this_machine(games, command, web):
    with Server() as mine:
        script = f'fetch("{mine.url}/a").catch(() => seen = "refused");' + sockets(
            f"ws://127.0.0.1:{mine.port}"
        )
        web.routes[URL] = page(script + linger(web))
        game = games.make(url=URL)
        assert command(game)[0].last == "refused"
        assert mine.requests == []


def test_a_game_on_loopback_may_write_to_loopback_only(games, command, web):
    with Server() as mine:
        mine.routes["/"] = page(BUSY + sockets("ws://api.test/"))
        command(games.make(url=mine.url))
        assert ("POST", "/save") in mine.requests
    assert web.requests == [("GET", "http://cdn.test/level")]


def test_allow_hosts_opens_those_hosts_and_no_others(games, command, web):
    script = """for (const host of ["eu.api.test", "other.test"])
        fetch(`http://${host}/save`, { method: "POST" }).then(() => window.seen = host, () => {});"""
    web.routes["http://eu.api.test/save"] = (200, CORS, "saved")
    script += sockets("ws://other.test/", "ws://eu.api.test/") + linger(web)
    [played] = command(games.make(page(script), allowHosts=["*.api.test"]))
    assert played.last == "eu.api.test"
    assert {("POST", "http://eu.api.test/save"), ("CONNECT", "eu.api.test:80")} <= set(web.requests)
    assert not [request for request in web.requests if "other.test" in request[1]]


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("https://www.google-analytics.com/analytics.js", "ads or analytics"),
        ("http://192.168.1.1/", "a private address"),
        ("http://printer/", "a private address"),
        ("http://nas.local/", "a private address"),
        ("http://games.test/levels.json?score=best", None),
        ("http://games.test/underscore.js?v=1", None),
    ],
)
def test_the_rule_itself(url, reason):
    assert Site(URL).refusal(url, "GET", "Script") == reason
