"""Playtests, flags and golden cases."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support import ibgamer
from tests.ui.support import COUNTER, button

BUG = """<script>addEventListener("keydown", (event) => {
  if (event.key === "x") throw new Error("<i>no such item</i>");
});</script>"""


def test_a_finding_is_shown_replayed_and_seen_to_be_cured(ui, page):
    game = ui.add(COUNTER + BUG)
    page.goto(f"/#/games/{game}/playtest")
    page.get_by_label("Seeds").fill("one")
    button(page, "Run the playtest").click()
    expect(page.locator(".note.bad")).to_contain_text('"one" is not a seed')
    page.get_by_label("Seeds").fill("1")
    button(page, "Run the playtest").click()
    finding = page.locator(".finding", has_text="<i>no such item</i>")
    expect(finding).to_contain_text("confirmed in a fresh browser")
    expect(finding.locator("img")).to_have_js_property("naturalWidth", 400)
    with page.expect_download() as report:
        page.get_by_role("link", name="Download the report").click()
    assert "no such item" in report.value.path().read_text(encoding="utf-8")

    finding.get_by_role("button", name="Is it cured?").click()
    expect(finding).to_contain_text("It is still there.")
    (ui.home / "library" / game / "index.html").write_text(COUNTER, encoding="utf-8")
    finding.get_by_role("button", name="Is it cured?").click()
    expect(finding).to_contain_text("Cured")
    finding.get_by_role("link", name="Open the replay").click()
    expect(page.locator(".note.bad")).to_contain_text("no such item")
    expect(page.locator(".decisions")).to_contain_text(re.compile(r"step (\d+) of \1\D"))


def test_a_moment_is_flagged_and_decisions_become_cases(ui, page):
    game = ui.add()
    page.goto(f"/#/games/{game}")
    page.get_by_label("Seconds").fill("600")
    button(page, "Play").click()
    expect(page.locator(".screen")).to_have_attribute("data-showing", "game")
    expect(button(page, "Flag")).to_be_enabled()
    page.keyboard.press("Shift+F")
    expect(page.locator(".badge")).to_have_text("Paused")
    page.keyboard.type("Far too red")
    page.keyboard.press("Enter")
    expect(page.locator(".badge")).to_have_count(0)

    button(page, "Save as a case").click()
    page.get_by_label("Name").fill("Calm")
    button(page, "Save the case").click()
    expect(page.locator(".toast").last).to_contain_text(f"ibgamer golden {game}")
    button(page, "Stop").click()

    [flag] = ui.call("GET", f"/games/{game}/playtests")["flags"]
    ticks = json.loads((Path(flag["folder"]) / "flag.json").read_bytes())["state"]["ticks"]
    page.get_by_role("link", name="Playtest").click()
    page.get_by_role("link", name="Far too red").click()
    expect(page.locator(".state > div", has_text="ticks")).to_have_text(f"ticks{ticks}")
    button(page, "Save as a case").click()
    page.get_by_label("Name").fill("Corrected")
    page.get_by_role("checkbox", name="wait").uncheck()
    page.get_by_role("checkbox", name="press").check()
    button(page, "Save the case").click()
    expect(page.locator("dialog")).to_have_count(0)

    window = json.loads((ui.home / "library" / game / "windows/case-corrected.json").read_bytes())
    assert window["rawFrames"][-1]["ticks"] == ticks
    cases = ibgamer("golden", game, "--json", IBGAMER_HOME=ui.home).json["cases"]
    assert {case["name"]: case["passed"] for case in cases} == {"Calm": True, "Corrected": False}
