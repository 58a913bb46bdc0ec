"""The coin game of the training tests, and a distillation small enough for a test."""

from dataclasses import replace

from ibgamer.distill.options import DistillOptions
from ibgamer.games.rows import append_rows, rows_path
from ibgamer.play.events import Notice
from ibgamer.train.teaching import teach
from tests.train.support import PERFECT, catch

SMALL = DistillOptions(min_rows=9, exam_games=2, student_games=2, rounds=1, epochs=200)
LANES = ["one", "two", "three"]


def coins(games, teacher=PERFECT, profile=None, **definition):
    profile = {"extractor": "({lane, coin}) => ({lane, coin})", **(profile or {})}
    return catch(games, teacher, profile, **definition)


def taught(games, game, listener=None, **options):
    """The report, and the notices."""
    notices = []

    def hear(event):
        if isinstance(event, Notice):
            notices.append(event.text)
        if listener:
            listener(event)

    return teach(game, replace(SMALL, **options), games.pool, hear), notices


def log(game, choose, version=1):
    """Decisions as a hosted engine logs them: 4 games of 27 states."""
    states = [{"lane": lane, "coin": coin} for lane in range(9) for coin in range(3)]
    rows = [{"state": state, "choice": choose(state), "seed": seed} for seed in range(4) for state in states]
    append_rows(rows_path(game, game.profile(version), rules=False), rows)


def rightly(state, instructions=None):
    return LANES[state["coin"]]
