"""Asks the trainer for a version, and gives it one chance to repair a reply that does not hold up."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ibgamer.errors import BadInput
from ibgamer.llm.render import render
from ibgamer.llm.request import Request
from ibgamer.llm.schemas import Schema
from ibgamer.llm.trainer import Trainer
from ibgamer.play.events import Listener, Notice, Status

T = TypeVar("T")

_MAX_PROBLEMS = 8


@dataclass(frozen=True)
class Question:
    name: str
    """Of the template."""
    schema: Schema
    variables: Mapping[str, Any]
    images: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Proposal(Generic[T]):
    reply: dict[str, Any]
    value: T | None
    problems: list[str]
    calls: int
    trainer_seconds: float
    """These two include replies that an earlier run had asked for."""
    waited_seconds: float


def propose(
    trainer: Trainer,
    question: Question,
    build: Callable[[dict[str, Any]], T],
    examine: Callable[[T], list[str]],
    listener: Listener,
) -> Proposal[T]:
    """`build` may raise `BadInput`; that and whatever `examine` lists are the problems."""
    repair: dict[str, Any] | None = None
    waited, calls, reused = 0.0, trainer.calls, len(trainer.reused)
    while True:
        prompt = render(question.name, **question.variables, repair=repair)
        listener(Status("waiting for the trainer" + "'s repair" * bool(repair)))
        asked = time.monotonic()
        reply = trainer.ask(
            Request("repair" if repair else question.name, prompt, question.schema, question.images)
        )
        waited += time.monotonic() - asked
        listener(Status("testing the reply"))
        try:
            value: T | None = (built := build(reply))
        except BadInput as error:
            value, problems = None, [str(error)]
        else:
            problems = examine(built)[:_MAX_PROBLEMS]
        if not problems or repair:
            earlier = trainer.reused[reused:]
            calls = trainer.calls - calls + len(earlier)
            return Proposal(reply, value, problems, calls, waited + sum(earlier), waited)
        listener(Notice(f"The reply needs a repair. {problems[0][:300]}"))
        repair = {"reply": reply, "problems": problems, "has_tests": question.name == "improve"}
