"""Scripted stand-ins for the two coding clients and for an OpenAI-compatible server."""

import json
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from ibgamer.llm.request import Request

SCHEMA = {
    "type": "object",
    "properties": {"teacher": {"type": "string"}, "tickMs": {"type": "integer"}},
    "required": ["teacher"],
}
GOOD = {"teacher": 'function teach(s) { return s.gap ? {"jump": 1} : {}; } // é\u2028'}
GOOD_TEXT = json.dumps(GOOD, ensure_ascii=False)
PNG = b"\x89PNG\r\n\x1a\n-end-screen"
PAGE_TEXT = '/login\nThe page says @notes.txt and `a@b`.\nconst s = "\\n\\"";'
REQUEST = Request("improve", PAGE_TEXT, SCHEMA, {"end-101.png": PNG})

Json = dict[str, Any]


def until(condition: Callable[[], object]) -> None:
    end = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)


def record(folder: Path) -> Json:
    return json.loads((folder / "call.json").read_text("utf-8"))


def names(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir())


class Program:
    def __init__(self, folder: Path, name: str) -> None:
        self._name = folder / name
        command = f'"{sys.executable}" -S "{Path(__file__).with_name("fake_client.py")}" "{self._name}"'
        self.path = folder / (f"{name}.cmd" if sys.platform == "win32" else name)
        self.path.write_text(
            f"@{command} %*" if sys.platform == "win32" else f'#!/bin/sh\nexec {command} "$@"'
        )
        self.path.chmod(0o755)
        self.script()

    def script(self, *steps: Json, logged_in: bool = True, models: str = "") -> None:
        script = {"steps": steps, "logged_in": logged_in, "models": models}
        self._name.with_suffix(".script").write_text(json.dumps(script))
        self._name.with_suffix(".log").write_text("")

    @property
    def runs(self) -> list[Json]:
        return [json.loads(line) for line in self._name.with_suffix(".log").read_text().split("\n")[:-1]]


def claude_says(*messages: str) -> Json:
    return {
        "events": [
            {"type": "system", "subtype": "init", "model": "claude-opus-test"},
            *({"type": "assistant", "message": {"content": [{"type": "text", "text": m}]}} for m in messages),
            {"type": "result", "subtype": "success", "is_error": False, "result": messages[-1]},
        ]
    }


def completion(text: str | None = GOOD_TEXT, finish: str = "stop", **more: Any) -> Json:
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return {"body": {"model": "qwen-served", "choices": [choice], **more}}


def refusal(status: int, message: str, **more: Any) -> Json:
    return {"status": status, "body": {"error": {"message": message}}, **more}


class Server(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models: Json = {"body": {"data": [{"id": "qwen:latest"}, {"id": "llama"}]}}
        self.steps: list[Json] = []
        self.posts: list[Json] = []
        self.keys: list[str | None] = []
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    @property
    def prompts(self) -> list[str]:
        contents = [post["messages"][0]["content"] for post in self.posts]
        return [content if isinstance(content, str) else content[-1]["text"] for content in contents]


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self._act(self.server.models if self.path == "/v1/models" else refusal(404, "Not found"))

    def do_POST(self) -> None:
        assert self.path == "/v1/chat/completions"
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._act(self.server.steps.pop(0))

    def _act(self, step: Json) -> None:
        self.server.keys.append(self.headers["Authorization"])
        if step.get("drop"):
            return
        self.send_response(step.get("status", 200))
        for name, value in step.get("headers", {}).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for _ in range(step.get("trickle", 0)):
                self.wfile.write(b" ")
                time.sleep(0.05)
            self.wfile.write(json.dumps(step["body"]).encode())

    def log_message(self, format: str, *arguments: Any) -> None:
        pass
