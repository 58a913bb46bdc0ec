"""Videos, as a browser plays them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from ibgamer.browser.find import find_browser
from ibgamer.play.playing import PlayOptions, play
from tests.support import ibgamer, page

RED_THEN_BLUE = page(
    """const pen = c.getContext("2d");
    (function loop(time) {
      pen.fillStyle = time > 300 ? "blue" : "red";
      pen.fillRect(0, 0, 999, 999);
      requestAnimationFrame(loop);
    })(0);""",
    '<canvas id="c"></canvas>',
)
WATCH = """async () => {
  const video = document.querySelector("video"), pen = new OffscreenCanvas(20, 20).getContext("2d");
  const once = (type) => new Promise((resolve) => video.addEventListener(type, resolve));
  const colour = () => {
    pen.drawImage(video, 0, 0);
    const [red, , blue] = pen.getImageData(9, 9, 1, 1).data;
    return red > blue + 200 ? "red" : blue > red + 200 ? "blue" : "neither";
  };
  video.currentTime = 0.1;
  await once("seeked");
  const early = colour();
  await Promise.all([once("ended"), video.play()]);
  return [video.duration, video.videoWidth, early, colour()];
}"""


def watch(video: Path):
    def run():
        holder = video.with_suffix(".html")
        holder.write_text(f'<video muted preload="auto" src="{video.name}"></video>', encoding="utf-8")
        with sync_playwright() as playwright:
            flags = ["--allow-file-access-from-files"]
            tab = playwright.chromium.launch(executable_path=find_browser(), args=flags).new_page()
            tab.goto(holder.as_uri())
            return tab.evaluate(WATCH)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def test_a_live_game_is_filmed_and_its_replay_too(games, tmp_path):
    game = games.make(RED_THEN_BLUE, viewport={"width": 201, "height": 101}, profile={"lagAware": True})
    options = PlayOptions(seeds=[1], seconds=0.6, realtime=True, record=tmp_path / "videos")
    report = play(game, options, games.pool)
    again = tmp_path / "again.webm"
    assert ibgamer("replay", report.replays[0], "--video", again, "--json").json["reproduced"]
    seconds = pytest.approx(report.results[0].totals.game_ms / 1000, abs=0.04)
    for video in (report.videos[0], again):
        assert watch(video) == [seconds, 200, "red", "blue"]
