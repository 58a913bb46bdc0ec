"""Puts one episode's questions to an engine that answers from Python."""

import asyncio
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from ibgamer.browser.notes import Note, Notes
from ibgamer.errors import EpisodeFailed, IbgamerError
from ibgamer.play.batch import Batch
from ibgamer.play.engines import Answer, EngineDown, Missed, Question, WrongAnswer
from ibgamer.play.player import Player

T = TypeVar("T")

_ANSWER_ATTEMPTS = 3
_FRUITLESS_AFTER = 2
# How long to leave an engine alone after each miss in a row. One more miss is an outage.
_REST_SECONDS = (0, 0.5, 1, 2)


class Asker:
    def __init__(self, player: Player, seed: int, notes: Notes) -> None:
        self._player = player
        self._seed = seed
        self._notes = notes
        self._actions = {action.id: action.description for action in player.profile.actions}
        self._ids = list(self._actions)
        self._answered = False
        self._misses: list[tuple[Question, Missed]] = []

    async def decide(self, batch: Batch) -> dict[str, Any]:
        """`Answer` of perception/runtime/loop/loop.js. With no action, the last decision stays in force."""
        answers = await self._ask(self._question(batch))
        return self._decision(answers[0]) if answers else {"action": None}

    async def finish(self) -> None:
        """A live game that ended during an outage must not pass for one that was played badly."""
        if not self._misses:
            return
        question, missed = self._misses[-1]
        if not self._answered:
            raise EngineDown(str(missed))
        await self._ask(replace(question, live=False))

    def _question(self, batch: Batch) -> Question:
        totals, pacing = batch.totals, self._player.pacing
        stuck = batch.repeats >= _FRUITLESS_AFTER and batch.held in self._actions
        lags = {"paused": None, "simulated": pacing.lag_ms, "live": (batch.lag_ms, batch.lag_ms)}
        return Question(
            json.loads(batch.state),
            self._actions,
            self._seed,
            totals.steps,
            totals.game_ms,
            lag_ms=lags[pacing.clock],
            live=pacing.clock == "live",
            fruitless={batch.held: batch.repeats} if stuck and batch.held else {},
        )

    async def _ask(self, question: Question) -> list[Answer] | None:
        for _ in range(_ANSWER_ATTEMPTS):
            try:
                answers = [self._checked(answer) for answer in await _on_thread(self._consult, question)]
            except WrongAnswer as wrong:
                problem = str(wrong)
            except Missed as missed:
                await self._rest(question, missed)
                return None
            else:
                self._answered, self._misses = True, []
                return answers
        self._notes.add(Note(kind="engine-error", detail=problem))
        return None

    def _consult(self, question: Question) -> Sequence[str | Answer]:
        engine = self._player.engine
        assert engine.decide
        try:
            return [engine.decide(question)]
        except (IbgamerError, WrongAnswer):
            raise
        except Exception as error:
            raise EpisodeFailed(f"The engine {engine.name} failed: {error!r}") from error

    async def _rest(self, question: Question, missed: Missed) -> None:
        if len(self._misses) >= len(_REST_SECONDS):
            raise EngineDown(str(missed))
        self._misses.append((question, missed))
        self._notes.add(Note(kind="engine-missed", detail=missed.cause))
        await asyncio.sleep(max(missed.wait_seconds, _REST_SECONDS[len(self._misses) - 1]))

    def _checked(self, answer: str | Answer) -> Answer:
        choice = answer.choice if isinstance(answer, Answer) else answer
        if not (isinstance(choice, str) and choice in self._actions):
            raise WrongAnswer(f"it answered {choice!r:.80}, which is no action")
        return answer if isinstance(answer, Answer) else Answer(choice, {choice: 1.0})

    def _decision(self, answer: Answer) -> dict[str, Any]:
        probabilities = [answer.probabilities.get(id, 0.0) for id in self._ids]
        return {"action": self._ids.index(answer.choice), "probabilities": probabilities}


async def _on_thread(work: Callable[[Question], T], question: Question) -> T:
    """Not a pool's thread: the program could not end while one of those still waits for a server."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(question))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="engine", daemon=True).start()
    return await asyncio.wrap_future(outcome)
