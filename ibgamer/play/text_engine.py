"""An engine that reads a version's rules in words: its questions, the checks on its answers, and its log."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ibgamer.errors import CannotRun
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.rows import append_rows, rows_path
from ibgamer.play.engines import Answer, Engine, Question, WrongAnswer
from ibgamer.play.systemone import Server

_TIE = 1e-6
_SUM_TOLERANCE = 0.02 + _TIE
_PLAN = """

You are planning ahead. `game.slots` lists the game as it is predicted to be at {count} moments, in order. \
This question is about slot {slot} alone, `game.slots[{index}]`, which is {ms} ms from now. Apply the \
rules to that entry as if it were the whole state."""


@dataclass(frozen=True)
class TextEngine:
    name: str
    server: Server
    game: Game
    profile: Profile
    log: bool

    def engine(self) -> Engine:
        self.server.prepare()
        return Engine(self.name, self._decide, plan=self._plan)

    def _decide(self, question: Question) -> Answer:
        return self._ask(question, {"action": ""}, [question.state])[0]

    def _plan(self, question: Question) -> list[Answer]:
        count = len(question.slots_ms)
        additions = {
            f"slot{index + 1}": _PLAN.format(count=count, slot=index + 1, index=index, ms=ms)
            for index, ms in enumerate(question.slots_ms)
        }
        return self._ask(question, additions, question.state["slots"])

    def _ask(self, question: Question, additions: dict[str, str], states: Sequence[Any]) -> list[Answer]:
        """`additions` to the instructions, by the name of each question; `states` are what each is about."""
        criteria = _criteria(question)
        questions = {
            name: {"type": "choice", "criteria": criteria, "instructions": self._instructions(addition)}
            for name, addition in additions.items()
        }
        began = time.perf_counter()
        given = self.server.ask({"game": question.state}, questions, question.live).get("answers")
        ms = round((time.perf_counter() - began) * 1000)
        replies: list[Any] = [given.get(name) if isinstance(given, dict) else None for name in questions]
        answers = [_checked(reply, question.actions) for reply in replies]
        if self.log:
            self._write([self._row(question, *each, ms) for each in zip(states, replies, strict=True)])
        return answers

    def _instructions(self, addition: str = "") -> dict[str, str]:
        return {"goal": self.game.definition.goal, "instructions": self.profile.instructions + addition}

    def _row(self, question: Question, state: Any, reply: dict[str, Any], ms: int) -> dict[str, Any]:
        lag, odds, confidence = question.lag_ms, reply["probabilities"], reply.get("confidence")
        if not _is_share(confidence):
            confidence = (len(odds) * max(odds.values()) - 1) / (len(odds) - 1) if len(odds) > 1 else 1
        return {
            "state": state,
            "criteria": _criteria(question),
            "instructions": self._instructions(),
            "choice": reply["choice"],
            "probabilities": odds,
            "confidence": confidence,
            "ms": ms,
            "seed": question.seed,
            **({"lag": {"minMs": lag[0], "maxMs": lag[1]}} if lag else {}),
            "engine": f"{self.name} {self.server.model}",
            "profileVersion": self.profile.version,
            "at": round(time.time() * 1000),
        }

    def _write(self, rows: list[dict[str, Any]]) -> None:
        try:
            append_rows(rows_path(self.game, self.profile, rules=False), rows)
        except CannotRun as error:
            raise CannotRun(f"{error} `play --no-log-decisions` plays without it.") from None


def _criteria(question: Question) -> dict[str, str]:
    notes = {
        id: f" [CHOSEN {count} TIMES IN A ROW WITH NO CHANGE IN THE STATE]"
        for id, count in question.fruitless.items()
    }
    return {id: description + notes.get(id, "") for id, description in question.actions.items()}


def _checked(reply: Any, actions: dict[str, str]) -> Answer:
    if not isinstance(reply, dict):
        raise WrongAnswer("its reply has no answer to the question")
    choice, odds = reply.get("choice"), reply.get("probabilities")
    if not (isinstance(choice, str) and choice in actions):
        raise WrongAnswer(f"it answered {choice!r:.80}, which is no action")
    if not (isinstance(odds, dict) and odds.keys() == actions.keys()):
        raise WrongAnswer("its probabilities are not those of the actions that were offered")
    if not all(map(_is_share, odds.values())) or abs(sum(odds.values()) - 1) > _SUM_TOLERANCE:
        raise WrongAnswer("its probabilities are not numbers from 0 to 1 that add up to 1")
    if odds[choice] < max(odds.values()) - _TIE:
        raise WrongAnswer("its choice is not its most probable action")
    return Answer(choice, odds)


def _is_share(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1
