"""The requests that a running `files` trainer is waiting for, for a page that shows and answers them."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

from ibgamer.errors import BadInput
from ibgamer.files import read_json, write_bytes
from ibgamer.llm.errors import BadReply
from ibgamer.llm.folders import REPLIES
from ibgamer.llm.reply import read_reply

WAITING = "Waiting for a reply"

_MARK = ".waiting"


@contextlib.contextmanager
def marked_waiting(folder: Path) -> Iterator[None]:
    """The mark names this process, so one that a killed run leaves behind counts for nothing."""
    write_bytes(folder / _MARK, _identity(os.getpid()).encode())
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            (folder / _MARK).unlink()


def waiting_folders(runs: Path) -> list[Path]:
    return sorted(mark.parent for mark in runs.glob(f"*/training*/*/{_MARK}") if _is_current(mark))


def answer(folder: Path, text: str) -> None:
    """A reply that would be refused is not written, so it costs none of the request's attempts."""
    try:
        read_reply(text, read_json(folder / "schema.json"))
    except BadReply as problem:
        raise BadInput(str(problem)) from None
    write_bytes(folder / REPLIES[0], text.encode(errors="backslashreplace"))


def _identity(pid: int) -> str:
    return f"{pid} {psutil.Process(pid).create_time():.0f}"


def _is_current(mark: Path) -> bool:
    try:
        pid, began = map(int, mark.read_text(encoding="ascii").split())
        return abs(psutil.Process(pid).create_time() - began) < 5
    except (OSError, ValueError, psutil.Error):
        return False
