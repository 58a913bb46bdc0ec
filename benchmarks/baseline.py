"""The usual way to step a game: Playwright's clock, keyboard and `evaluate`, from outside, at each step."""

import contextlib
import json
import time
from itertools import count
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

from benchmarks.subjects import STEPS_AN_ACTION, TICK_MS, Subject
from ibgamer import settings
from ibgamer.browser.bundle import bundle
from ibgamer.browser.find import find_browser
from ibgamer.browser.folders import serve
from ibgamer.browser.site import LOCAL_HOST, Site
from ibgamer.games.inputs import coordinates

_EPOCH_SECONDS = 1767225600
_SETTLE_MS = 1500


def steps_a_second(subject: Subject, seconds: float) -> float:
    """Over `seconds` of real time in play. A game that ends is opened again, off the clock."""
    steps, spent = 0, 0.0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        for seed in count(1):
            page = _started(browser, subject, seed)
            began = time.perf_counter()
            steps += _play(page, subject, began + seconds - spent)
            spent += time.perf_counter() - began
            page.context.close()
            if spent >= seconds:
                break
    return steps / spent


def _play(page: Page, subject: Subject, deadline: float) -> int:
    definition = subject.setup.definition
    observe = f"JSON.stringify([({definition.perception.expression}), ({definition.score.expression})])"
    held: set[str] = set()
    step = 0
    while time.perf_counter() < deadline and not json.loads(page.evaluate(observe))[1].get("over"):
        held = _hold(
            page, held, set(subject.actions[step // STEPS_AN_ACTION % len(subject.actions)].keys or [])
        )
        _advance(page, TICK_MS)
        step += 1
    return step


def _hold(page: Page, held: set[str], wanted: set[str]) -> set[str]:
    for key in held - wanted:
        page.keyboard.up(key)
    for key in wanted - held:
        page.keyboard.down(key)
    return wanted


def _advance(page: Page, ms: int) -> None:
    with contextlib.suppress(Error):  # It rethrows the game's own exceptions.
        page.clock.run_for(ms)


def _started(browser: Browser, subject: Subject, seed: int) -> Page:
    spec, definition = subject.setup.page(seed), subject.setup.definition
    page = browser.new_page(viewport={"width": spec.viewport[0], "height": spec.viewport[1]})
    page.route("**/*", lambda route: _answer(route, spec.site))
    page.clock.pause_at(_EPOCH_SECONDS)
    adapters = {"names": spec.adapters, "paths": spec.paths, "offscreen": spec.offscreen}
    page.add_init_script(
        f"({bundle('../benchmarks/baseline.js')})({json.dumps({'seed': seed, 'adapters': adapters})})"
    )
    if spec.script:
        page.add_init_script(spec.script)
    page.goto(spec.site.url)
    # This clock does not wait for downloads and CSS animations, so real time has to pass beside it.
    _idle(page, definition.boot_ms + _SETTLE_MS)
    held: set[str] = set()
    for step in definition.start:
        borrowed = page.evaluate(step.hold_from) if step.hold_from else None
        held = _hold(page, held, {*(step.hold or []), *([borrowed] if borrowed else [])})
        for key in step.press:
            page.keyboard.press(key)
        if step.click and (box := page.locator(spec.click_target or "canvas").first.bounding_box()):
            point = coordinates(step.click)
            page.mouse.click(box["x"] + point["x"] * box["width"], box["y"] + point["y"] * box["height"])
        _idle(page, step.advance_ms)
    return page


def _idle(page: Page, ms: int) -> None:
    for passed in range(0, ms, TICK_MS):
        _advance(page, min(TICK_MS, ms - passed))
        page.wait_for_timeout(TICK_MS)


def _answer(route: Route, site: Site) -> None:
    url, mirror = route.request.url, settings.path("IBGAMER_MIRROR")
    host = urlsplit(url).hostname or ""
    root = site.folder if host == LOCAL_HOST else mirror and mirror / host
    if site.refusal(url, route.request.method, "") or (root and not (response := serve(root, url))):
        route.abort()
    elif root and response:
        route.fulfill(status=response.status, headers=dict(response.headers), body=response.body)
    else:
        route.continue_()
