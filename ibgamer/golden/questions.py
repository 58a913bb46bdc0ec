"""Invariants that are yes-or-no questions about an answer, put to the trainer."""

from typing import Any

from ibgamer.golden.answers import Reply, part, text_of
from ibgamer.golden.cases import Invariant
from ibgamer.llm import schemas
from ibgamer.llm.errors import excerpt
from ibgamer.llm.render import render
from ibgamer.llm.request import Request

_SHOWN_INPUT = 20_000


def request_for(questions: list[Invariant], given: Any, answer: Any) -> Request:
    """Whether yes or no is hoped for is not told."""
    shown = "" if given is None else text_of(given)
    items = [{"question": item.ask, "text": text_of(part(answer, item.field))} for item in questions]
    prompt = render("verdict", input=shown[:_SHOWN_INPUT] + " ..." * (len(shown) > _SHOWN_INPUT), items=items)
    return Request("verdict", prompt, schemas.verdicts(len(items)))


def problems_in(questions: list[Invariant], reply: Reply) -> list[str]:
    if reply.error is not None:
        return [f"its questions were not answered. {reply.error}"]
    return [
        f'the trainer answers {"yes" if verdict["yes"] else "no"} to "{question.ask}": '
        + excerpt(verdict["reason"])
        for question, verdict in zip(questions, reply.answer["verdicts"], strict=True)
        if verdict["yes"] != (question.answer == "yes")
    ]
