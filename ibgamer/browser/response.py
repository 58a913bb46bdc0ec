"""What a request is answered with, and the changes that the page's runtime needs in it."""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

Headers = tuple[tuple[str, str], ...]

# The policy would refuse our workers; the rest describe bytes that we have decoded or changed.
_DROPPED = re.compile(r"content-(security-policy.*|length|encoding)|transfer-encoding|integrity-policy", re.I)
_META_POLICY = re.compile(rb"""(<meta\b[^>]*?\bhttp-equiv\s*=\s*["']?)content-security-policy""", re.I)
_INTEGRITY = re.compile(rb"(<(?:script|link)\b[^>]*?\s)(integrity\s*=)", re.I)
_INLINE_SCRIPT = re.compile(rb"(<script\b[^>]*>)(.*?)(?=</script|\Z)", re.I | re.S)
# Not a property, part of a word or the start of a string, and not a method named `import`.
_DYNAMIC_IMPORT = re.compile(rb"""import(?<![\w$.#'"`/\\]import)(?=\s*\((?![^()]{0,200}\)\s*\{))""")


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
            return _gate_imports(self.body) if "script" in self.content_type else self.body
        body = _INTEGRITY.sub(rb"\1data-\2", _META_POLICY.sub(rb"\1x-removed", self.body))
        return _INLINE_SCRIPT.sub(lambda match: match[1] + _gate_imports(match[2]), body)


def _gate_imports(source: bytes) -> bytes:
    """`import()` cannot be wrapped from inside the page; see perception/runtime/loads/jobs.js."""
    return _DYNAMIC_IMPORT.sub(b"__ibgamerImport((...a)=>import(...a))", source)
