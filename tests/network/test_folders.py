import pytest

from ibgamer.browser.folders import serve
from ibgamer.errors import BadInput
from ibgamer.play.setup import Setup
from tests.support import page

FETCH_ALL = """window.seen = {};
for (const path of %s)
  fetch(path).then((reply) => seen[path] = reply.status, () => seen[path] = "refused");"""


def test_a_page_reads_only_the_visible_files_of_its_folder(games, tmp_path):
    (tmp_path / "outside.txt").write_text("secret")
    served = ["data/léve l.json", "data/l%C3%A9ve%20l.json?v=2"]
    denied = [
        ".env",
        "%2Eenv",
        ".git/config",
        "../outside.txt",
        "..%2Foutside.txt",
        "data/..%5C..%5Coutside.txt",
    ]
    files = {".env": "KEY=1", ".git/config": "x", "data/léve l.json": "1"}
    outside = (tmp_path / "outside.txt").as_uri()
    game = games.make(page(FETCH_ALL % [*served, *denied, "data/", outside]), files=files)
    expected = dict.fromkeys(served, 200) | dict.fromkeys([*denied, "data/"], 404) | {outside: "refused"}
    assert games.play(game).last == expected


@pytest.mark.parametrize("path", ["../out.txt", "%2e%2e/out.txt", "a/%2E%2E/%2E%2E/out.txt", "%00", "C:/x"])
def test_paths_that_a_browser_would_tidy_do_not_escape_either(tmp_path, path):
    (tmp_path / "root/a").mkdir(parents=True)
    (tmp_path / "out.txt").write_text("secret")
    assert serve(tmp_path / "root", f"http://game.localhost/{path}") is None


def test_root_widens_what_is_served_and_the_query_reaches_the_page(games, tmp_path):
    (tmp_path / "site/play").mkdir(parents=True)
    (tmp_path / "site/engine.js").write_text("window.seen = location.search + ' é'", encoding="utf-8")
    (tmp_path / "site/play/index.html").write_text('<script src="../engine.js"></script>')
    assert games.play(games.make(url="../site/play?level=2", root="../site")).last == "?level=2 é"
    assert games.play(games.make(url="../site/play?level=2")).last is None


@pytest.mark.parametrize(
    ("definition", "words"),
    [
        ({"url": "idnex.html"}, 'game.json: url is "idnex.html", but there is no file'),
        ({"url": "www.games.test/cave"}, "An address starts with https://"),
        ({"url": ".build/index.html"}, "hidden files and folders are never served"),
        ({"root": ".build"}, "does not hold the page"),
        ({"url": "x" * 300}, "there is no file"),
        ({"url": "x\0"}, "there is no file"),
    ],
)
def test_a_page_that_cannot_be_served(games, definition, words):
    with pytest.raises(BadInput, match=words):
        Setup.of(games.make(files={".build/index.html": ""}, **definition))


def test_the_mirror_stands_in_for_the_whole_network(games, command, web, tmp_path):
    mirror = tmp_path / "mirror"
    (tmp_path / "checkout").mkdir()
    asked = ["https://cdn.test/a.txt", "https://other.test/a.txt", "https://cdn.test/.env"]
    (tmp_path / "checkout/index.htm").write_text(page(FETCH_ALL % asked))
    for host in ("games.test", "cdn.test"):
        (mirror / host).mkdir(parents=True)
    (mirror / "games.test/cave").symlink_to(tmp_path / "checkout")
    for name in ("a.txt", ".env"):
        (mirror / "cdn.test" / name).touch()
    [played] = command(games.make(url="https://games.test/cave", allowHosts=["other.test"]), mirror=mirror)
    assert [played.last[url] for url in asked] == [200, "refused", "refused"]
    assert web.requests == []
