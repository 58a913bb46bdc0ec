"""Runs the server until it is stopped, and then ends everything that it started."""

import contextlib
import errno
import socket
import threading
from collections.abc import Callable
from dataclasses import replace

import uvicorn

from ibgamer.errors import CannotRun
from ibgamer.server.address import Address
from ibgamer.server.app import create_app
from ibgamer.server.guard import MAX_BODY_BYTES
from ibgamer.server.studio import Studio


def serve(address: Address, announce: Callable[[str], None]) -> None:
    with _listen(address) as listener, contextlib.closing(Studio()) as studio:
        address = replace(address, port=listener.getsockname()[1])
        config = uvicorn.Config(
            create_app(address, studio),
            log_level="warning",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        studio.browsers.warm()
        # Opening a browser can take as long as that browser runs.
        threading.Thread(target=announce, args=(address.url,), daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CannotRun(
                f"Port {address.port} is in use. If that is ibgamer, open {address.url} "
                "Otherwise choose another with --port."
            ) from None
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CannotRun(
            f"Cannot listen on {address.host}, port {address.port}: {reason}. Check --host and --port."
        ) from None
    # Connections inherit it. Without it, a small message waits 40 ms for the one before to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
