"""Watching a game, taking its controls, and going through its run afterwards."""

import json
import re

import av
from playwright.sync_api import expect

from tests.support import ibgamer
from tests.ui.support import COUNTER, WAITS, button, until

RED = """(canvas) => {
  const copy = new OffscreenCanvas(1, 1).getContext("2d");
  copy.drawImage(canvas, 0, 0, 1, 1);
  return copy.getImageData(0, 0, 1, 1).data[0];
}"""


def value(page, name):
    return page.locator(".state > div", has_text=name).locator(".value")


def pictures_the_state(page):
    return abs(page.locator("canvas").evaluate(RED) - int(value(page, "ticks").inner_text()) * 8 % 256) < 4


def play(page, game, seconds):
    page.goto(f"/#/games/{game}")
    page.get_by_label("Seconds").fill(str(seconds))
    page.keyboard.press("Enter")


def test_a_game_is_watched_paused_stepped_taken_over_and_stopped(ui, page):
    game = ui.add()
    play(page, game, 600)
    expect(page.locator(".action")).to_have_text("wait")
    expect(page.get_by_label("Probabilities")).to_have_text("wait100 %press0 %")
    expect(page.locator(".took")).to_have_text(re.compile(r"^[\d.]+ ms$"))
    expect(page.get_by_role("group", name="Rules")).to_contain_text("Wait.")
    expect(value(page, "label")).to_have_text("<img src=x onerror=alert(1)>")

    page.keyboard.press("Space")
    expect(page.locator(".badge")).to_have_text("Paused")
    expect(page.get_by_label("Earlier decisions")).to_be_enabled()
    ticks = int(value(page, "ticks").inner_text())
    button(page, "Step").click()
    expect(value(page, "ticks")).to_have_text(str(ticks + 1))
    until(lambda: pictures_the_state(page))
    expect(page.get_by_label("Earlier decisions")).to_be_enabled()  # Not until the game stands still again.
    page.get_by_label("Earlier decisions").press("ArrowLeft")
    expect(value(page, "ticks")).to_have_text(str(ticks))

    page.reload()
    button(page, "Resume").click()
    page.keyboard.press("Backquote")
    expect(page.locator(".action")).to_have_text("Yours")
    page.keyboard.press("x")
    expect(page.locator(".readout strong")).to_have_text("1")
    page.keyboard.press("Backquote")
    expect(page.locator(".action")).to_have_text("wait")
    button(page, "Stop").click()
    expect(page.locator(".result h2")).to_have_text("Stopped")

    page.get_by_role("link", name="Open the run").click()
    with page.expect_download() as replay:
        page.get_by_role("link", name="Download replay").click()
    assert ["KeyX"] in [item["keys"] for item in json.loads(replay.value.path().read_bytes())["inputs"]]
    again = ibgamer("replay", replay.value.path(), "--json", IBGAMER_HOME=ui.home).json
    assert (again["reproduced"], again["score"]) == (True, 1)


def test_a_run_is_scrubbed_with_picture_and_state_together_and_filmed(ui, page):
    play(page, ui.add(), 0.8)
    expect(page.locator(".result h2")).to_have_text("Time's up")
    page.get_by_role("link", name="Runs").click()
    expect(page.locator("tbody tr")).to_contain_text("Time's up")
    page.locator("tbody a").click()
    slider = page.get_by_role("slider", name="Step")
    for step in (20, 7):
        slider.fill(str(step))
        expect(value(page, "ticks")).to_have_text(str(step))
        assert pictures_the_state(page)
    slider.press("ArrowRight")
    expect(value(page, "ticks")).to_have_text("8")
    assert pictures_the_state(page)

    button(page, "Make a video").click()
    with page.expect_download() as video:
        page.get_by_role("link", name="Download video").click()
    with av.open(str(video.value.path())) as film:
        assert sum(1 for _ in film.decode(video=0)) >= 20


def test_a_lost_game_says_game_over(ui, page):
    play(page, ui.add(COUNTER + "<script>setTimeout(() => { over = true; }, 200)</script>"), 600)
    expect(page.locator(".result h2")).to_have_text("Game over")


def test_a_start_shows_its_step_and_why_it_failed(ui, page, server):
    server.routes["/"] = lambda _: server.closing.wait() and (404, {}, "")
    play(page, ui.add(url=server.url), 1)
    expect(page.locator(".start-up .current")).to_have_text(re.compile(r"Loading the page[\d.]+ s"))
    server.closing.set()
    expect(page.locator(".start-up .failed")).to_contain_text("Loading the page")
    expect(page.locator(".why")).to_contain_text("404")
    expect(button(page, "Play")).to_be_enabled()


def test_only_what_the_game_offers_can_be_chosen(ui, page):
    configs = [{"engine": "rules"}, {"engine": "rules", "live": True, "version": 1}, {"engine": "mlp"}]
    game = ui.add(profiles=[WAITS, WAITS], configs=configs)
    page.goto(f"/#/games/{game}")
    engine, clock = page.get_by_label("Engine"), page.get_by_label("Clock")
    expect(engine.locator("option")).to_have_text(["Rules", "MLP (not ready)", "Random", "Idle"])
    expect(page.get_by_label("Version")).to_have_value("2")
    clock.select_option("live")
    expect(page.get_by_label("Version")).to_have_value("1")
    engine.select_option("mlp")
    expect(clock.locator("option")).to_have_count(1)
    expect(button(page, "Play")).to_be_disabled()
    expect(button(page, "Play")).to_have_accessible_description(re.compile("has no mlp student"))
    refused = ui.http.post(f"/api/games/{game}/play", json={"engine": "idle", "live": True})
    assert (refused.status_code, "not offered" in refused.text) == (400, True)
