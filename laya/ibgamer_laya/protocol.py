"""The `/v1/systemone` protocol: a request's body in, its answers out."""

import json
import re
import sys
import time
import zlib
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import MEGABYTE
from ibgamer_laya.runtime import Predictor
from ibgamer_laya.text import TooLong

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_BODY_BYTES = 2 * MEGABYTE
MAX_QUESTIONS = 64
MAX_OPTIONS = 255


class Refused(Exception):
    def __init__(self, status: int, detail: Any) -> None:
        self.status, self.detail = status, detail


def too_large() -> Refused:
    return Refused(413, f"The body is larger than the limit of {MAX_BODY_BYTES // MEGABYTE} MiB.")


def _invalid(message: str, *where: str) -> Refused:
    return Refused(422, [{"loc": ["body", *where], "msg": message, "type": "value_error"}])


class Question(BaseModel):
    type: Literal["choice"]
    instructions: Any = None
    criteria: dict[str, Any] = Field(min_length=1, max_length=MAX_OPTIONS)


class Ask(BaseModel):
    model: str | None = None
    state: Any
    questions: dict[str, Question] = Field(min_length=1, max_length=MAX_QUESTIONS)


def decompress(body: bytes, encoding: str) -> bytes:
    """Never more than the limit, however far the body would expand."""
    if encoding in ("", "identity"):
        return body
    if encoding not in ("zstd", "gzip", "deflate"):
        raise Refused(415, "Send the body as it is, or compressed with zstd, gzip or deflate.")
    stream = zstd.ZstdDecompressor() if encoding == "zstd" else zlib.decompressobj(32 + zlib.MAX_WBITS)
    try:
        result = stream.decompress(body, MAX_BODY_BYTES + 1)
    except (zlib.error, zstd.ZstdError):
        result = b""
    if len(result) > MAX_BODY_BYTES:
        raise too_large()
    if not result or not stream.eof:
        raise _invalid(f"The body is not whole, valid {encoding}.")
    return result


def parse(body: bytes) -> Ask:
    def refuse(name: str) -> None:
        raise ValueError(f"{name} is not a number that JSON can hold")

    try:
        value = json.loads(body, parse_constant=refuse)
        json.dumps(value, ensure_ascii=False).encode()  # Half a surrogate pair could not be sent back.
        return Ask.model_validate(value)
    except ValidationError as error:
        faults = error.errors()[:20]
        detail = [
            {"loc": ["body", *each["loc"]], "msg": each["msg"], "type": each["type"]} for each in faults
        ]
        raise Refused(422, detail) from None
    except RecursionError:
        raise _invalid("The body is nested too deeply.") from None
    except ValueError as error:
        raise _invalid(f"The body is not valid JSON: {error}.") from None


def answer(predictors: Mapping[str, Predictor], ask: Ask) -> dict[str, Any]:
    name = next(iter(predictors)) if ask.model is None else ask.model
    if name not in predictors:
        hint = did_you_mean(name, predictors)
        raise Refused(404, f'There is no model "{name[:100]}".{hint} Choose from: {", ".join(predictors)}.')
    began = time.perf_counter()
    answers = {key: _choose(predictors[name], ask.state, key, each) for key, each in ask.questions.items()}
    return {
        "model": name,
        "answers": answers,
        "usage": {"input_tokens": 0, "output_tokens": 0},  # Clients require it, but nothing is billed.
        "inference_ms": round((time.perf_counter() - began) * 1000, 3),
    }


def _choose(predictor: Predictor, state: Any, key: str, question: Question) -> dict[str, Any]:
    try:
        probabilities = predictor.predict(_subject(state, key), question.criteria, question.instructions)
    except TooLong as error:
        raise Refused(400, {"error_type": "max_tokens_exceeded", "message": str(error)}) from None
    except BadInput as error:
        raise _invalid(str(error), "questions", key) from None
    choice, count = max(probabilities, key=probabilities.__getitem__), len(probabilities)
    confidence = max(0, (count * probabilities[choice] - 1) / (count - 1)) if count > 1 else 1
    return {"type": "choice", "choice": choice, "probabilities": probabilities, "confidence": confidence}


def _subject(state: Any, key: str) -> Any:
    """The game's state, or for plan mode's `slotK` the moment that it asks about."""
    game = state["game"] if isinstance(state, dict) and "game" in state else state
    slot = re.fullmatch(r"slot([0-9]{1,9})", key)
    if not slot:
        return game
    slots = game.get("slots") if isinstance(game, dict) else None
    if not isinstance(slots, list) or not 1 <= int(slot[1]) <= len(slots):
        raise BadInput(f"{key} asks about a moment that state.game.slots does not have.")
    return slots[int(slot[1]) - 1]
