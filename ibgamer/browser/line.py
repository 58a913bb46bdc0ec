"""A socket straight to the game's document. A call through DevTools passes two more processes each way."""

import secrets
from http import HTTPStatus
from typing import Self

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response


class Line:
    """It carries only replies that we wait for, so a stranger could do no more with it than the page can."""

    _server: Server

    def __init__(self) -> None:
        self._path = f"/{secrets.token_urlsafe()}"
        self._socket: ServerConnection | None = None

    async def __aenter__(self) -> Self:
        self._server = await serve(
            self._keep,
            "127.0.0.1",
            0,
            process_request=self._admit,
            compression=None,
            ping_interval=None,
            max_size=None,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        self.hang_up()
        self._server.close(close_connections=False)

    @property
    def url(self) -> str:
        return f"ws://127.0.0.1:{next(iter(self._server.sockets)).getsockname()[1]}{self._path}"

    @property
    def is_open(self) -> bool:
        return self._socket is not None

    async def ask(self, request: str) -> str | None:
        """None if the document has gone."""
        assert self._socket
        try:
            await self._socket.send(request)
            return await self._socket.recv(decode=True)
        except ConnectionClosed:
            return None

    def _admit(self, socket: ServerConnection, request: Request) -> Response | None:
        known = secrets.compare_digest(request.path.encode(errors="replace"), self._path.encode())
        return None if known else socket.respond(HTTPStatus.FORBIDDEN, "")

    async def _keep(self, socket: ServerConnection) -> None:
        self.hang_up()
        self._socket = socket
        await socket.wait_closed()

    def hang_up(self) -> None:
        socket, self._socket = self._socket, None
        if socket:
            socket.transport.abort()
