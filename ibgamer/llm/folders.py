"""The numbered folder that holds each attempt: its prompt, its reply and how it went."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ibgamer.errors import BadInput, CannotRun
from ibgamer.files import read_text, write_bytes, write_json
from ibgamer.games.record import Document
from ibgamer.llm.errors import BadReply
from ibgamer.llm.reply import read_reply
from ibgamer.llm.request import Request

PROMPT = "prompt.md"
RECORD = "call.json"
REPLIES = ("reply.json", "reply.md", "reply.txt")


class CallRecord(Document):
    request: str
    """The request's digest."""
    provider: str
    model: str | None = None
    effort: str | None = None
    seconds: float = 0
    outcome: str = "pending"
    problem: str | None = None
    used: bool = False
    """A run has acted on this request's reply, so a later run must ask anew."""


@dataclass
class CallFolder:
    path: Path
    record: CallRecord

    @classmethod
    def create(cls, root: Path, request: Request, prompt: str, record: CallRecord) -> Self:
        folder = cls(_claim(root, request.name), record)
        folder.note()
        write_json(folder.path / "schema.json", request.schema)
        for name, image in request.images.items():
            write_bytes(folder.path / name, image)
        # Last: whoever sees it may start on the request.
        write_bytes(folder.path / PROMPT, prompt.encode())
        return folder

    def note(self, **changes: Any) -> None:
        self.record = self.record.changed(**changes)
        write_json(self.path / RECORD, self.record.to_json())

    def save_reply(self, text: str) -> None:
        """Never beside or over a reply that someone put there."""
        if text and not any((self.path / name).exists() for name in REPLIES):
            write_bytes(self.path / "reply.txt", text.encode(errors="backslashreplace"))


def unused_folders(root: Path, digest: str) -> Iterator[CallFolder]:
    """The complete folders of one request whose reply no run has acted on, newest first."""
    return (folder for folder in _unused(root) if folder.record.request == digest)


def outdated_replies(root: Path, request: Request) -> Iterator[Path]:
    """Replies that came after their run had ended, to a request like this one. Each is given once."""
    for folder in _unused(root):
        alike = folder.path.name.endswith(f"-{request.name}") and folder.record.request != request.digest
        if alike and folder.record.outcome == "pending" and good_reply(folder.path, request.schema):
            folder.note(outcome="outdated")
            yield folder.path


def _unused(root: Path) -> Iterator[CallFolder]:
    for _, path in sorted(_numbered(root), reverse=True):
        try:
            record = CallRecord.load(path / RECORD)
        except BadInput:
            continue
        if not record.used and (path / PROMPT).exists():
            yield CallFolder(path, record)


def good_reply(folder: Path, schema: dict[str, Any]) -> str | None:
    """The text of a reply file that is complete and follows the schema."""
    for name in REPLIES:
        try:
            read_reply(text := read_text(folder / name), schema)
        except (BadInput, BadReply):
            continue
        return text
    return None


def _numbered(root: Path) -> list[tuple[int, Path]]:
    return [(int(match[1]), path) for path in root.glob("*") if (match := re.match(r"(\d+)-", path.name))]


def _claim(root: Path, name: str) -> Path:
    number = max((number for number, _ in _numbered(root)), default=0)
    try:
        root.mkdir(parents=True, exist_ok=True)
        while True:
            number += 1
            path = root / f"{number:02}-{name}"
            try:
                path.mkdir()
            except FileExistsError:
                continue
            return path
    except OSError as error:
        raise CannotRun(f"Cannot make a request's folder in {root}: {error.strerror}.") from None
