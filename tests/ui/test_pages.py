"""The library, versions, the trainer, and a job that outlives its page."""

import json
import re

from playwright.sync_api import expect

from ibgamer.games.library import STANDS_ALONE
from tests.ui.support import WAITS, button

MARKUP = "<script>alert(1)</script>"


def measured(mean, **profile):
    scores = {"mean": mean, "scores": [mean - 1, mean + 1]}
    results = {"gameSeconds": 1, "measuredAt": "2026-01-01", "random": {"mean": 4, "scores": [4]}}
    return WAITS | profile | {"results": scores | results | {"test": scores}}


def test_versions_are_compared_and_activated_from_the_library_by_keyboard(ui, page):
    attempt = {"at": "2026-01-02T00:00:00Z", "by": "files", "parent": 1}
    attempts = [
        attempt | {"kept": True, "version": 2, "reason": "it wins", "analysis": MARKUP},
        attempt | {"kept": False, "reason": "it is worse on unseen seeds"},
    ]
    profiles = [measured(10), measured(20, teacher="() => 'press'", parent=1)]
    game = ui.add(profiles=profiles, name=MARKUP, files={"training.json": json.dumps({"attempts": attempts})})
    broken = ui.add(files={"game.json": "{"})
    page.goto("/")
    card = page.locator(f"a[href*='/{game}/']")
    expect(card).to_contain_text(re.compile(f"{re.escape(MARKUP)}5. random.*v220Random4Rules"))
    expect(page.locator(".note.bad")).to_contain_text(f"{broken} cannot be read")
    card.press("Enter")
    page.get_by_role("link", name="Versions").press("Enter")

    expect(page.locator(".chart .unseen .mean")).to_have_text(
        ["v1, Unseen seeds: 10", "v2, Unseen seeds: 20"]
    )
    expect(page.get_by_role("link", name="Versions")).to_be_focused()
    expect(page.locator(".analysis")).to_have_text(MARKUP)
    expect(page.locator(".attempts")).to_contain_text("It is worse on unseen seeds.")
    expect(page.locator(".removed")).to_contain_text("() => 'wait'")
    expect(page.locator(".added mark")).to_have_text("press")
    button(page, "Activate v1").press("Enter")
    expect(button(page, "Activate v2")).to_be_visible()
    assert ui.call("GET", f"/games/{game}")["activeVersion"] == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 1280


def test_a_game_goes_to_the_trash_and_uncovers_the_built_in_one_that_it_hid(ui, page):
    own, pulled = ui.add(), ui.add(id="dino", files={STANDS_ALONE: ""})
    (ui.home / "library" / pulled).rename(ui.home / "library/dino")
    for game, label in ((own, "Remove this game…"), ("dino", "Reset to the built-in game…")):
        page.goto(f"/#/games/{game}/train")
        button(page, label).click()
        button(page, "Move to the trash").click()
        expect(page).to_have_url(f"{ui.url}/#/")
        assert list(ui.home.glob(f"trash/*/{game}/profiles/v1.json"))
    assert ui.http.get(f"/api/games/{own}").is_client_error
    assert ui.call("GET", "/games/dino")["source"] == "built-in"


def test_a_job_survives_a_reload_and_can_be_stopped(ui, page):
    params = {"lead": {"value": 1, "min": 0, "max": 9}}
    game = ui.add(
        profiles=[WAITS | {"params": params, "teacher": "() => params.lead > 5 ? 'press' : 'wait'"}]
    )
    page.goto(f"/#/games/{game}/train")
    page.get_by_label("Notes for the trainer").fill("Half a thought")
    button(page, "Tune").click()
    job = page.get_by_role("region", name="Job")
    expect(job).to_contain_text(re.compile(r"Measuring v1.*of 16 games.*left.*Mean 0 in the last"))
    page.reload()
    expect(job).to_contain_text("Tuning")
    expect(page.get_by_label("Notes for the trainer")).to_have_value("Half a thought")
    expect(button(page, "Train")).to_have_accessible_description("Waiting for tuning to end.")
    for other in ("play", "train", "tune"):
        assert ui.http.post(f"/api/games/{game}/{other}", json={}).status_code == 409
    button(page, "Stop").click()
    expect(job).to_contain_text("Tuning: stopped")
    expect(button(page, "Train")).to_be_enabled()


def test_the_pill_says_whether_the_trainer_is_ready(ui, page):
    game = ui.add()
    page.goto(f"/#/games/{game}/train")
    pill = page.get_by_role("button", name=re.compile("^Trainer"))
    expect(pill).to_have_text("Trainerfilesready")
    pill.click()
    page.get_by_label("Codex").check()
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_label("Effort").select_option("low")
    button(page, "Save and check").click()
    expect(pill).to_have_text("Trainercodex · small · lownot ready")
    page.keyboard.press("Escape")
    button(page, "Train").click()
    expect(page.locator(".note.bad")).to_contain_text("no-such-client")
    assert not [job for job in ui.call("GET", "/jobs")["jobs"] if job["game"] == game]


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    def paper():
        return page.evaluate("getComputedStyle(document.documentElement).backgroundColor")

    page.goto("/#/no/such/page")
    expect(page.locator(".empty")).to_contain_text("no such page")
    light = paper()
    page.emulate_media(color_scheme="dark")
    assert paper() != light
    page.get_by_role("button", name="Theme").click()
    page.reload()
    assert paper() == light
