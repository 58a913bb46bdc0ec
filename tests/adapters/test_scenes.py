"""The cocos, three and dom adapters."""

import pytest

from tests.adapters import engines


@pytest.mark.parametrize("renderer", ["CANVAS", "WEBGL"])
def test_cocos_gives_boxes_with_y_down(games, renderer):
    first, *_, last = engines.play_both_ways(
        games, engines.make(games, engines.cocos_files(renderer), "cocos")
    )
    assert "3.17" in first["version"]
    assert first["objects"] == [
        {"type": "Sprite", "name": "hero", "tex": "walk-2", "x": 32, "y": 182, "w": 16, "h": 16},
        {"type": "Sprite", "tex": "block.png", "x": 112, "y": 194, "w": 16, "h": 32}
        | {"a": 90, "tint": "#ff8000", "alpha": 0.5},
        {"type": "Graphics", "x": 10, "y": 120, "w": 50, "h": 20, "tint": "#0000ff"},
        {"type": "Graphics", "x": 195, "y": 135, "w": 10, "h": 10, "tint": "#00ff00"},
        {"type": "Label", "x": 5, "y": 20, "w": 80, "h": 20, "text": "Score 7"},
    ]
    assert last["objects"][0]["x"] > 40


def test_three_lists_the_main_scene_nearest_first(games):
    first, *_, last = engines.play_both_ways(games, engines.make(games, engines.three_files(), "three"))
    assert first["version"] == "188"
    assert first["camera"] == {
        "type": "PerspectiveCamera",
        "x": 0,
        "y": 0,
        "z": 10,
        "yaw": 180,
        "pitch": 0,
        "fov": 90,
    }
    assert first["canvas"] == {"w": 320, "h": 240}
    assert first["hud"] == [{"t": "Score 7", "x": 10, "y": 20, "id": "score"}]
    behind, hero, crowd = first["objects"]
    assert behind.items() >= {"z": 13, "d": 3, "off": True, "col": "#00ff00", "tex": "block.png"}.items()
    assert (
        hero.items() >= {"group": "hero", "x": 5, "r": 2, "yaw": 90, "sx": 220, "sy": 120, "parts": 2}.items()
    )
    assert crowd.items() >= {"y": 20, "n": 3, "off": True}.items()
    assert last["objects"][1]["x"] > 6


def test_three_has_the_helpers_that_readers_call(games):
    read = """(t => [t.scene().children.length, t.camera().fov,
        t.renderer().domElement.width, t.scenes().length])(__ibgamer.three)"""
    game = engines.make(games, engines.three_files(), "three", read=read, format="A list.")
    assert games.play(game, seconds=0.03).last == [4, 90, 320, 2]


def test_dom_lists_what_shows(games):
    contents = {"index.html": engines.PAGES / "dom.html", **engines.IMAGES}
    first, *_, last = engines.play_both_ways(games, engines.make(games, contents, "dom"))
    assert (first["w"], first["h"]) == (400, 300)
    assert first["objects"] == [
        {"tag": "div", "id": "hero", "x": 40, "y": 50, "w": 16, "h": 16, "img": "sheet.png:-16px 0px"},
        {"tag": "div", "cls": "tile tile-2", "x": 95, "y": 10, "w": 10, "h": 20}
        | {"bg": "#ff8000", "a": 90, "alpha": 0.5},
        {
            "tag": "div",
            "id": "score",
            "x": 5,
            "y": 200,
            "w": 80,
            "h": 20,
            "text": "Score 7",
            "color": "#0000ff",
        },
        {"tag": "div", "cls": "cell", "x": 200, "y": 100, "w": 30, "h": 30},
        {"tag": "img", "x": 0, "y": 0, "w": 16, "h": 8, "img": "block.png"},
        {"tag": "circle", "x": 305, "y": 5, "w": 10, "h": 10, "bg": "#00ff00"},
    ]
    assert last["objects"][0]["x"] > 50


@pytest.mark.parametrize("adapter", ["pixi", "cocos", "three", "pixels"])
def test_a_page_without_the_engine_gives_null(games, adapter):
    game = games.make("<p>Nothing", perception={"adapter": adapter})
    assert games.play(game, seconds=0.03).last is None
