"""One viewer's WebSocket: JPEG frames as binary messages, and the game's status as JSON.

A viewer answers each frame with `{"shown": "frame"}` and each status with `{"shown": "status"}`. One that
falls behind is sent nothing until it has caught up, and then only the newest.
"""

import asyncio
import contextlib
import json
from typing import Literal

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from ibgamer.errors import BadInput
from ibgamer.keys import KEYS
from ibgamer.server.live import Hands, LivePlay
from ibgamer.server.wire import Message

_UNANSWERED = 2
_STATUS_SECONDS = 0.1
_BAD_MESSAGE = 1008


class _Said(Message):
    shown: Literal["frame", "status"] | None = None
    take_over: bool | None = None
    hands: Hands | None = None


class Viewer:
    def __init__(self, socket: WebSocket, play: LivePlay) -> None:
        self._socket = socket
        self._play = play
        self._credit = {"frame": _UNANSWERED, "status": _UNANSWERED}
        self._changed = asyncio.Event()
        self._has_controls = False

    async def watch(self) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            loop.call_soon_threadsafe(self._changed.set)

        await self._socket.accept()
        self._play.watchers.add(wake)
        sending = [asyncio.create_task(work) for work in (self._send_frames(), self._send_status())]
        try:
            await self._listen()
        finally:
            self._play.watchers.discard(wake)
            if self._has_controls:  # Or its keys would stay down for good.
                self._play.remote.take_over(False)
            for task in sending:
                task.cancel()
            await asyncio.gather(*sending, return_exceptions=True)

    async def _send_frames(self) -> None:
        sent = None
        while True:
            if (frame := self._play.frame) and frame is not sent and self._credit["frame"]:
                self._credit["frame"] -= 1
                await self._socket.send_bytes(sent := frame)
            else:
                await self._changed.wait()
                self._changed.clear()

    async def _send_status(self) -> None:
        after, over = 0, False
        while not over:
            if self._credit["status"]:
                self._credit["status"] -= 1
                over, status = self._play.over.is_set(), self._play.status(after)
                after = max([after, *(decision["number"] for decision in status["decisions"])])
                await self._socket.send_text(json.dumps(status))
            await asyncio.sleep(_STATUS_SECONDS)

    async def _listen(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            try:
                self._obey(_Said.model_validate_json(message.get("text") or ""))
            except (ValidationError, BadInput):
                with contextlib.suppress(WebSocketDisconnect):
                    await self._socket.close(_BAD_MESSAGE, "A message has shown, takeOver or hands.")
                return

    def _obey(self, said: _Said) -> None:
        if said.shown:
            self._credit[said.shown] = min(_UNANSWERED, self._credit[said.shown] + 1)
            self._changed.set()
        if said.take_over is not None:
            self._has_controls = said.take_over
            self._play.remote.take_over(said.take_over)
        if said.hands:
            # A keyboard may have keys that a game's has not.
            self._play.remote.send([key for key in said.hands.keys if key in KEYS], said.hands.pointer)
