"""From a model's text to a JSON object that follows the schema."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

from ibgamer.games.record import field_path
from ibgamer.llm.errors import BadReply, excerpt

MAX_PROBLEMS = 8

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
# A brace in prose or code opens nothing, unless a key follows it or it begins a line.
_OPENING = re.compile(r'\{(?=\s*")|^\{', re.MULTILINE)
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.|\n(?!```))*+"?|[{}]|\n```', re.DOTALL)


def read_reply(text: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Raises `BadReply`, which says what to do differently."""
    try:
        reply = _extract(text)
        problems = _problems(reply, schema)
    except RecursionError:
        raise BadReply("malformed", "The reply is malformed: it is nested too deeply.", text) from None
    if problems:
        more = [f"and {len(problems) - MAX_PROBLEMS} more"] if len(problems) > MAX_PROBLEMS else []
        lines = ["The reply does not follow the schema:", *problems[:MAX_PROBLEMS], *more]
        raise BadReply("invalid", "\n- ".join(lines), text)
    return reply


def _extract(text: str) -> dict[str, Any]:
    body = _THINKING.sub("", text)
    spans = list(_objects(body))
    if not spans:
        what = "holds no JSON object" if body.strip() else "is empty"
        raise BadReply("malformed", f"The reply is malformed: it {what}.", text)
    # The reply proper may be shorter than an example before it, because it was cut off.
    last, closed = spans[-1]
    if not closed and _ends_early(last):
        raise BadReply("cut-off", "The reply was cut off before its JSON object ended.", text)
    largest = max((span for span, _ in spans), key=len)
    try:
        return _parse(largest)
    except json.JSONDecodeError as error:
        near = excerpt(largest[max(0, error.pos - 40) : error.pos + 40])
        reason = f"{error.msg.removesuffix(' at')} at line {error.lineno} of the object, near: {near}"
    except ValueError as error:
        reason = excerpt(str(error))
    raise BadReply("malformed", f"The reply is malformed JSON: {reason}", text)


def _objects(text: str) -> Iterator[tuple[str, bool]]:
    """Each top-level object, and whether it is closed. An open one ends with its code fence."""
    end = 0
    while opening := _OPENING.search(text, end):
        depth, end = 0, len(text)
        for token in _TOKEN.finditer(text, opening.start()):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0 or token[0] == "\n```":
                end = token.start() if depth else token.end()
                break
        yield text[opening.start() : end], depth == 0


def _ends_early(span: str) -> bool:
    """Whether it is good JSON as far as it goes; a stray quote also leaves an object open."""
    try:
        _parse(span)
    except json.JSONDecodeError as error:
        return error.msg.startswith("Unterminated") or not re.search(r"[\s}]", span[error.pos :].strip())
    except ValueError:
        pass
    return False


def _parse(span: str) -> dict[str, Any]:
    # Not strict: a bare line break in a string of code has only one meaning.
    value: dict[str, Any] = json.loads(span, strict=False, parse_float=_finite, parse_constant=_finite)
    return value


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number that JSON can hold.")
    return number


def _problems(reply: dict[str, Any], schema: dict[str, Any]) -> list[str]:
    validator = validator_for(schema, default=Draft202012Validator)(schema)
    errors = (best_match([error]) for error in validator.iter_errors(reply))
    return [
        f"{excerpt(field_path(list(error.absolute_path)), 80) or 'the object'}: {excerpt(error.message, 200)}"
        for error in errors
    ]
