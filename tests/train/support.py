"""A small game to train on, and a scripted trainer that answers through the `files` provider."""

import json
import threading
from dataclasses import replace

from ibgamer.files import write_json
from ibgamer.train.standing import Contest
from ibgamer.train.training import TrainOptions, train
from tests.support import action, page

# A coin falls into one of three lanes every 160 ms; a point for standing in it, and the fifth miss loses.
CATCH = page("""
var game = {lane: 1, coin: 0, points: 0, lives: 5, salt: Math.random()};
const draw = () => { game.coin = Math.floor(Math.random() * 3); };
onkeydown = (event) => { if ("123".includes(event.key)) game.lane = event.key - 1; };
draw();
setInterval(() => {
  if (game.lives === 0) return;
  if (game.lane === game.coin) game.points++; else game.lives--;
  draw();
  document.body.textContent = `${game.points} points`;
}, 160);
""")
READ = "({lane: game.lane, coin: game.coin, salt: game.salt})"
SCORE = "({score: game.points, lives: game.lives, over: game.lives === 0})"
ACTIONS = [action(name, keys=[key]) for name, key in (("one", "1"), ("two", "2"), ("three", "3"))]
PERFECT = "({coin}) => ['one', 'two', 'three'][coin]"
HALF_BLIND = "({coin}) => coin === 0 ? 'one' : 'two'"
DEFINITION = {
    "perception": {"adapter": "custom", "read": READ, "format": "The player's lane and the coin's."},
    "score": {"label": "coins", "expression": SCORE},
    "budgets": {"gameSeconds": 4, "episodes": 1},
    "trainSeeds": [101, 202, 303],
    "testSeeds": [1001, 2002],
}
QUICK = TrainOptions(Contest(seconds=4), iterations=1, check=False, tune_seconds=0)


def catch(games, teacher=HALF_BLIND, profile=None, **definition):
    profile = profile if profile is False else {"actions": ACTIONS, "teacher": teacher, **(profile or {})}
    return games.make(CATCH, profile=profile, **DEFINITION | definition)


def reply(teacher=PERFECT, **fields):
    return {"analysis": "It misses a lane.", "teacher": teacher, **fields}


class Answering:
    """Answers each request under `folder` with the next reply, which may be a function of the prompt."""

    def __init__(self, folder, replies):
        self.folder = folder
        self.prompts = []
        self.names = []
        self._replies = list(replies)
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._answer)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    def _answer(self):
        while not self._done.wait(0.02):
            for prompt in sorted(self.folder.rglob("prompt.md")):
                if not (prompt.parent / "reply.json").exists():
                    self.prompts.append(text := prompt.read_text(encoding="utf-8"))
                    self.names.append(prompt.parent.name.partition("-")[2])
                    answer = self._replies.pop(0) if self._replies else {"unexpected": "request"}
                    write_json(prompt.parent / "reply.json", answer(text) if callable(answer) else answer)


def trained(games, game, replies, **options):
    """The report, and the trainer with the prompts that it was sent."""
    work = games.folder / "work"
    with Answering(work, replies) as trainer:
        report = train(game, replace(QUICK, work=work, **options), games.pool)
    return report, trainer


def saved(game, name):
    return json.loads((game.folder / name).read_text(encoding="utf-8"))
