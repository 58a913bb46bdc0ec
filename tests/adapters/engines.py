"""Small games on the real engines. In each, a key sets the hero moving to the right."""

import io
from pathlib import Path

from PIL import Image

from tests.support import NODE_MODULES, action

PAGES = Path(__file__).parent / "pages"

PHASER = {
    "2.6.2": "phaser2/build/phaser.min.js",
    "2.20.2": "phaser-ce/build/phaser.min.js",
    "3.90.0": "phaser3/dist/phaser.min.js",
    "4.3.0": "phaser4/dist/phaser.min.js",
}
PIXI = {
    "4.8.9": "pixi4/dist/pixi.min.js",
    "5.3.12": "pixi5/dist/pixi.min.js",
    "6.5.10": "pixi6/dist/browser/pixi.min.js",
    "7.4.3": "pixi7/dist/pixi.min.js",
    "8.23.0": "pixi8/dist/pixi.min.js",
}
NO_SCORE = {"label": "points", "expression": "({ score: 0 })"}
RIGHT = {
    "extractor": "(raw, memory) => ({ step: (memory.step = (memory.step ?? 0) + 1) })",
    "actions": [action("wait"), action("right", keys=["ArrowRight"])],
    "teacher": "(state) => state.step > 2 ? 'right' : 'wait'",
}


def png(*colours, height=16):
    """Squares of 16 pixels, side by side."""
    image = Image.new("RGB", (16 * len(colours), height))
    for index, colour in enumerate(colours):
        image.paste(colour, (16 * index, 0, 16 * index + 16, height))
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


IMAGES = {"block.png": png("white", height=8), "sheet.png": png("red", "blue")}


def files(page, start, engine=None):
    """`start` is a module that runs after the page's script. It imports the engine, or finds it loaded."""
    tag = '<script src="engine.js"></script>' if engine and "import " not in start else ""
    html = (
        f'<!doctype html><meta charset="utf-8"><body style="margin:0">{tag}<script src="game.js"></script>'
        f'<script type="module">{start}</script>'
    )
    found = {"index.html": html, "game.js": PAGES / page, **IMAGES}
    return found | ({"engine.js": NODE_MODULES / engine} if engine else {})


def phaser_files(version, renderer="CANVAS"):
    page = "phaser2.js" if version.startswith("2") else "phaser3.js"
    return files(page, f"start(Phaser, '{renderer}')", PHASER[version])


def three_files():
    module = files(
        "three.js", "import * as THREE from './engine.js'; start(THREE)", "three/build/three.module.js"
    )
    return module | {"three.core.js": NODE_MODULES / "three/build/three.core.js"}


def cocos_files(renderer="CANVAS"):
    return files("cocos.js", f"start(cc, '{renderer}')", "cocos-html5-ts/lib/cocos2d-3.17.js")


def make(games, contents, adapter, **perception):
    return games.make(
        files=contents,
        profile=RIGHT,
        bootMs=320,
        score=NO_SCORE,
        perception={"adapter": adapter, **perception},
    )


def play_both_ways(games, game):
    """The frames of a play with drawing skipped, which a drawn play must repeat."""
    skipped, drawn = (games.play(game, seconds=0.32, draw=draw) for draw in (False, True))
    assert skipped.raws == drawn.raws
    assert skipped.result.digest == drawn.result.digest
    assert not skipped.result.noted("game-error")
    return skipped.raws
