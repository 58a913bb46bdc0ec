from itertools import pairwise

import psutil
import pytest

CANVAS = '<canvas id="view" width="64" height="8"></canvas>'
PAINT = "context.clearRect(0, 0, 64, 8); context.beginPath(); context.rect(x, 0, 1, 8); context.fill();"
HIT = "context.getImageData(20, 0, 1, 1).data[3] > 0"
COLLISIONS = {
    "on screen": ("const context = view.getContext('2d');", PAINT, HIT),
    "buffer": ("const context = document.createElement('canvas').getContext('2d');", PAINT, HIT),
    "offscreen canvas": ("const context = new OffscreenCanvas(64, 8).getContext('2d');", PAINT, HIT),
    "copied": (
        "const context = view.getContext('2d'), copy = new OffscreenCanvas(64, 8).getContext('2d');",
        PAINT,
        "(copy.reset(), copy.drawImage(view, 0, 0), copy.getImageData(20, 0, 1, 1).data[3] > 0)",
    ),
    "path": ("const context = view.getContext('2d');", PAINT, "context.isPointInPath(20.5, 4)"),
    "webgl": (
        "const gl = view.getContext('webgl'), pixel = new Uint8Array(4); gl.enable(gl.SCISSOR_TEST);",
        "gl.scissor(x, 0, 1, 8); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT);",
        "(gl.readPixels(20, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel), pixel[0] > 0)",
    ),
}


@pytest.mark.parametrize("kind", COLLISIONS)
def test_a_collision_read_from_pixels_is_found(pages, kind):
    setup, paint, hit = COLLISIONS[kind]
    script = f"""{setup}
        for (let x = 0; x < 30; x++) {{ await frame(); {paint} if (x > 15 && {hit}) return log(x); }}
    """
    game = pages.game(script, CANVAS)
    skipped, drawn = pages.games.play(game), pages.games.play(game, draw=True)
    assert skipped.last["log"] == [20]
    assert skipped.result.digest == drawn.result.digest


def test_a_mask_that_is_painted_once_is_read_without_a_restart(pages):
    script = """
        const mask = new OffscreenCanvas(8, 8).getContext("2d"), context = view.getContext("2d");
        mask.fillRect(0, 0, 8, 8);
        for (let x = 0; x < 30; x++) { await frame(); context.drawImage(mask.canvas, x, 0); }
        log(mask.getImageData(0, 0, 1, 1).data[3]);
    """
    assert pages.games.play(pages.game(script, CANVAS)).last["log"] == [255]
    assert pages.server.requests.count(("GET", "/")) == 1


@pytest.mark.parametrize("canvas", ["view", "new OffscreenCanvas(64, 8)"])
def test_a_skipped_canvas_does_not_pile_up_its_state_changes(pages, canvas):
    script = f"""
        const context = ({canvas}).getContext("2d");
        for (let count = 0; count <= 3000; count++) {{
          await frame();
          for (let i = 0; i < 500; i++) {{
            context.save(); context.translate(i, 1); context.rotate(1);
            context.fillRect(0, 0, 1, 1); context.restore();
          }}
          if (count % 300 === 200) await fetch("measure");
        }}
    """
    sizes = []

    def measure(_):
        processes = psutil.Process().children(recursive=True)
        sizes.append(
            {
                one.pid: one.memory_info().rss
                for one in processes
                if "--type=renderer" in " ".join(one.cmdline())
            }
        )
        return ""

    pages.games.play(pages.game(script, CANVAS, files={"measure": measure}), seconds=60)
    game = max(sizes[-1], key=sizes[-1].get)
    # The script heap grows by leaps. A pile grows between every two looks, by 5 MB or more.
    assert min(late[game] - early[game] for early, late in pairwise(sizes)) < 2.5e6
