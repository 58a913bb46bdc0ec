"""The `add` job: probes a page, and saves it as a game whose guessed fields the page reader may replace."""

from dataclasses import dataclass, replace
from pathlib import Path

from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.play.events import Listener
from ibgamer.play.pool import LocalPool
from ibgamer.probe import adding, probing
from ibgamer.probe.report import ProbeReport
from ibgamer.train.reading import mark_guesses


@dataclass(frozen=True)
class Wishes:
    name: str | None = None
    goal: str | None = None
    score: str | None = None
    force: bool = False
    """Save it despite problems."""
    headed: bool = False


def welcome(
    target: str, folder: Path, wishes: Wishes, pool: LocalPool, listener: Listener
) -> tuple[ProbeReport, Game | None]:
    name, goal, score = (text and text.strip() for text in (wishes.name, wishes.goal, wishes.score))
    report = probing.probe(target, pool.lanes, listener, headed=wishes.headed)
    definition = adding.draft(report, id=folder.name, name=name, goal=goal, score=score)
    if score and (problem := probing.score_problem(definition, pool.lanes, headed=wishes.headed)):
        if not wishes.force:
            raise BadInput(f"--score does not work once the game has started: {problem}")
        report = replace(report, problems=[*report.problems, f"--score does not work: {problem}"])
    report = replace(report, definition=definition)
    if report.problems and not wishes.force:
        return report, None
    game = adding.save(definition, report, folder)
    mark_guesses(game, given=[key for key, text in (("goal", goal), ("score", score)) if text])
    return report, game
