import gzip

import pytest

from ibgamer.errors import CannotRun, IbgamerWarning
from tests.support import page

URL = "http://games.test/cave/"


def publish(web, version):
    web.routes[URL] = '<script src="main.js"></script><img src="gone.png">'
    web.routes[f"{URL}main.js"] = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"seen = %d" % version))


def test_a_host_sees_one_visit_until_a_refresh(games, command, web):
    game = games.make(url=URL)
    publish(web, 1)
    assert [played.last for played in command(game, seeds=(1, 2, 3))] == [1, 1, 1]
    visit = sorted(web.requests)
    assert visit == [("GET", URL), ("GET", f"{URL}gone.png"), ("GET", f"{URL}main.js")]
    publish(web, 2)
    assert command(game)[0].last == 1
    assert sorted(web.requests) == visit
    assert [played.last for played in command(game, seeds=(1, 2), refresh=True)] == [2, 2]
    assert command(game)[0].last == 2
    assert sorted(web.requests) == sorted(visit * 2)


def test_a_failure_is_not_cached_and_a_failed_refresh_loses_nothing(games, command, web):
    game = games.make(url=URL)
    with pytest.raises(CannotRun, match=f"Cannot open {URL}: it answers with status 404"):
        command(game)
    publish(web, 1)
    assert command(game)[0].last == 1
    web.routes[URL] = (503, {}, "down")
    with pytest.raises(CannotRun, match="status 503"):
        command(game, refresh=True)
    assert command(game)[0].last == 1


def test_a_redirect_is_followed_and_a_torn_cache_file_is_downloaded_again(games, command, web, home):
    publish(web, 1)
    web.routes["http://old.test/"] = (302, {"Location": URL}, "moved")
    game = games.make(url="http://old.test/")
    assert command(game)[0].last == 1
    for file in (home / "cache/pages").iterdir():
        file.write_bytes(file.read_bytes()[:-1])
    publish(web, 2)
    assert command(game)[0].last == 2


def test_a_cache_that_cannot_be_written_does_not_stop_the_game(games, command, web, home):
    (home / "cache").touch()
    publish(web, 1)
    with pytest.warns(IbgamerWarning, match="not cached") as warnings:
        assert command(games.make(url=URL))[0].last == 1
    assert len(warnings) == 1


def test_loopback_and_folders_are_read_afresh_by_each_command(games, command, server, home):
    served, local = games.make(url=server.url), games.make()
    for version in (1, 2):
        server.routes["/"] = (200, {"Cache-Control": "max-age=9999"}, page(f"seen = {version}"))
        (local.folder / "index.html").write_text(page(f"seen = {version}"))
        assert [command(game)[0].last for game in (served, local)] == [version, version]
    assert not (home / "cache").exists()


def test_a_proxy_setting_that_does_not_work(games, command, web, monkeypatch):
    monkeypatch.setenv("http_proxy", web.url.replace("http", "gopher"))
    with pytest.raises(CannotRun, match=f"Cannot open {URL}: the proxy or certificate settings"):
        command(games.make(url=URL))
