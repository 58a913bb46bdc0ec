import pytest

from tests.adapters import engines
from tests.support import NODE_MODULES

HERO = {"type": "Hero", "x": 40, "y": 50, "tex": "block.png", "w": 16, "h": 8, "name": "hero"}
TURNED = {"type": "Sprite", "x": 120, "y": 30, "tex": "block.png", "w": 32, "h": 16}
BAR = {"type": "Graphics", "x": 185, "y": 95, "w": 30, "h": 10, "fill": "#00ff00"}


def check(frames):
    first, *_, last = frames
    hero, turned, bar, text = first["objects"]
    assert (hero, turned, bar) == (HERO, TURNED | {"a": 30, "tint": "#ff8000", "alpha": 0.5}, BAR)
    assert (text["type"], text["text"], text["x"], text["y"]) == ("Text", "Score 7", 5, 200)
    assert last["objects"][0]["x"] > 45


@pytest.mark.parametrize("version", engines.PIXI)
def test_lists_the_stage(games, version):
    game = engines.make(games, engines.files("pixi.js", "start(PIXI)", engines.PIXI[version]), "pixi")
    frames = engines.play_both_ways(games, game)
    check(frames)
    assert frames[0]["version"] == version


@pytest.mark.parametrize(
    ("build", "version"),
    [("pixi6/dist/browser", "6"), ("pixi7/dist", "7"), ("pixi8/dist", "8.23.0")],
)
def test_a_module_build_needs_no_global(games, build, version):
    contents = engines.files(
        "pixi.js", "import * as PIXI from './engine.js'; start(PIXI)", f"{build}/pixi.min.mjs"
    )
    frames = games.play(engines.make(games, contents, "pixi"), seconds=0.32).raws
    check(frames)
    assert frames[0]["version"] == version


@pytest.mark.parametrize("version", ["4.8.9", "5.3.12"])
def test_an_old_bundle_needs_no_global(games, version):
    source = (NODE_MODULES / engines.PIXI[version]).read_text(encoding="utf-8")
    hidden = f"{source}\n;window.bundled = PIXI; window.PIXI = undefined;"
    contents = engines.files("pixi.js", "start(bundled)", engines.PIXI[version]) | {"engine.js": hidden}
    frames = games.play(engines.make(games, contents, "pixi"), seconds=0.32).raws
    check(frames)
    assert frames[0]["version"] == version[0]
