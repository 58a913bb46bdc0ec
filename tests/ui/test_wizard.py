"""From a bare page to a trained game."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import action
from tests.support import page as html
from tests.ui.support import button

# A click on the left half leaves the title. Then a point for each of eight coins that the key was right for.
COINS = html(
    """const c = view.getContext("2d");
    var game = {playing: false, side: 0, coin: 0, score: 0, left: 8};
    view.onclick = (event) => { game.playing ||= event.offsetX < 100; };
    onkeydown = ({key}) => { if (game.playing) game.side = {ArrowLeft: 0, ArrowRight: 1}[key] ?? game.side; };
    setInterval(() => {
      if (game.playing && game.left) {
        game.score += game.side === game.coin;
        game.coin = Math.round(Math.random());
        game.left--;
      }
      c.fillStyle = game.playing ? "white" : "navy"; c.fillRect(0, 0, 300, 150);
      c.fillStyle = "red"; c.fillRect(game.side * 150, 100, 99, 9);
    }, 320);""",
    '<title>Coins</title><canvas id="view"></canvas>',
)
ACTIONS = [action("left", keys=["ArrowLeft"]), action("right", keys=["ArrowRight"])]
READER = {"read": "({coin: game.coin, side: game.side, left: game.left})", "format": "The coin's side."}
SETUP = {
    "notes": "Stand on the coin's side.",
    "extractor": "({coin}) => ({coin})",
    "teacher": "({coin}) => coin ? 'right' : 'left'",
    "actions": ACTIONS,
    "tickMs": 160,
}


def answer(page, name, reply):
    button(page, "Answer the request").click()
    expect(page.get_by_label("Give this prompt")).to_have_value(re.compile(f"Request: {name}"))
    page.get_by_label("Paste its whole reply").fill("Sorry, I cannot.")
    button(page, "Send the reply").click()
    expect(page.locator("dialog .note")).to_contain_text("no JSON object")
    page.get_by_label("Paste its whole reply").fill(f"Here:\n```json\n{json.dumps(reply)}\n```")
    button(page, "Send the reply").click()
    expect(page.locator("dialog")).to_have_count(0)


def waits_for(control, words):
    expect(control).to_have_accessible_description(re.compile(words))
    expect(control).to_be_disabled()


@pytest.mark.timeout(600)
def test_the_wizard_leads_to_a_trained_game(ui, page, tmp_path):
    (tmp_path / "index.html").write_text(COINS, encoding="utf-8")
    page.goto("/")
    page.get_by_role("link", name="Add your own").click()
    forward, address = button(page, "Next"), page.get_by_label("Where is the game?")
    waits_for(forward, "a page to examine")
    address.fill(str(tmp_path / "missing"))
    address.press("Enter")
    expect(page.locator(".note.bad")).to_contain_text("missing")
    address.fill(str(tmp_path))
    address.press("Enter")
    waits_for(forward, "the probe's verdict")
    expect(page.locator(".facts")).to_contain_text("canvas2d")
    forward.click()

    page.get_by_label("By clicks").click()
    while page.locator(".moves button").count():
        page.locator(".moves button").first.click()
    waits_for(forward, "a click on the picture")
    page.locator(".click-pad").click(position={"x": 30, "y": 75})
    forward.click()

    page.get_by_label("Name").fill("")
    waits_for(forward, "a name")
    page.get_by_label("Name").fill("Two <b>coins</b>")
    page.get_by_label("Id").fill("coins")
    page.get_by_label("How to play").fill("Be where the coin is.")
    page.get_by_label("Score").fill("game.points.total")
    forward.click()
    expect(page.locator(".note.bad")).to_contain_text("The score does not work")
    page.get_by_label("Score").fill("({score: game.score, over: !game.left})")
    page.reload()
    page.get_by_role("link", name="Page").click()
    button(page, "Read the code").click()
    for step in ("Start", "Game", "Engine"):
        forward.click()
        expect(page.locator("[aria-current=step]")).to_contain_text(step)

    waits_for(button(page, "Add and train"), "the trainer to read the code")
    answer(page, "reader", READER)
    page.get_by_label("Notes for the trainer").fill("Keep it simple.")
    page.get_by_text("More options").click()
    page.get_by_label("Attempts").fill("0")
    page.get_by_label("Seeds").fill("1-2")
    button(page, "Add and train").click()

    expect(page.locator("h1")).to_have_text("Two <b>coins</b>")
    expect(page.locator(".checklist .done")).to_have_text(["Added"])
    button(page, "Answer the request").wait_for()
    [request] = ui.call("GET", "/trainer/requests")["requests"]
    assert "Keep it simple." in ui.call("GET", f"/trainer/requests/{request['id']}")["prompt"]
    answer(page, "setup", SETUP)
    expect(page.locator(".job .times")).to_contain_text(re.compile(r"\d+ of \d+ games"))
    expect(page.locator(".job.done")).to_contain_text("The best version is v1")
    expect(page.locator(".checklist .done")).to_have_text(["Added", "Rules trained", "Playable"])
    expect(button(page, "Teach a student")).to_be_enabled()

    game = ui.call("GET", "/games/coins")
    assert game["mean"] > game["randomMean"]
    [click] = game["definition"]["start"]
    assert click["click"] == pytest.approx({"x": 0.1, "y": 0.5}, abs=0.01)
    assert game["definition"]["perception"]["read"] == READER["read"]
    assert game["definition"]["goal"] == "Be where the coin is."
