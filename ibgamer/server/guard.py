"""What every request must pass before it reaches a route."""

import hmac

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ibgamer.files import MAX_FILE_BYTES
from ibgamer.server.address import Address
from ibgamer.server.wire import refusal

MAX_BODY_BYTES = 64 * 1024

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' blob:; "
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app = app
        self._address = address
        # A browser shares cookies between the ports of a host.
        self._cookie = f"ibgamer-{address.port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        answer = self._early_answer(HTTPConnection(scope))
        if scope["type"] == "websocket":
            # Closing before the handshake is answered with 403.
            return await (send({"type": "websocket.close"}) if answer else self._app(scope, receive, send))

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        limit = MAX_FILE_BYTES if scope["path"].endswith("/reply") else MAX_BODY_BYTES
        if answer or (rewound := await _buffered(receive, limit)) is None:
            answer = answer or refusal(413, f"The request is larger than the limit of {limit // 1024:,} KB.")
            return await answer(scope, receive, send_guarded)
        return await self._app(scope, rewound, send_guarded)

    def _early_answer(self, request: HTTPConnection) -> Response | None:
        headers, path, address = request.headers, request.scope["path"], self._address
        host = headers.get("host", "")
        if not address.answers_to(host):
            return refusal(403, f"This server does not go by that name. Open {address.url.partition('?')[0]}")
        # A program sends neither header; a browser sends at least one whenever another site is asking.
        foreign = headers.get("origin", f"http://{host}").lower() != f"http://{host}".lower()
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
        if foreign or embedded:
            return refusal(403, "Only this server's own page may use it, and the request came from another.")
        if not path.startswith("/") or path.startswith("//"):
            return refusal(400, "The path must begin with a single /.")
        return self._check_token(request) if address.token else None

    def _check_token(self, request: HTTPConnection) -> Response | None:
        token = self._address.token or ""

        def is_right(given: str) -> bool:
            return hmac.compare_digest(given.encode(errors="replace"), token.encode())

        if request.scope["path"] == "/" and is_right(request.query_params.get("token", "")):
            onward = RedirectResponse("/", 303)
            onward.set_cookie(self._cookie, token, httponly=True, samesite="lax")
            return onward
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if is_right(bearer) or is_right(request.cookies.get(self._cookie, "")):
            return None
        return refusal(401, "A token is needed. Open the address that `ibgamer ui` printed, with its ?token=")


async def _buffered(receive: Receive, limit: int) -> Receive | None:
    """Counts the bytes themselves: a chunked body declares no length."""
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        if len(body) > limit:
            return None
        if not message.get("more_body"):
            message = {"type": "http.request", "body": bytes(body)}
            break
    waiting = [message]

    async def rewound() -> Message:
        return waiting.pop() if waiting else await receive()

    return rewound
