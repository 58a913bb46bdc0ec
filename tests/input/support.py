"""Gives a page a fixed list of actions, through ibgamer or through plain Playwright."""

import json
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from ibgamer.browser.find import find_browser
from ibgamer.play.engines import Engine
from ibgamer.play.player import Player
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import ReplayOptions, play_again, replay_of
from ibgamer.play.setup import Setup
from tests.support import action, page

BOTH_INPUTS = ["page", "trusted"]
TICK_MS = 96

RECORDER = """
window.log = [];
const FIELDS = `key code keyCode which charCode location repeat shiftKey ctrlKey altKey metaKey button buttons
  clientX clientY pageX pageY offsetX offsetY movementX movementY detail pointerId pointerType isPrimary
  pressure width bubbles cancelable composed data inputType`.split(/\\s+/);
const label = (node) => node?.id || node?.nodeName;
const fingers = (list) => list && [...list].map((t) => [t.identifier, t.clientX, t.clientY, label(t.target)]);
const TYPES = `keydown keypress keyup click dblclick focus blur beforeinput input change submit
  gotpointercapture lostpointercapture touchstart touchmove touchend pointercancel`.split(/\\s+/);
for (const name of ["down", "up", "move", "over", "out", "enter", "leave"])
  TYPES.push("pointer" + name, "mouse" + name);
for (const type of TYPES) document.addEventListener(type, (event) => {
  if (event.target === document) return;
  const entry = {type, class: event.constructor.name, target: label(event.composedPath()[0])};
  for (const field of FIELDS) entry[field] = event[field];
  entry.related = label(event.relatedTarget);
  for (const list of ["touches", "targetTouches", "changedTouches"]) entry[list] = fingers(event[list]);
  log.push(JSON.parse(JSON.stringify(entry)));
}, {capture: true, passive: false});
"""
READS_LOG = {"adapter": "custom", "read": "log.splice(0)"}
CANVAS = '<canvas id="c" width="200" height="100" style="position:absolute;left:40px;top:20px"></canvas>'


def recorded(body=CANVAS, script=""):
    return page(RECORDER + script, body)


def scripted(games, html, actions, **definition):
    """A game, and an engine that takes each of `actions` once."""
    controls = [action(f"a{index}", **parts) for index, parts in enumerate(actions)]
    budgets = {"gameSeconds": 60, "episodes": 1}
    game = games.make(
        html, profile=False, controls=controls, budgets=budgets, **{"perception": READS_LOG} | definition
    )
    return game, Engine("script", decide=lambda question: f"a{question.step}")


def perform(games, html, actions, **definition):
    """What the page logged after each action. The episode must replay too."""
    game, engine = scripted(games, html, actions, **definition)
    played = games.play(game, engine=engine, seconds=len(actions) * TICK_MS / 1000)
    assert_replays(games, game, played.result, engine)
    return played.raws[1:]


def assert_replays(games, game, result, engine):
    player = Player.of(game, engine, game.active_version())
    file = games.folder / "replay.json"
    file.write_text(json.dumps(replay_of(game, Setup.of(game), player, result).to_json()), encoding="utf-8")
    report = play_again(Replay.load(file), game, ReplayOptions(), games.pool)
    assert report.reproduced, report.difference


def in_plain_browser(html, moves, *, touch=False):
    """What the page logged after each of `moves`, which are functions of a Playwright page."""

    def run():
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_browser())
            tab = browser.new_page(viewport={"width": 400, "height": 300}, has_touch=touch)
            tab.set_content(html)
            logs = []
            for move in moves:
                move(tab)
                logs.append(tab.evaluate("log.splice(0)"))
            return logs

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def assert_same(logs, expected, label):
    """Fails on the first event that differs, which reads better than two whole logs."""
    assert list(map(types, logs)) == list(map(types, expected)), label
    for log, wanted in zip(logs, expected, strict=True):
        for event, twin in zip(log, wanted, strict=True):
            assert event == twin, (label, twin["type"], twin.get("code"))


def at(x, y):
    return {"x": x, "y": y}


def types(log):
    return [event["type"] for event in log]
