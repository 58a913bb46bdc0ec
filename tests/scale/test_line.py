"""The socket that carries an agent's steps."""

import asyncio

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

import ibgamer
from ibgamer.browser.line import Line
from tests.support import action, page

COUNTING = page("window.seen = 0; setInterval(() => seen++, 32)")


@pytest.fixture
def asked(monkeypatch):
    requests, ask = [], Line.ask
    monkeypatch.setattr(Line, "ask", lambda line, request: requests.append(request) or ask(line, request))
    return requests


def seen(game, actions):
    with ibgamer.make_env(game.folder, observation="json") as env:
        env.reset(seed=1)
        return [env.step(index)[0] for index in actions]


def test_only_who_knows_the_address_is_heard():
    async def call():
        async with Line() as line:
            with pytest.raises(InvalidStatus, match="403"):
                await connect(line.url[:-1])
            assert not line.is_open
            async with connect(line.url) as socket:
                await socket.send("pong")
                assert await line.ask("ping") == "pong"
                assert await socket.recv() == "ping"
            assert await line.ask("ping") is None

    asyncio.run(asyncio.wait_for(call(), 30))


def test_each_document_of_a_local_game_gets_the_line(games, asked):
    script = (
        "window.seen = localStorage.n = Number(localStorage.n ?? 0) + 1; onkeydown = () => location.reload()"
    )
    game = games.make(page(script), profile={"actions": [action("wait"), action("reload", keys=["r"])]})
    assert seen(game, [0, 1, 0, 0, 0, 1, 0, 0]) == [1, 2, 2, 2, 2, 3, 3, 3]
    assert len(asked) >= 8


def test_a_game_from_the_web_plays_the_same_without_it(games, asked, tmp_path, monkeypatch):
    (tmp_path / "mirror/games.test").mkdir(parents=True)
    (tmp_path / "mirror/games.test/index.html").write_text(COUNTING)
    monkeypatch.setenv("IBGAMER_MIRROR", str(tmp_path / "mirror"))
    remote = seen(games.make(url="https://games.test/"), [0] * 5)
    assert not asked
    assert remote == seen(games.make(COUNTING), [0] * 5) == [1, 2, 3, 4, 5]
