"""Small games, each of which a probe must understand."""

from tests.adapters.engines import IMAGES
from tests.support import page

CANVAS = (
    '<title>Block  Run</title><canvas id="stats" width="40" height="20"></canvas><canvas id="view"></canvas>'
)
LOOP = """const c = view.getContext("2d"), held = new Set();
onkeydown = (event) => held.add(event.key);
onkeyup = (event) => held.delete(event.key);
const each = (draw) => requestAnimationFrame(function frame() { draw(); requestAnimationFrame(frame); });"""

# It polls its keys, and only Enter leaves its title.
TITLED = page(
    f"""{LOOP}
    const sheet = Object.assign(new Image(), {{ src: "sheet.png" }});
    const game = {{ playing: false, x: 100, score: 0, bestScore: 5, gameOver: false }};
    each(() => {{
      c.fillStyle = "white"; c.fillRect(0, 0, 300, 150);
      game.playing ||= held.has("Enter");
      if (!game.playing) return c.strokeText("BLOCK RUN", 99, 70);
      game.x += held.has("ArrowRight") - held.has("ArrowLeft") + held.has("d") - held.has("a");
      game.score += 1;
      c.drawImage(sheet, 16, 0, 16, 16, game.x, 50, 16, 16);
    }});""",
    CANVAS,
)
# It is drawn with paths, into a buffer, and takes clicks by their place.
AIMED = page(
    f"""{LOOP}
    const buffer = new OffscreenCanvas(300, 150).getContext("2d"), ball = {{ x: 9, y: 9 }};
    view.onclick = (event) => Object.assign(ball, {{ x: event.offsetX, y: event.offsetY }});
    each(() => {{
      buffer.clearRect(0, 0, 300, 150);
      buffer.beginPath(); buffer.arc(ball.x, ball.y, 9, 0, 7); buffer.fill();
      c.clearRect(0, 0, 300, 150); c.drawImage(buffer.canvas, 0, 0);
    }});""",
    CANVAS,
)
HOOKED = page(
    """let x = 0;
    onkeydown = (event) => { if (event.isTrusted && event.key === "ArrowUp") hero.style.left = `${++x}px`; };
    window.render_game_to_text = () => JSON.stringify({ mode: "play", x, score: x });""",
    '<p id="hero" style="position: absolute">@</p>',
)
BLANK = page('view.getContext("2d"); missingEngine.start();', CANVAS)


def folder(parent, html, name="block-run", **files):
    path = parent / name
    path.mkdir(parents=True)
    for file, content in {"index.html": html, **IMAGES, **files}.items():
        (path / file).write_bytes(content.encode() if isinstance(content, str) else content)
    return path
