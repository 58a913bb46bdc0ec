import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ibgamer.play.setup import Setup
from ibgamer.probe.sprites import crops, file_names
from tests.adapters import engines, test_canvas2d

BLUE_SQUARE = ((16, 16), [(256, (0, 0, 255))])
WHITE_BLOCK = ((16, 8), [(128, (255, 255, 255))])


def cropped(pool, game, *arguments):
    """With all drawing skipped, and the game must be able to go on."""
    setup = Setup.of(game)

    async def job(lane):
        async with setup.started(lane, setup.page(1, "all")) as stage:
            found = await crops(stage, *arguments)
            await stage.advance(32)
            return found

    images = {key: Image.open(io.BytesIO(png)) for key, png in pool.lanes.run([job])[0].items()}
    return {key: (image.size, image.convert("RGB").getcolors()) for key, image in images.items()}


def test_canvas_sprites_come_from_their_sources(games, pool):
    script = """const live = buffer(9, 9);
      each(() => { live.fillRect(0, 0, 9, 9);
        c.drawImage(sheet, 16, 0, 16, 16, 0, 0, 99, 99);
        c.drawImage(block, 0, 0); c.drawImage(live.canvas, 0, 0); });"""
    game = test_canvas2d.make(games, script)
    assert cropped(pool, game) == {"i1:16,0,16,16": BLUE_SQUARE, "i2:0,0,16,8": WHITE_BLOCK}
    keys = ["i9:0,0,1,1", "i1:NaN,0,1,1", "');alert('", "i2:0,0,16,8", "i1:16,0,16,16"]
    assert cropped(pool, game, keys, 1) == {"i2:0,0,16,8": WHITE_BLOCK}


@pytest.mark.parametrize("version", ["2.20.2", "3.90.0"])
def test_phaser_sprites_go_by_texture_and_frame(games, pool, version):
    game = engines.make(games, engines.phaser_files(version), "phaser")
    assert cropped(pool, game) == {"sheet#1": BLUE_SQUARE, "block": WHITE_BLOCK}


@pytest.mark.parametrize("version", ["4.8.9", "7.4.3", "8.23.0"])
def test_pixi_sprites_go_by_texture(games, pool, version):
    game = engines.make(games, engines.files("pixi.js", "start(PIXI)", engines.PIXI[version]), "pixi")
    assert cropped(pool, game) == {"block.png": WHITE_BLOCK}


@given(st.sets(st.text() | st.sampled_from(["a#1", "A:1", "../x", "nul", "x" * 300])))
def test_file_names_are_safe_and_distinct(keys):
    names = file_names(dict.fromkeys(keys, b"")).values()
    assert len({name.lower() for name in names}) == len(keys)
    for name in names:
        assert name.removesuffix(".png").replace("_", "a").replace("-", "a").isalnum()
        assert name != "nul.png"
        assert len(name) <= 121
