"""A small clean game, into which each test puts one bug."""

from pathlib import Path

from ibgamer.games.library import Library
from ibgamer.play.replay_file import Replay
from ibgamer.playtest.playtesting import PlaytestOptions, playtest
from ibgamer.playtest.rechecking import recheck
from tests.support import action, page

# A walker scores by stepping onto a coin, which then moves.
WALK = """
const game = (window.seen = { x: 5, coin: 8, mode: "walk" });
const held = new Set();
window.score = 0;
let ticks = 0;
addEventListener("keydown", (event) => held.add(event.code));
addEventListener("keyup", (event) => held.delete(event.code));
function walk() {
  game.x = Math.max(0, Math.min(10, game.x + held.has("ArrowRight") - held.has("ArrowLeft")));
  if (game.x !== game.coin) return;
  score++;
  game.coin = (game.coin < 5 ? 6 : 1) + Math.floor(Math.random() * 4);
}
setInterval(function tick() { ticks++; bug(); if (game.mode === "walk") walk(); }, 32);
"""
PROFILE = {
    "actions": [action("left", keys=["ArrowLeft"]), action("right", keys=["ArrowRight"])],
    "extractor": "(raw, memory) => { memory.far = Math.max(memory.far ?? 0, raw.x); return raw; }",
    "teacher": "({ x, coin }) => (coin < x ? 'left' : 'right')",
}
THRESHOLDS = "thresholds: {stuckSeconds: 1, hangSeconds: 1}\n"


def walker_page(bug=""):
    return page(f"function bug() {{ {bug} }}\n{WALK}")


def walker(games, bug="", rules="", profile=None, **definition):
    files = {"playtest.yaml": rules if "thresholds" in rules else THRESHOLDS + rules}
    profile = profile is not False and PROFILE | (profile or {})
    definition = {"budgets": {"gameSeconds": 4, "episodes": 1}} | definition
    return games.make(walker_page(bug), files=files, profile=profile, **definition)


def run(games, game, *players, seeds=(1,), shrink_seconds=0, **options):
    options = PlaytestOptions(seeds=seeds, players=players, shrink_seconds=shrink_seconds, **options)
    return playtest(game, options, games.pool)


def look_again(games, finding, bug=None):
    """In the game as it is, or with another bug."""
    replay = Replay.load(Path(finding.replay))
    if bug is not None:
        Path(replay.folder, "index.html").write_text(walker_page(bug))
        games.pool.lanes.web.forget()
    return recheck(replay, Library().find(Path(replay.folder)), games.pool)
