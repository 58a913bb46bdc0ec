"""Serves files from a game's own folder or from the mirror."""

import mimetypes
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ibgamer.browser.response import Response, Unavailable
from ibgamer.files import MEGABYTE

MAX_RESPONSE_BYTES = 150 * MEGABYTE
INDEX_PAGES = ("index.html", "index.htm")

_TYPES = {
    ".js": "text/javascript", ".mjs": "text/javascript", ".cjs": "text/javascript",
    ".wasm": "application/wasm", ".ogg": "audio/ogg", ".m4a": "audio/mp4", ".webp": "image/webp",
    ".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",
}  # fmt: skip


def serve(root: Path, url: str) -> Response | None:
    """What a static server on `root` would answer, or nothing for a missing or hidden file."""
    address = urlsplit(url)
    segments = [unquote(segment) for segment in address.path.split("/") if segment]
    if any(name.startswith(".") or set(name) & set("/\\:\0") for name in segments):
        return None
    path = root.joinpath(*segments)
    try:
        if path.is_dir():
            if not address.path.endswith("/"):
                return Response(301, (("Location", address._replace(path=f"{address.path}/").geturl()),))
            path = next((path / name for name in INDEX_PAGES if (path / name).is_file()), path)
        if not path.is_file():
            return None
        if path.stat().st_size > MAX_RESPONSE_BYTES:
            raise Unavailable(f"it is larger than the limit of {MAX_RESPONSE_BYTES // MEGABYTE} MB")
        body = path.read_bytes()
    except OSError as error:
        raise Unavailable(error.strerror) from None
    return Response(200, (("Content-Type", _content_type(path, body)),), body)


@cache
def _standard_types() -> dict[str, str]:
    """Python's own table; the system's differs by machine, and Windows' calls scripts plain text."""
    return mimetypes.MimeTypes().types_map[True] | _TYPES


def _content_type(path: Path, body: bytes) -> str:
    kind = _standard_types().get(path.suffix.lower(), "application/octet-stream")
    if kind.startswith("text/") and body.decode(errors="ignore").encode() == body:
        return f"{kind}; charset=utf-8"
    return kind
