"""Plays a script on game time, and in a plain browser on real time, to compare what it logs."""

import io
import random
import time
import wave
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from playwright.sync_api import sync_playwright

from ibgamer.browser.find import find_browser

# The time and a random number go into the digest with each entry, so any change of order or moment shows.
HELPERS = """
window.seen = {log: [], at: [], draws: []};
window.log = (entry) => {
  seen.log.push(entry); seen.at.push(performance.now()); seen.draws.push(Math.random());
};
window.sleep = (ms) => new Promise((done) => setTimeout(done, ms));
window.frame = () => new Promise(requestAnimationFrame);
window.once = (target, type) => new Promise((done) => target.addEventListener(type, done, {once: true}));
window.add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
window.blobUrl = (source) => URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
window.run = (main) => main().catch((error) => log(`threw ${error}`)).then(() => { window.over = true; });
"""


def document(script, body=""):
    """`script` is the body of an async function; the game is over when it returns."""
    head = f'<!doctype html><meta charset="utf-8"><script>{HELPERS}</script>'
    return f'{head}<body style="margin:0">{body}<script>run(async () => {{ {script} }})</script>'


def delayed(body):
    """A route that answers after a random delay."""
    return lambda _: time.sleep(random.uniform(0, 0.06)) or body


def png(width=4):
    file = io.BytesIO()
    Image.new("RGB", (width, 4), "red").save(file, "png")
    return file.getvalue()


def wav(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(round(16000 * seconds)))
    return file.getvalue()


class PlainBrowser:
    """On a thread of its own, because Playwright takes over its thread's event loop."""

    def __enter__(self):
        self._thread = ThreadPoolExecutor(1)
        self._thread.submit(self._start).result()
        return self

    def __exit__(self, *_):
        self._thread.submit(self._browser.close).result()
        self._thread.submit(self._playwright.stop).result()
        self._thread.shutdown()

    def log(self, url):
        return self._thread.submit(self._log, url)

    def _start(self):
        self._playwright = sync_playwright().start()
        self._browser = self._playwright.chromium.launch(
            executable_path=find_browser(), args=["--autoplay-policy=no-user-gesture-required"]
        )

    def _log(self, url):
        with self._browser.new_context(viewport={"width": 400, "height": 300}) as context:
            page = context.new_page()
            page.goto(url)
            deadline = time.monotonic() + 30
            while not page.evaluate("window.over") and time.monotonic() < deadline:
                page.wait_for_timeout(30)
            return page.evaluate("seen.log")


class Pages:
    def __init__(self, games, server, plain):
        self.games = games
        self.server = server
        self._plain = plain

    def game(self, script, body="", *, files=None, headers=None, **definition):
        self.server.routes["/"] = (200, headers or {}, document(script, body))
        self.server.routes |= {f"/{name}": content for name, content in (files or {}).items()}
        budgets = {"gameSeconds": 10, "episodes": 1}
        return self.games.make(**{"url": f"{self.server.url}/", "budgets": budgets, **definition})

    def twice(self, game, **options):
        """One of two plays, which must be the same and run to the script's end."""
        first, second = (self.games.play(game, **options) for _ in range(2))
        assert first.last == second.last
        assert first.result.digest == second.result.digest
        assert first.result.ended == "game-over", first.last["log"]
        assert not [entry for entry in first.last["log"] if str(entry).startswith("threw")]
        return first

    def log(self, script, body="", **options):
        played = self.twice(self.game(script, body, **options))
        assert not played.result.noted("late-download")
        return played.last["log"]

    def like_plain(self, script, body="", **options):
        """The script logs what it does in a plain browser."""
        game = self.game(script, body, **options)
        expected = self._plain.log(f"{self.server.url}/")
        played = self.twice(game)
        assert expected.result()
        assert played.last["log"] == expected.result()
        assert not played.result.noted("late-download")
        return played
