"""Makes small games, and plays them through the real pool or the real command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ibgamer.games.library import Library
from ibgamer.play.engines import RULES
from ibgamer.play.events import Phase, Traced
from ibgamer.play.player import Player
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

ROOT = Path(__file__).parent.parent
NODE_MODULES = ROOT / "node_modules"

DEFINITION = {
    "name": "Sample",
    "url": "index.html",
    "goal": "Do well.",
    "viewport": {"width": 400, "height": 300},
    "bootMs": 0,
    "perception": {"adapter": "custom", "read": "window.seen"},
    "score": {"label": "points", "expression": "({score: window.score ?? 0, over: window.over})"},
    "budgets": {"gameSeconds": 1, "episodes": 1},
}
PROFILE = {
    "version": 1,
    "createdAt": "2026-01-01T00:00:00Z",
    "origin": "manual",
    "extractor": "(raw) => raw",
    "instructions": "Wait.",
    "actions": [{"id": "wait", "description": "Do nothing."}],
    "tickMs": 32,
    "teacher": "() => 'wait'",
}


def action(id, **parts):
    return {"id": id, "description": id, **parts}


def page(script, body=""):
    return f'<!doctype html><meta charset="utf-8"><body style="margin:0">{body}<script>{script}</script>'


@dataclass
class Played:
    result: Result
    trace: list

    @property
    def raws(self):
        return [json.loads(seen.raw) for seen in self.trace]

    @property
    def states(self):
        return [json.loads(seen.state) for seen in self.trace]

    @property
    def last(self):
        return json.loads(self.trace[-1].raw)


class Games:
    def __init__(self, folder, pool):
        self.folder = folder
        self.pool = pool
        self._count = 0

    def make(self, html="", *, files=None, profile=None, **definition):
        """A game folder. Keywords replace keys of game.json; `profile` those of v1.json, or is False."""
        self._count += 1
        folder = self.folder / f"game-{self._count}"
        contents = {
            "index.html": html,
            "game.json": json.dumps({"id": folder.name, **DEFINITION, **definition}),
        }
        if profile is not False:
            contents["profiles/v1.json"] = json.dumps(PROFILE | (profile or {}))
        for name, content in (contents | (files or {})).items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                path.symlink_to(content)
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Library().find(folder)

    def play(self, game, *, seed=101, engine=RULES, seconds=None, pacing=None, may_fail=False, **spec):
        """One episode, with every observation."""
        player = Player.of(game, engine, game.active_version(), seconds, pacing)
        trace = []

        def hear(event):
            if isinstance(event, Traced):
                trace.extend(event.observations)
            elif isinstance(event, Phase):
                trace.clear()

        [result] = self.pool.run([EpisodeSpec(Setup.of(game), player, seed, trace=True, **spec)], hear)
        assert may_fail or result.error is None, result.error
        return Played(result, trace)


@dataclass
class Command:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def ibgamer(*arguments, cwd=None, **environment):
    """Runs the real command. No input may ever earn a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "ibgamer", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | {"COLUMNS": "200", "PYTHONUTF8": "1"} | {k: str(v) for k, v in environment.items()},
        timeout=500,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return Command(done.returncode, done.stdout, done.stderr)
