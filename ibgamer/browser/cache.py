"""Downloads kept on disk, so that a game's host sees one visit however often we play."""

import hashlib
import json
from pathlib import Path

from ibgamer.browser.response import Response
from ibgamer.errors import CannotRun, warn
from ibgamer.files import write_bytes

_FORMAT = 1


class PageCache:
    """One file an address: a line of JSON, then the body. One that cannot be read is downloaded again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._warned = False

    def get(self, url: str) -> Response | None:
        try:
            line, _, body = self._path(url).read_bytes().partition(b"\n")
            head = json.loads(line)
            if head["format"] != _FORMAT or head["size"] != len(body):
                return None
            return Response(head["status"], tuple((name, value) for name, value in head["headers"]), body)
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def put(self, url: str, response: Response) -> None:
        head = {"format": _FORMAT, "url": url, "status": response.status, "headers": response.headers}
        line = json.dumps({**head, "size": len(response.body)})
        try:
            write_bytes(self._path(url), line.encode() + b"\n" + response.body)
        except CannotRun as error:
            if not self._warned:
                warn(f"The page is not cached, so each command downloads it. {error} Set IBGAMER_HOME.")
            self._warned = True

    def _path(self, url: str) -> Path:
        return self._folder / hashlib.sha256(url.encode()).hexdigest()[:32]
