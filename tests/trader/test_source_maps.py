"""Stacks from real Chromium, of an esbuild bundle that has emoji and an `import()` ahead of the error."""

import base64
import json
from pathlib import Path

import pytest

from ibgamer.browser.response import Response
from ibgamer.browser.site import Site
from ibgamer.errors import IbgamerWarning
from ibgamer.play.setup import Setup
from ibgamer.playtest.source_maps import SourceMaps

BUILT = Path(__file__).parent / "bundled/built"
CODE, MAP = (BUILT / "game.min.mjs").read_bytes(), (BUILT / "game.min.mjs.map").read_bytes()
BARE = CODE.partition(b"//#")[0]
HTML = '<meta charset="utf-8"><script src="built/game.min.mjs?v=2"></script>'
ORIGINAL = [
    "TypeError: Cannot read properties of undefined (reading 'weight')",
    "    at heaviestCrate (src/cargo.ts:8:18)",
    "    at unloadShip (src/main.ts:6:27)",
]
FRAME = "    at http://a.test/a.js:1:1"


def resolved(games, game):
    [error] = games.play(game).result.noted("game-error")
    assert "game.min.mjs" in error.stack
    return SourceMaps.of(Setup.of(game).site).resolve(error.stack).split("\n")


def inline(source_map):
    return b"//# sourceMappingURL=data:application/json;charset=utf-8;base64," + base64.b64encode(source_map)


def with_map(source_map):
    return SourceMaps(lambda _: Response(200, (), b"f()\n" + inline(source_map)))


@pytest.mark.parametrize(
    ("code", "source_map"),
    [
        (CODE, MAP),
        (BARE + inline(MAP), b""),
        (b"\xef\xbb\xbf" + CODE.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf)]}'\r\n" + MAP),
        (
            b"//\n/* */" + CODE,
            b'{"version": 3, "sections": [{"offset": {"line": 1, "column": 5}, "map": %b}]}' % MAP,
        ),
    ],
    ids=["linked", "inline", "bom-and-crlf", "sections"],
)
def test_a_folders_stack_names_the_authors_code(games, code, source_map):
    game = games.make(HTML, files={"built/game.min.mjs": code, "built/game.min.mjs.map": source_map})
    assert resolved(games, game) == ORIGINAL


def test_a_dev_server_may_name_the_map_in_a_header(games, server):
    script = 200, {"SourceMap": "/maps/game.map", "Content-Type": "text/javascript"}, BARE
    server.routes = {"/": HTML, "/built/game.min.mjs": script, "/maps/game.map": MAP}
    assert resolved(games, games.make(url=f"{server.url}/")) == ORIGINAL


def test_a_game_on_the_web_cannot_make_us_read_from_loopback(server, tmp_path):
    (tmp_path / "a.test").mkdir()
    (tmp_path / "a.test/a.js").write_text(f"f()\n//# sourceMappingURL={server.url}/a.map")
    with pytest.warns(IbgamerWarning, match="a.map could not be loaded"):
        assert SourceMaps.of(Site("http://a.test/"), tmp_path).resolve(FRAME) == FRAME
    assert server.requests == []


@pytest.mark.parametrize(
    "source_map",
    [
        b"<html>",
        b"[" * 100_000,
        b'{"sources": ["a.ts"], "mappings": "AA!A"}',
        b'{"sources": [], "mappings": "AAAA"}',
        b'{"sources": ["a.ts"], "mappings": "ADAA"}',
        b'{"sources": ["a.ts"], "mappings": "%bA"}' % (b"/" * 100_000),
    ],
    ids=["html", "deep", "digit", "no-source", "negative", "long-number"],
)
def test_a_damaged_map_leaves_the_frame_and_warns(source_map):
    with pytest.warns(IbgamerWarning, match="not a valid source map"):
        assert with_map(source_map).resolve(FRAME) == FRAME


@pytest.mark.parametrize(
    ("source", "root", "shown"),
    [("webpack://game/./src/a.ts", "", "src/a.ts"), ("a.ts", "/lib", "lib/a.ts")],
)
def test_sources_are_named_as_in_the_project(source, root, shown):
    source_map = json.dumps({"sources": [source], "sourceRoot": root, "mappings": "AAEE"}).encode()
    assert with_map(source_map).resolve(FRAME) == f"    at {shown}:3:3"
