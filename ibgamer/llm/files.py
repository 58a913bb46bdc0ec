"""The `files` provider: any person, chat model or coding agent answers by writing a file."""

import time
from contextlib import suppress
from pathlib import Path

from ibgamer.errors import BadInput
from ibgamer.files import read_text
from ibgamer.llm.deadline import spoken
from ibgamer.llm.errors import BadReply, TrainerUnavailable
from ibgamer.llm.folders import PROMPT, REPLIES, good_reply
from ibgamer.llm.provider import Answer, Call
from ibgamer.llm.waiting import WAITING, marked_waiting

POLL_SECONDS = 0.1
SETTLE_SECONDS = 5.0
"""A bad reply is taken to be still on its way until it has not changed for this long."""


class Files:
    delivery = (
        f"Write the object to a file named {REPLIES[0]} beside this {PROMPT}, in one go, and change no other "
        "file. The same folder holds any images, and the schema as schema.json; you need nothing outside it. "
        "If you cannot write files, give the object as your whole message."
    )

    def check(self) -> None:
        """Whether anyone will answer cannot be known."""

    def complete(self, call: Call) -> Answer:
        call.on_status(f"{WAITING}: answer {call.folder / PROMPT} in {REPLIES[0]} beside it.")
        try:
            with marked_waiting(call.folder):
                return Answer(_wait(call))
        except BadInput as error:
            raise BadReply("malformed", str(error)) from None
        except BadReply:
            # Asking again would only leave behind a request that someone may be working on.
            raise TrainerUnavailable(
                f"No reply came within the time limit of {spoken(call.deadline.seconds)}. Write "
                f"{call.folder / REPLIES[0]} and run the command again, or raise "
                "IBGAMER_TRAINER_TIMEOUT_MINUTES."
            ) from None


def _wait(call: Call) -> str:
    """The text of a good reply, or of a bad one that has stopped changing."""
    # A reply corrected where it lies is as good as one to the repeated request.
    folders = [call.folder, *filter(None, [call.earlier])]
    seen: list[tuple[int, int, Path]] = []
    changed = time.monotonic()
    while True:
        if (now := _written(folders)) != seen:
            seen, changed = now, time.monotonic()
        settled = time.monotonic() - changed >= SETTLE_SECONDS
        for folder in folders if seen else []:
            if text := good_reply(folder, call.request.schema):
                return text
        if settled and (own := [path for *_, path in seen if path.parent == call.folder]):
            return read_text(own[-1])
        call.deadline.pause(POLL_SECONDS)


def _written(folders: list[Path]) -> list[tuple[int, int, Path]]:
    """The reply files, oldest first. Editors and shells make an empty one long before they fill it."""
    found = []
    for path in (folder / name for folder in folders for name in REPLIES):
        with suppress(OSError):
            status = path.stat()
            if status.st_size > 8 or path.read_bytes().strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe"):
                found.append((status.st_mtime_ns, status.st_size, path))
    return sorted(found)
