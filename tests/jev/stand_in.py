"""A stand-in for the hosted Jev service, on loopback. A function makes its choices."""

import contextlib
import json
import re
import socket
import sys
import threading
import traceback
import uuid
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from ibgamer.files import nesting

MODELS = {
    "jev-latest": "jev-1.14.0",
    "jev-preview": "jev-1.14.0",
    "jev-1.14.0": "jev-1.14.0",
    "jev-1.13.0": "jev-1.13.0",
}
_CHARACTERS_A_TOKEN = 4


@dataclass
class Fault:
    """What one request gets instead of its answer."""

    status: int | None = None
    """With neither this nor `answer` nor `hang_up`, the request is only delayed."""
    body: object = field(default_factory=dict)
    """JSON, or bytes as they are."""
    headers: dict[str, object] = field(default_factory=dict)
    answer: dict[str, object] | None = None
    """Fields that replace those of each true answer."""
    delay: float = 0
    hang_up: bool = False


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Any
    connection: int


class Refused(Exception):
    def __init__(self, status: int, detail: object) -> None:
        self.status, self.detail = status, detail


class _Http(ThreadingHTTPServer):
    def handle_error(self, *_: object) -> None:
        """A client may hang up on a late answer. Anything else is a mistake in `decide`, and is shown."""
        if not isinstance(sys.exception(), OSError):
            traceback.print_exc()


class StandIn:
    """`decide(state, instructions)` gives an action's id for the game's state and the rules in words.

    For the question `slotK` its state is entry K-1 of `slots`. `delay` is seconds, or a function that gives
    them. Each request takes the next of `faults` (None is no fault); after those it gets `outage`, if any.
    """

    def __init__(
        self,
        decide: Callable[[Any, Any], str],
        *,
        delay: float | Callable[[], float] = 0,
        key: str | None = None,
        models: Mapping[str, str] = MODELS,
    ) -> None:
        self.decide, self.delay, self.key, self.models = decide, delay, key, models
        self.faults: deque[Fault | None] = deque()
        self.outage: Fault | None = None
        self.requests: list[Request] = []
        self._closing = threading.Event()
        self._connections: set[socket.socket] = set()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self) -> None:
                stand_in._serve(self)

            def do_GET(self) -> None:
                stand_in._serve(self)

            def log_message(self, *_: object) -> None:
                pass

        self._http = _Http(("127.0.0.1", 0), Handler)
        self.base_url = f"http://127.0.0.1:{self._http.server_port}"
        self.url = f"{self.base_url}/v1/systemone"

    def __enter__(self) -> Self:
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()
        for connection in self._connections.copy():
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def _serve(self, handler: BaseHTTPRequestHandler) -> None:
        self._connections.add(handler.connection)
        data = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in handler.headers.items()}
        request = Request(handler.path, headers, _parsed(data), handler.client_address[1])
        self.requests.append(request)
        fault = (self.faults.popleft() if self.faults else self.outage) or Fault()
        self._closing.wait(fault.delay + (self.delay() if callable(self.delay) else self.delay))
        if fault.hang_up:
            handler.close_connection = True
            return
        try:
            status, body = (fault.status, fault.body) if fault.status else (200, self._reply(request, fault))
        except Refused as refused:
            status, body = refused.status, {"detail": refused.detail}
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        handler.send_response(status)
        standard = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (standard | {"x-typesafe-request-id": uuid.uuid4()} | fault.headers).items():
            handler.send_header(name, str(value))
        handler.end_headers()
        handler.wfile.write(data)

    def _reply(self, request: Request, fault: Fault) -> object:
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            raise Refused(401, "Invalid API key")
        if request.path == "/v1/models":
            aliases = [name for name, version in self.models.items() if name != version]
            return {"models": [{"name": n, "description": n, "release_date": "2026-10-01"} for n in aliases]}
        if request.path != "/v1/systemone":
            raise Refused(404, "Not Found")
        body = _validated(request)
        if body["model"] not in self.models:
            raise Refused(400, f"Unknown model {body['model']}")
        answers = {
            name: self._answer(name, question, body["state"]) | (fault.answer or {})
            for name, question in body["questions"].items()
        }
        usage = {"input_tokens": _tokens(body), "output_tokens": len(answers)}
        return {"model": self.models[body["model"]], "answers": answers, "usage": usage}

    def _answer(self, name: str, question: Any, state: Any) -> dict[str, object]:
        state = state.get("game", state) if isinstance(state, dict) else state
        if slot := re.fullmatch(r"slot(\d+)", name):
            state = state["slots"][int(slot[1]) - 1]
        words = question.get("instructions")
        choice = self.decide(state, words.get("instructions") if isinstance(words, dict) else words)
        count = len(question["criteria"])
        # Two decimals, so they add up only roughly.
        most, other = (0.9, round(0.1 / (count - 1), 2)) if 1 < count < 10 else (1.0, 0.0)
        return {
            "type": "choice",
            "choice": choice,
            "confidence": round((count * most - 1) / (count - 1), 2) if count > 1 else 1.0,
            "probabilities": {label: most if label == choice else other for label in question["criteria"]},
        }


def _parsed(data: bytes) -> Any:
    def refuse(constant: str) -> None:
        raise ValueError(constant)

    try:
        return json.loads(data, parse_constant=refuse)
    except ValueError:
        return None


def _tokens(value: object) -> int:
    return len(json.dumps(value)) // _CHARACTERS_A_TOKEN


def _validated(request: Request) -> dict[str, Any]:
    """Of the kinds of question, it answers only `choice`."""
    body = request.body
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise Refused(415, "Unsupported media type")
    if int(request.headers["content-length"]) > 32 * 2**20:
        raise Refused(413, "Request body too large")
    if not isinstance(body, dict) or nesting(body) > 64:
        raise Refused(400, "The body must be a JSON object of at most 64 levels, with finite numbers")
    for name, kinds in (("model", (str,)), ("state", (str, dict, list)), ("questions", (dict,))):
        if not isinstance(body.get(name), kinds) or body.get("questions") == {}:
            raise Refused(422, [{"loc": ["body", name], "msg": "Field required", "type": "missing"}])
    for name, question in body["questions"].items():
        criteria = question.get("criteria")
        if question.get("type") != "choice" or not isinstance(criteria, dict) or not 0 < len(criteria) <= 255:
            raise Refused(
                422, [{"loc": ["body", "questions", name], "msg": "Bad choice", "type": "value_error"}]
            )
        if _tokens(body) > 64_000 or _tokens([body["state"], question]) > 32_000:
            raise Refused(400, {"error_type": "max_tokens_exceeded", "message": "Too many tokens"})
    return body
