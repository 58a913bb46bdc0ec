"""Puts one episode's questions to an engine that answers from Python."""

import asyncio
import json
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from ibgamer.browser.notes import Note, Notes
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
        self._rests_until = 0.0
        self._flights: list[asyncio.Task[dict[str, Any]]] = []

    async def decide(self, batch: Batch) -> dict[str, Any]:
        """`Answer` of perception/runtime/loop/loop.js. With no action, the last decision stays in force."""
        question, began = self._question(batch), time.perf_counter()
        answers = await self._ask(question)
        reply = no_answer(batch) | {"tookMs": (time.perf_counter() - began) * 1000}
        if answers:
            actions = [self._ids.index(answer.choice) for answer in answers]
            odds = [answers[0].probabilities.get(id, 0.0) for id in self._ids]
            reply |= {"action": actions[0], "probabilities": odds}
            reply |= {"plan": actions} if question.slots_ms else {}
        return reply

    def send_off(self, batch: Batch) -> None:
        """Has a plan made while the game goes on."""
        self._flights.append(asyncio.create_task(self.decide(batch)))

    def arrived(self) -> list[dict[str, Any]]:
        done = [flight for flight in self._flights if flight.done()]
        answers = [flight.result() for flight in done]
        self._flights = [flight for flight in self._flights if flight not in done]
        return answers

    def close(self) -> None:
        for flight in self._flights:
            if not flight.cancel() and not flight.cancelled():
                flight.exception()

    async def finish(self) -> None:
        """A live game that ended during an outage must not pass for one that was played badly."""
        await asyncio.gather(*self._flights)
        if not self._misses:
            return
        question, missed = self._misses[-1]
        if not self._answered:
            raise EngineDown(str(missed))
        await self._ask(replace(question, live=False))

    def _question(self, batch: Batch) -> Question:
        pacing, plan = self._player.pacing, self._player.pacing.plan
        stuck = batch.repeats >= _FRUITLESS_AFTER and batch.held in self._actions
        lags = {"paused": None, "simulated": pacing.lag_ms, "live": (batch.lag_ms, batch.lag_ms)}
        return Question(
            json.loads(batch.state),
            self._actions,
            self._seed,
            batch.question,
            batch.totals.game_ms,
            score=batch.totals.score,
            lag_ms=lags[pacing.clock],
            live=pacing.clock == "live",
            fruitless={batch.held: batch.repeats} if stuck and batch.held else {},
            slots_ms=tuple(batch.lag_ms + slot * plan.slot_ms for slot in range(plan.slots)) if plan else (),
        )

    async def _ask(self, question: Question) -> list[Answer] | None:
        if question.live and await self._rested():
            return None
        for _ in range(_ANSWER_ATTEMPTS):
            try:
                answers = [self._checked(answer) for answer in await self._answers(question)]
                if len(answers) != max(1, len(question.slots_ms)):
                    raise WrongAnswer(f"it gave {len(answers)} answers for {len(question.slots_ms)} slots")
            except WrongAnswer as wrong:
                problem = str(wrong)
            except Missed as missed:
                self._miss(question, missed)
                await self._rested()
                return None
            else:
                self._answered, self._misses = True, []
                return answers
        self._notes.add(Note(kind="engine-error", detail=problem))
        return None

    async def _answers(self, question: Question) -> Sequence[str | Answer]:
        awaited = self._player.engine.awaited
        return [await awaited(question)] if awaited else await on_thread(self._consult, question)

    def _consult(self, question: Question) -> Sequence[str | Answer]:
        engine = self._player.engine
        assert engine.decide
        with engine.blamed():
            if not question.slots_ms:
                return [engine.decide(question)]
            if engine.plan:
                return engine.plan(question)
            return [engine.decide(replace(question, state=it, slots_ms=())) for it in question.state["slots"]]

    def _miss(self, question: Question, missed: Missed) -> None:
        self._notes.add(Note(kind="engine-missed", detail=missed.cause))
        if self._misses and time.monotonic() < self._rests_until:
            return  # It was in flight beside the last miss.
        if len(self._misses) == len(_REST_SECONDS):
            raise EngineDown(str(missed))
        self._rests_until = time.monotonic() + max(missed.wait_seconds, _REST_SECONDS[len(self._misses)])
        self._misses.append((question, missed))

    async def _rested(self) -> bool:
        """Waits until the engine may be asked again, and says whether that took any time."""
        if (left := self._rests_until - time.monotonic()) > 0:
            await asyncio.sleep(left)
        return left > 0

    def _checked(self, answer: str | Answer) -> Answer:
        choice = answer.choice if isinstance(answer, Answer) else answer
        if not (isinstance(choice, str) and choice in self._actions):
            raise WrongAnswer(f"it answered {choice!r:.80}, which is no action")
        return answer if isinstance(answer, Answer) else Answer(choice, {choice: 1.0})


def no_answer(batch: Batch) -> dict[str, Any]:
    return {"question": batch.question, "action": None, "tookMs": 0}


async def on_thread(work: Callable[[Question], T], question: Question) -> T:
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
