"""What a request is answered with, and the changes that the page's runtime needs in it."""

import base64
import hashlib
import html
import re
from dataclasses import dataclass
from functools import cached_property

from ibgamer.browser.imports import gate_imports

Headers = tuple[tuple[str, str], ...]

# The policy would refuse our workers; the rest describe bytes that we have decoded or changed.
_DROPPED = re.compile(
    r"content-(security-policy.*|length|encoding)|transfer-encoding|integrity-policy|refresh$", re.I
)
_META_POLICY = re.compile(rb"""(<meta\b[^>]*?\bhttp-equiv\s*=\s*["']?)content-security-policy""", re.I)
_INTEGRITY = re.compile(rb"(<(?:script|link)\b[^>]*?\s)(integrity\s*=)", re.I)
_INLINE_SCRIPT = re.compile(rb"(<script\b[^>]*>)(.*?)(?=</script|\Z)", re.I | re.S)
_ASYNC = re.compile(rb"""(\s)async\b(?:\s*=\s*(?:"\w*"|'\w*'|\w+))?(?=[^"]*(?:"[^"]*"[^"]*)*\Z)""", re.I)
_TYPE = re.compile(rb"""\stype\s*=\s*["']?([^"'\s>]*)""", re.I)


class Unavailable(Exception):
    """There is no response, for the reason given."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Headers = ()
    body: bytes = b""

    @cached_property
    def content_type(self) -> str:
        return next((value.lower() for name, value in self.headers if name.lower() == "content-type"), "")

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.body).hexdigest()[:12]

    @cached_property
    def code_hash(self) -> str | None:
        """Of a script, or of a document's inline scripts. The markup around them often differs by visit."""
        if "html" in self.content_type:
            code = b"\n".join(source for _, source in _INLINE_SCRIPT.findall(self.body)).strip()
        else:
            code = self.body if "script" in self.content_type else b""
        return hashlib.sha256(code.replace(b"\r\n", b"\n")).hexdigest()[:12] if code else None

    @cached_property
    def fulfilment(self) -> dict[str, object]:
        """The arguments of DevTools' `Fetch.fulfillRequest`."""
        headers = [{"name": name, "value": value} for name, value in self.headers if not _DROPPED.match(name)]
        return {
            "responseCode": self.status,
            "responsePhrase": "OK" if self.status == 200 else "Status",
            "responseHeaders": headers,
            "body": base64.b64encode(self._rewritten()).decode(),
        }

    def _rewritten(self) -> bytes:
        if "html" not in self.content_type:
            return gate_imports(self.body) if "script" in self.content_type else self.body
        body = _INTEGRITY.sub(rb"\1data-\2", _META_POLICY.sub(rb"\1x-removed", self.body))
        # As markup, the page's runtime can put it on game time.
        refreshes = (html.escape(value) for name, value in self.headers if name.lower() == "refresh")
        tags = "".join(f'<meta http-equiv="refresh" content="{value}">' for value in refreshes)
        return _INLINE_SCRIPT.sub(_rewritten_script, body) + tags.encode()


def _rewritten_script(script: re.Match[bytes]) -> bytes:
    tag, source = script.groups()
    kind = match[1].lower() if (match := _TYPE.search(tag)) else b""
    if kind == b"importmap":
        return tag + re.sub(rb'"integrity"(?=\s*:\s*\{)', b'"x-integrity"', source)
    if kind not in (b"", b"module") and b"script" not in kind:
        return script[0]
    # An async script runs whenever it arrives, a deferred one in the document's order.
    return _ASYNC.sub(rb"\1defer", tag) + gate_imports(source)
