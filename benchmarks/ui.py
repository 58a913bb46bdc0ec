"""The live view in a browser: how soon its first frame comes, how many follow, and the speed of the game."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.subjects import GAMES, print_table
from ibgamer.browser.find import find_browser
from ibgamer.errors import CannotRun

MEASURED = ("runner", "runner", "runner", "racer", "tetris")
SECONDS = 15

_SPY = """window.painted = [];
const paint = ImageBitmapRenderingContext.prototype.transferFromImageBitmap;
ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (picture) {
  painted.push(performance.now());
  paint.call(this, picture);
};
addEventListener("submit", () => Object.assign(window, {pressed: performance.now(), painted: []}), true);"""


def main(only: Sequence[str]) -> None:
    games = only or MEASURED
    headings = ["Game", "Play to first frame", "Frames a second", "In its worst second", "Speed"]
    with _serving(games) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        page = browser.new_page(base_url=url, viewport={"width": 1280, "height": 720})
        page.add_init_script(_SPY)
        print_table(headings, (_measure(page, id) for id in games))


@contextlib.contextmanager
def _serving(games: Sequence[str]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = {name: Path(scratch) / name for name in ("IBGAMER_LIBRARY_DIR", "IBGAMER_RUNS_DIR")}
        for id in {id for id in games if (GAMES / id).is_dir()}:
            shutil.copytree(GAMES / id, folders["IBGAMER_LIBRARY_DIR"] / id)
        command = [sys.executable, "-m", "ibgamer", "ui", "--port", "0"]
        environment = os.environ | {name: str(folder) for name, folder in folders.items()}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
            try:
                if not (
                    address := re.search(r"http://\S+", server.stdout.readline() if server.stdout else "")
                ):
                    raise CannotRun("The server did not start.")
                yield address[0]
            finally:
                server.terminate()


def _measure(page: Page, id: str) -> list[str]:
    page.goto(f"/#/games/{id}")
    page.reload()
    page.get_by_label("Seed").fill("1")
    page.get_by_label("Seconds").fill(str(SECONDS))
    page.wait_for_timeout(2000)  # About as long as a person takes to find the button.
    with page.expect_response("**/play") as started:
        page.get_by_role("button", name="Play", exact=True).click()
    route = f"/api/jobs/{started.value.json()['id']}"
    job: dict[str, Any] = {}
    while not job.get("ended"):
        page.wait_for_timeout(2000)
        job = page.request.get(route).json()
    if problem := job["error"] or job["report"]["episodes"][0]["error"]:
        raise CannotRun(f"{id} failed: {problem}")
    [episode] = job["report"]["episodes"]
    times = [ms / 1000 for ms in page.evaluate("painted.map((at) => at - pressed)")]
    seconds = episode["playSeconds"]
    worst = min(sum(0 <= at - times[0] - second < 1 for at in times) for second in range(int(seconds) - 1))
    speed = episode["gameMs"] / 1000 / seconds
    return [id, f"{times[0]:.2f} s", f"{len(times) / seconds:.1f}", str(worst), f"{speed:.2f}"]
