"""Answers `/v1/systemone` for each game's checkpoint, on loopback."""

import asyncio
import errno
import socket
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import Depends, FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect

from ibgamer.errors import BadInput, CannotRun
from ibgamer_laya import makers, runtime
from ibgamer_laya.protocol import MAX_BODY_BYTES, Refused, answer, decompress, parse, too_large

HOST = "127.0.0.1"


def create_app(checkpoints: Mapping[str, Path]) -> FastAPI:
    """Loads every checkpoint now. A request that names no model gets the first."""
    if not checkpoints:
        raise BadInput("There is no Laya checkpoint to serve. Make one with `ibgamer laya distill GAME`.")
    predictors = {name: runtime.load(folder) for name, folder in checkpoints.items()}
    times = {name: _weights_time(folder) for name, folder in checkpoints.items()}
    app = FastAPI(openapi_url=None, dependencies=[Depends(_guard)])

    @app.exception_handler(Refused)
    async def refuse(request: Request, error: Refused) -> JSONResponse:
        return JSONResponse({"detail": error.detail}, error.status)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {
            "status": "ok",
            "loaded": list(predictors),
            "checkpoints": {name: str(folder) for name, folder in checkpoints.items()},
            "weights_mtime_ns": {name: str(time) for name, time in times.items()},
        }

    @app.get("/v1/models")
    async def models() -> dict[str, Any]:
        return {"models": [_described(name, time) for name, time in times.items()]}

    @app.post("/v1/systemone")
    async def system_one(request: Request) -> JSONResponse:
        body, encoding = await _body(request), request.headers.get("content-encoding", "").lower()
        reply = await asyncio.to_thread(lambda: answer(predictors, parse(decompress(body, encoding))))
        return JSONResponse(reply)

    return app


def serve(checkpoints: Mapping[str, Path], port: int, on_ready: Callable[[str], None]) -> None:
    """Until it is interrupted. Port 0 takes a free one; `on_ready` is given the address."""
    with _listen(port) as listener:
        config = uvicorn.Config(
            create_app(checkpoints), log_level="warning", ws="none", timeout_keep_alive=60
        )
        config.load()
        on_ready(f"http://{HOST}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise BadInput(f"A port is a number from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        why = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise CannotRun(f"Cannot listen on port {port}: {why}. Choose another with --port.") from None
    # Connections inherit it. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _guard(request: Request) -> None:
    """A web page must reach this neither across sites, nor by pointing its own name at loopback."""
    port = (request.scope.get("server") or (None, None))[1]
    suffixes = [f":{port}", ""] if port == 80 else [f":{port}"]
    hosts = [name + suffix for name in (HOST, "localhost", "[::1]") for suffix in suffixes]
    host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
    if host not in hosts or origin not in (None, f"http://{host}"):
        raise Refused(403, f"Only programs on this machine are answered, at http://{HOST}:{port}.")


async def _body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_BODY_BYTES:
                raise too_large()
    except ClientDisconnect:
        raise Refused(400, "The body ended early.") from None
    return bytes(body)


def _weights_time(folder: Path) -> int:
    ours = folder / runtime.MODEL
    return (ours if ours.exists() else folder / makers.WEIGHTS).stat().st_mtime_ns


def _described(name: str, time_ns: int) -> dict[str, str]:
    day = datetime.fromtimestamp(time_ns / 1e9, UTC).date().isoformat()
    return {"name": name, "description": f"Laya, fine-tuned for {name}.", "release_date": day}
