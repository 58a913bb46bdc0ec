"""A client for servers of the `/v1/systemone` protocol: one kept-alive connection, and the retries."""

import contextlib
import json
import re
import time
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ibgamer.browser.site import is_loopback
from ibgamer.errors import CannotRun, EpisodeFailed
from ibgamer.files import MEGABYTE
from ibgamer.play.engines import EngineDown, Missed

if TYPE_CHECKING:
    import httpx

BACK_OFF_SECONDS: tuple[float, ...] = (0.5, 1, 2, 4)
LIVE_SECONDS = 2.0
_RETRYING_SECONDS = 30
_CONNECT_SECONDS = 5
_KEEP_ALIVE_SECONDS = 60
_MAX_REPLY_BYTES = 2 * MEGABYTE
_PASSING = {408, 429, 500, 502, 503, 504, *range(520, 525), 529}


@dataclass(frozen=True)
class Server:
    name: str
    url: str = field(repr=False)
    model: str
    key: str | None = field(repr=False)
    seconds: float
    """For one attempt."""
    url_setting: str
    key_setting: str
    model_setting: str

    def prepare(self) -> None:
        """Does the slow part of the first request, and sends nothing."""
        self._client()

    def ask(self, state: Any, questions: dict[str, Any], live: bool) -> dict[str, Any]:
        """A live question gets one short try, since its answer would be stale after a second one."""
        request = {"model": self.model, "state": state, "questions": questions}
        body = json.dumps(request, separators=(",", ":"), allow_nan=False).encode()
        if live:
            return self._attempt(body, LIVE_SECONDS)
        deadline, pauses = time.monotonic() + _RETRYING_SECONDS, iter(BACK_OFF_SECONDS)
        while True:
            try:
                return self._attempt(body, self.seconds)
            except Missed as missed:
                pause = next(pauses, None)
                if pause is None or time.monotonic() + max(pause, missed.wait_seconds) > deadline:
                    raise EngineDown(str(missed)) from None
                time.sleep(max(pause, missed.wait_seconds))

    def _attempt(self, body: bytes, seconds: float) -> dict[str, Any]:
        response, data = self._post(body, seconds)
        status, reply = response.status_code, None
        with contextlib.suppress(ValueError, RecursionError):
            reply = json.loads(data)
        if status == 200:
            if isinstance(reply, dict):
                return reply
            raise self._missed("its reply is not a JSON object")
        said = self._safe(_complaint(reply) or data.decode(errors="replace"))
        cause = f"it answered with status {status}" + (f" ({said})" if said else "")
        if status in _PASSING:
            wait = _wait_seconds(response.headers)
            if wait > _RETRYING_SECONDS:
                raise EngineDown(str(self._missed(f"{cause}, and asks for a rest of {wait:.0f} s")))
            raise self._missed(cause, wait)
        if status == 413 or b"max_tokens_exceeded" in data:
            raise EpisodeFailed(f"The state and the instructions are too long for {self.name}: {cause}.")
        setting = self.key_setting if status in (401, 403) else f"{self.url_setting} and {self.model_setting}"
        raise EngineDown(f"{self._title} refuses to play: {cause}. Check {setting}.")

    def _post(self, body: bytes, seconds: float) -> tuple["httpx.Response", bytes]:
        import httpx

        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.key}"} if self.key else {}
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        deadline, data = time.monotonic() + seconds, bytearray()
        try:
            with self._client().stream(
                "POST", self.url, content=body, headers=headers, timeout=timeout
            ) as got:
                for chunk in got.iter_bytes():
                    data += chunk
                    if len(data) > _MAX_REPLY_BYTES:
                        raise self._missed(f"its reply is over {_MAX_REPLY_BYTES // MEGABYTE} MB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("the reply comes too slowly")
                return got, bytes(data)
        except httpx.ConnectTimeout:
            raise self._missed("it does not accept a connection") from None
        except httpx.TimeoutException:
            raise self._missed(f"it did not answer within {seconds:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise self._missed(f"the connection failed ({self._safe(str(error) or repr(error))})") from None

    def _client(self) -> "httpx.Client":
        return _client(is_loopback(urlsplit(self.url).hostname or ""))

    @property
    def _title(self) -> str:
        """Without the parts of an address that may hold a secret."""
        address = urlsplit(self.url)
        return f"{self.name} at {address.scheme}://{address.netloc.rpartition('@')[2]}"

    def _missed(self, cause: str, wait_seconds: float = 0) -> Missed:
        fix = f"Try again later, or check {self.url_setting}."
        return Missed(f"{self._title} is not answering: {cause}. {fix}", cause, wait_seconds)

    def _safe(self, text: str) -> str:
        """A server's own words, which may quote the key."""
        if self.key:  # A short one is a placeholder, and may be part of a word.
            edge = "" if len(self.key) >= 8 else r"\b"
            text = re.sub(edge + re.escape(self.key) + edge, "<key>", text)
        return "".join(filter(str.isprintable, " ".join(text[:1000].split())))[:200].rstrip(".")


@cache
def _client(local: bool) -> "httpx.Client":
    import httpx  # Only here: it takes a tenth of a second.

    limits = httpx.Limits(max_connections=None, keepalive_expiry=_KEEP_ALIVE_SECONDS)
    try:
        return httpx.Client(limits=limits, trust_env=not local)
    except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
        raise CannotRun(f"The proxy or certificate settings do not work: {error}") from None


def _complaint(reply: Any, depth: int = 3) -> str:
    if isinstance(reply, list) and reply and depth:
        return _complaint(reply[0], depth - 1)
    if isinstance(reply, dict) and depth:
        parts = (reply.get(name) for name in ("error", "message", "detail", "msg", "error_type"))
        return next(filter(None, (_complaint(part, depth - 1) for part in parts)), "")
    return reply if isinstance(reply, str) else ""


def _wait_seconds(headers: "httpx.Headers") -> float:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with contextlib.suppress(KeyError, ValueError):
            return max(0, float(headers[name]) * unit)
    return 0
