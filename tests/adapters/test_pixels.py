import random

import pytest

from tests.adapters import engines
from tests.support import page


@pytest.mark.parametrize("kind", ["2d", "webgl", "webgl2"])
def test_reads_the_largest_canvas_under_each_context(games, kind):
    game = engines.make(games, engines.files("pixels.js", f"start('{kind}')"), "pixels", grid={"width": 8})
    first, *_, last = engines.play_both_ways(games, game)
    top, bottom = (colour * 2 + "888" * 2 + "0f0" * 4 for colour in ("f00", "00f"))
    box = {"x": 10, "y": 20, "width": 128, "height": 64}
    assert first == {"w": 8, "h": 4, "box": box, "px": top * 2 + bottom * 2}
    assert last["px"] == first["px"].replace("0f0" * 4, "ff0" * 4)


def average(data, width, height, columns, rows):
    def span(index, length, parts):
        start = index * length // parts
        return range(start, max(start + 1, (index + 1) * length // parts))

    digits = []
    for row in range(rows):
        for column in range(columns):
            cell = [y * width + x for y in span(row, height, rows) for x in span(column, width, columns)]
            for channel in range(3):
                total = sum(data[3 * pixel + channel] for pixel in cell)
                digits.append(f"{(total + len(cell) // 2) // len(cell) >> 4:x}")
    return "".join(digits)


def test_averages_by_the_rule_at_any_size(games):
    chance = random.Random(1)
    # Fewer pixels than cells, uneven cells, and cells taller than the sums are packed for.
    sizes = [(5, 3, 8, None), (131, 77, 64, None), (97, 50, 13, 7), (9, 1100, 8, 4), (200, 9, 16, None)]
    cases = []
    for width, height, columns, rows in sizes:
        shades = chance.choice([range(256), range(238, 242), (255,)]) if height < 1000 else range(236, 244)
        cases.append([width, height, columns, rows, chance.choices(shades, k=width * height * 3)])
    script = f"""
      const context = document.querySelector("canvas").getContext("2d");
      const grabs = () => {str(cases).replace("None", "null")}
        .map(([width, height, columns, rows, data]) => {{
        Object.assign(context.canvas, {{ width, height }});
        const image = context.createImageData(width, height);
        image.data.forEach((_, i) => {{ image.data[i] = i % 4 === 3 ? 255 : data[i - (i >> 2)]; }});
        context.putImageData(image, 0, 0);
        return __ibgamer.pixels.grab(columns, rows);
      }});"""
    game = games.make(page(script, "<canvas></canvas>"), perception={"adapter": "pixels", "read": "grabs()"})
    grabs = games.play(game, seconds=0.03).last
    for (width, height, columns, rows, data), grab in zip(cases, grabs, strict=True):
        assert grab["h"] == (rows or max(4, int(columns * height / width + 0.5)))
        assert grab["px"] == average(data, width, height, columns, grab["h"])


def test_a_tainted_canvas_gives_null(games, server):
    server.routes["/block.png"] = engines.IMAGES["block.png"]
    script = """const context = document.querySelector("canvas").getContext("2d");
      onkeydown = () => context.drawImage(document.images[0], 0, 0);"""
    html = page(script, f'<canvas></canvas><img src="{server.url}/block.png">')
    game = games.make(html, profile=engines.RIGHT, perception={"adapter": "pixels"})
    first, *_, last = games.play(game, seconds=0.2).raws
    assert first["px"] == "000" * 64 * 32
    assert last is None


def test_webgl_that_is_drawn_once_stays_readable(games):
    script = """const gl = document.querySelector("canvas").getContext("webgl");
      gl.clearColor(1, 0, 1, 1); gl.clear(gl.COLOR_BUFFER_BIT);"""
    game = games.make(page(script, "<canvas></canvas>"), perception={"adapter": "pixels"})
    assert {raw["px"] for raw in games.play(game, seconds=0.2, picture_every_ms=32).raws} == {"f0f" * 64 * 32}


def test_of_layers_of_one_size_the_webgl_one_is_read(games):
    script = """const [back, middle, front] = document.querySelectorAll("canvas");
      back.getContext("2d").fillRect(0, 0, 300, 150); front.getContext("2d");
      const gl = middle.getContext("webgl");
      gl.clearColor(0, 1, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);"""
    game = games.make(
        page(script, '<canvas style="position: absolute"></canvas>' * 3), perception={"adapter": "pixels"}
    )
    assert games.play(game, seconds=0.03).last["px"] == "0f0" * 64 * 32
