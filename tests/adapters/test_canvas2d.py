from ibgamer.play.setup import Setup
from ibgamer.train.visiting import visit
from tests.adapters import engines
from tests.support import page

BODY = '<canvas id="view" width="200" height="100"></canvas><img src="sheet.png"><img src="block.png">'
PRELUDE = """const [sheet, block] = document.images, c = view.getContext("2d");
const buffer = (width, height) =>
  Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
const each = (draw) => requestAnimationFrame(function frame() { draw(); requestAnimationFrame(frame); });"""


def make(games, script, **perception):
    contents = {"index.html": page(f"{PRELUDE}\n{script}", BODY), **engines.IMAGES}
    return engines.make(games, contents, "canvas2d", **perception)


def drawn(games, draw, **perception):
    return engines.play_both_ways(games, make(games, f"each(() => {{ {draw} }});", **perception))[-1]


def item(k, x, y, w, h, cv="view", **more):
    return {"k": k, "x": x, "y": y, "w": w, "h": h, "cv": cv, **more}


def test_the_default_shape(games):
    draw = """c.fillStyle = "red"; c.fillRect(1.5, 2.4, 10, -2);
      c.drawImage(block, 3, 4); c.drawImage(sheet, 0, 0, 64, 32);
      c.drawImage(sheet, 16, 0, 16, 16, 5, 6, 7, 8);
      c.drawImage(block, NaN, 0, 1, 1, 0, 0, 1, 1); c.fillText(7, 20, 30);
      c.beginPath(); c.arc(9, 9, 3, 0, 7); c.fill(); c.strokeRect(0, 0, 5, 5); c.clearRect(0, 0, 1, 1);
      buffer(9, 9).fillRect(0, 0, 9, 9);"""
    assert drawn(games, draw) == [
        item("rect", 2, 0, 10, 2, c="#ff0000"),
        item("img", 3, 4, 16, 8, s="i1:0,0,16,8"),
        item("img", 0, 0, 64, 32, s="i2:0,0,32,16"),
        item("img", 5, 6, 7, 8, s="i2:16,0,16,16"),
        item("img", 0, 0, 1, 1, s="i1:NaN,0,1,1"),
        item("text", 20, 30, 0, 0, t="7"),
    ]


def test_boxes_follow_the_contexts_own_transform(games):
    script = """const r = () => Math.random() * 4 - 2; let expected;
      const moves = [() => c.save(), () => c.restore(), () => c.translate(r() * 9, r() * 9),
        () => c.rotate(r()),
        () => c.scale(r(), r()), () => c.transform(r(), r(), r(), r(), r(), r()), () => c.resetTransform(),
        () => c.setTransform(r(), r(), r(), r(), r(), r()), () => c.setTransform({ a: 2, e: r() }),
        () => c.setTransform(), () => c.translate(NaN, 1), () => c.setTransform(1, 0, 0, Infinity, 0, 0),
        () => { view.width = 200; }, () => view.setAttribute("height", 100), () => c.reset()];
      each(() => {
        expected = Array.from({ length: 60 }, () => {
          moves[Math.floor(Math.random() ** 2 * moves.length)]();
          c.fillRect(3, 5, 20, 10);
          const corners = [[3, 5], [23, 5], [3, 15], [23, 15]]
            .map(([x, y]) => c.getTransform().transformPoint({ x, y }));
          const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => corner[axis]));
          const [x, y] = [Math.min(...xs), Math.min(...ys)];
          return [x, y, Math.max(...xs) - x, Math.max(...ys) - y];
        });
      });"""
    game = make(games, script, read="[__ibgamer.canvas2d.last, expected]")
    for items, expected in engines.play_both_ways(games, game):
        for found, box in zip(items, expected, strict=True):
            assert all(abs(found[side] - value) < 0.51 for side, value in zip("xywh", box, strict=True))


def test_a_frame_is_the_last_batch_and_stays_until_the_next(games):
    script = """view.removeAttribute("id"); const hud = buffer(9, 9);
      hud.canvas.className = "hud"; document.body.append(hud.canvas);
      onkeydown = async () => { c.fillRect(1, 1, 1, 1); await 0;
        c.fillRect(2, 2, 2, 2); hud.fillRect(3, 3, 3, 3); };"""
    first, *_, last = engines.play_both_ways(games, make(games, script))
    assert first == []
    assert last == [
        item("rect", 2, 2, 2, 2, "canvas", c="#000000"),
        item("rect", 3, 3, 3, 3, "hud", c="#000000"),
    ]


def test_paths(games):
    draw = """c.resetTransform(); c.fillStyle = "red"; c.strokeStyle = "blue";
      c.beginPath(); c.translate(10, 0); c.arc(20, 20, 5, 0, 7);
      c.resetTransform(); c.rect(50, 50, 4, 6); c.fill();
      c.beginPath(); c.moveTo(1, 2); c.lineTo(11, 7); c.stroke();
      const path = new Path2D(); path.rect(0, 0, 3, 3); c.scale(2, 2);
      c.fill(path); c.strokeRect(1, 1, 2, 2);"""
    assert drawn(games, draw, paths=True) == [
        item("path", 25, 15, 10, 10, c="#ff0000", shape="arc"),
        item("path", 50, 50, 4, 6, c="#ff0000", shape="rect"),
        item("path", 1, 2, 10, 5, c="#0000ff", shape="line", stroke=True),
        item("path", 0, 0, 6, 6, c="#ff0000", shape="rect"),
        item("path", 2, 2, 4, 4, c="#0000ff", shape="rect", stroke=True),
    ]


def test_paths_from_svg_text_and_from_other_paths(games):
    draw = """const ship = new Path2D("M 10 20 l 30 0 v 10 z"); c.fill(ship);
      const fleet = new Path2D(); fleet.addPath(ship, { e: 100 }); c.fill(fleet);"""
    boxes = [[found[side] for side in "xywh"] for found in drawn(games, draw, paths=True)]
    assert boxes == [[10, 20, 30, 10], [110, 20, 30, 10]]


BUFFERED = """const screen = buffer(100, 50), icon = buffer(8, 8); icon.fillRect(0, 0, 8, 8);
  each(() => {
    screen.drawImage(block, 10, 5); screen.drawImage(icon.canvas, 50, 20); screen.fillRect(500, 0, 5, 5);
    c.drawImage(screen.canvas, 0, 0, 200, 100);
  });"""


def test_a_buffer_is_one_image_by_default(games):
    assert games.play(make(games, BUFFERED), seconds=0.03).last == [
        item("img", 0, 0, 200, 100, s="i1:0,0,100,50")
    ]


def test_offscreen_sees_through_a_buffer_but_not_through_a_sprite(games):
    assert engines.play_both_ways(games, make(games, BUFFERED, offscreen=True))[-1] == [
        item("img", 20, 10, 32, 16, s="i1:0,0,16,8"),
        item("img", 100, 40, 16, 16, s="i2:0,0,8,8"),
    ]


def test_sources_are_held_weakly(games):
    script = """const made = [];
      each(() => {
        const source = buffer(64, 64); source.fillRect(0, 0, 9, 9);
        made.push(new WeakRef(source.canvas)); c.drawImage(source.canvas, 0, 0);
      });"""

    async def alive(stage):
        await stage.advance(3200)
        await stage.tab.screenshot()  # The browser itself holds a canvas until it has rendered.
        for _ in range(2):
            await stage.tab.session.send("HeapProfiler.collectGarbage")
        return (await stage.evaluate("made", "made.slice(0, 100).map((source) => !!source.deref())"))[0]

    [held] = games.pool.lanes.run([visit(Setup.of(make(games, script, offscreen=True)), alive)])
    assert len(held) == 100
    assert sum(held) < 50
