"""What the server refuses."""

import http.client
import json
import re

import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from ibgamer.server.address import Address
from tests.support import ibgamer, page
from tests.ui.support import serving, until

TOKEN = "a-secret-of-some-length"


def socket_of(ui, job, **options):
    return connect(f"{ui.url.replace('http', 'ws')}/api/plays/{job['id']}/live", proxy=None, **options)


def status_of(ui, target):
    """With the path exactly as given, which httpx would tidy."""
    connection = http.client.HTTPConnection(ui.url.removeprefix("http://"))
    connection.request("GET", target)
    status = connection.getresponse().status
    connection.close()
    return status


def test_every_route_is_documented_and_refuses_a_foreign_host_or_origin(ui):
    paths = ui.http.get("/openapi.json").json()["paths"]
    assert "/api/games/{game}/train" in paths
    port = ui.url.rpartition(":")[2]
    origins = ["http://other.example", "null", "http://127.0.0.1:1", f"http://game.localhost:{port}"]
    foreign = [{"origin": origin} for origin in origins] + [{"host": f"other.example:{port}"}]
    for path, methods in paths.items():
        for method, route in methods.items():
            assert route["description"], path
            for headers in foreign:
                answer = ui.http.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers)
                assert answer.status_code == 403, (method, path, headers)


def test_a_game_that_we_serve_cannot_give_orders(ui):
    script = f"""var seen = {{}};
    const headers = {{"content-type": "text/plain"}};
    fetch("{ui.url}/api/games/GAME/versions/1/activate", {{method: "POST", mode: "no-cors", headers}})
      .finally(() => {{ window.over = true; }});"""
    other = ui.add(profiles=[{}, {}])
    game = ui.add(page(script.replace("GAME", other)), allowHosts=["127.0.0.1"])
    job = ui.finished(ui.call("POST", f"/games/{game}/play", seconds=60))
    assert job["report"]["episodes"][0]["ended"] == "game-over"
    assert ui.call("GET", f"/games/{other}")["activeVersion"] == 2


def test_a_viewer_that_reads_nothing_is_sent_little_and_delays_nothing(ui):
    job = ui.call("POST", f"/games/{ui.add()}/play", seconds=1.5)
    with pytest.raises(InvalidStatus, match="403"):
        socket_of(ui, job, origin="http://other.example")
    with socket_of(ui, job) as socket:
        assert ui.finished(job)["report"]["episodes"][0]["ended"] == "time-up"
        socket.send(json.dumps({"shown": "status"}))
        backlog = []
        while isinstance(message := socket.recv(), bytes) or not json.loads(message)["job"]["ended"]:
            backlog.append(message)
    assert sorted(type(message).__name__ for message in backlog) == ["bytes", "bytes", "str", "str"]


def test_a_viewer_that_leaves_gives_the_controls_back(ui):
    job = ui.call("POST", f"/games/{ui.add()}/play", seconds=600)
    with socket_of(ui, job) as socket:
        socket.send(json.dumps({"takeOver": True}))
        until(lambda: ui.call("GET", f"/plays/{job['id']}")["takenOver"])
    until(lambda: not ui.call("GET", f"/plays/{job['id']}")["takenOver"])
    assert ui.call("GET", f"/jobs/{job['id']}")["state"] == "running"


def test_file_routes_stay_inside_their_folders(ui, tmp_path):
    game, run = ui.add(), "20260101-000000-abcd"
    (outside := tmp_path / "outside").write_text("private", encoding="utf-8")
    (ui.home / "library" / game / "thumbnail.png").symlink_to(outside)
    (ui.home / "runs" / game / run).mkdir(parents=True)
    (ui.home / "runs" / game / run / "seed-1.json").symlink_to(outside)
    for path in (
        f"/api/games/{game}/thumbnail",
        f"/api/games/{game}/runs/{run}.seed-1/replay",
        f"/api/games/{game}/runs/..%2F..%2Fsettings/replay",
        "/api/games/..%2F..%2Flibrary%2Frunner",
        "/web/../pyproject.toml",
        "/web/%2e%2e/pyproject.toml",
    ):
        assert status_of(ui, path) == 404, path
    assert status_of(ui, "//") == 400


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"seed": -1}', 400, "seed: Input should be greater"),
        (b'{"sed": 1}', 400, "sed: Extra inputs"),
        (b'{"seconds": NaN}', 400, "seconds: Input should be a finite number"),
        (b'{"version": 9}', 400, "no version 9"),
        (b"{", 400, "must be a JSON object"),
        (b"[" * 60_000, 400, "body"),
        (b" " * 70_000, 413, "limit of 64 KB"),
        ([b" " * 1000] * 70, 413, "limit of 64 KB"),
    ],
    ids=["range", "unknown", "nan", "version", "cut", "nested", "large", "chunked"],
)
def test_a_bad_body_is_refused_with_its_cause(ui, body, status, words):
    answer = ui.http.post(
        "/api/games/runner/play", content=body, headers={"content-type": "application/json"}
    )
    assert answer.status_code == status
    assert words in answer.json()["error"]


def test_it_listens_on_loopback_unless_it_has_a_token():
    assert Address().url == "http://127.0.0.1:1986/"
    refused = ibgamer("ui", "--host", "0.0.0.0")
    assert (refused.code, "needs a token" in refused.err) == (2, True)


def test_a_token_is_asked_of_everyone_and_stopping_leaves_no_process(tmp_path):
    with serving(tmp_path, "--token", TOKEN) as ui:
        assert ui.http.get("/api/jobs").status_code == 401
        assert ui.http.get("/?token=another-secret-entirely").status_code == 401
        assert ui.http.get("/api/jobs", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
        assert ui.http.get(ui.address, follow_redirects=True).status_code == 200
        job = ui.call("POST", f"/games/{ui.add()}/play", seconds=600)
        with pytest.raises(InvalidStatus, match="403"):
            socket_of(ui, job)
        until(lambda: ui.call("GET", f"/plays/{job['id']}")["decisions"])
        family = psutil.Process(ui.process.pid).children(recursive=True)
    assert family
    until(lambda: not any(map(is_alive, family)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
