"""The HTTP side of the `openai` provider: the address, the key and one request within a deadline."""

import json
import re
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from ibgamer import settings
from ibgamer.files import MEGABYTE
from ibgamer.llm.deadline import Deadline
from ibgamer.llm.errors import Busy, TrainerFailed, TrainerUnavailable, excerpt
from ibgamer.llm.shapes import text_at

CONNECT_SECONDS = 5.0
MAX_BODY_BYTES = 16 * MEGABYTE


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    """The JSON, or None."""
    said: str
    """The server's own words about an error, safe to show."""
    retry_after: float


class Endpoint:
    def __init__(self) -> None:
        self._url = _base_url()
        self._key = settings.text("IBGAMER_TRAINER_API_KEY")
        if self._key and not re.fullmatch(r"[!-~]+", self._key):
            raise TrainerUnavailable(
                "IBGAMER_TRAINER_API_KEY holds a character that no key has. Copy it again."
            )
        self.shown = str(self._url.copy_with(userinfo=b"", query=None)).rstrip("/")

    def send(self, route: str, payload: dict[str, Any] | None, deadline: Deadline) -> Response:
        """Posts the payload, or gets the route when there is none."""
        local = self._url.host in ("localhost", "127.0.0.1", "::1")
        outcome: Future[Response] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._exchange(client, route, payload))
            except Exception as error:
                outcome.set_exception(error)

        # httpx limits each read, not the whole, and a thread blocked in one cannot be stopped.
        timeout = httpx.Timeout(min(deadline.seconds + 1, 1e6), connect=CONNECT_SECONDS)
        try:
            with httpx.Client(timeout=timeout, trust_env=not local) as client:
                threading.Thread(target=work, daemon=True).start()
                while not outcome.done():
                    deadline.pause()
                return outcome.result()
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise TrainerUnavailable(
                f"Cannot reach the trainer at {self.shown} ({excerpt(str(error))}). Start the server, or "
                "correct IBGAMER_TRAINER_URL."
            ) from None
        except ImportError as error:  # A SOCKS proxy needs a package that httpx leaves optional.
            raise TrainerUnavailable(f"Cannot use the proxy to reach {self.shown}. {error}") from None
        except httpx.HTTPError as error:
            raise Busy(f"The connection to {self.shown} broke ({excerpt(str(error))}).") from None

    def _exchange(self, client: httpx.Client, route: str, payload: dict[str, Any] | None) -> Response:
        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/{route}")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        data = bytearray()
        with client.stream("POST" if payload else "GET", url, json=payload, headers=headers) as response:
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > MAX_BODY_BYTES:
                    limit = MAX_BODY_BYTES // MEGABYTE
                    raise TrainerFailed(f"{self.shown} sent more than {limit} MB and was cut off.")
        text, body, retry_after = data.decode(errors="replace"), None, 0.0
        with suppress(ValueError, RecursionError):
            body = json.loads(text)
        with suppress(ValueError):
            retry_after = float(response.headers.get("retry-after", ""))
        said = text_at(body, "error", "message") or text_at(body, "error") or text_at(body, "message") or text
        if self._key and len(self._key) >= 8:  # A shorter one is a placeholder, and may be a common word.
            said = said.replace(self._key, "<key>")
        return Response(response.status_code, body, excerpt(said), retry_after)


def _base_url() -> httpx.URL:
    given = settings.text("IBGAMER_TRAINER_URL")
    with suppress(httpx.InvalidURL):
        url = httpx.URL(given or "")
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 65536:
            return url
    raise TrainerUnavailable(
        f"IBGAMER_TRAINER_URL is {'not an http or https URL' if given else 'not set'}. Set it to the "
        "server's base URL, such as http://localhost:11434/v1."
    )
