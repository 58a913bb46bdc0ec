"""How asking the trainer can go wrong."""

from typing import Literal

from ibgamer.errors import CannotRun, IbgamerError

Flaw = Literal["time-limit", "cut-off", "malformed", "invalid"]


class TrainerUnavailable(CannotRun):
    """No request can succeed until the user does something."""


class TrainerFailed(IbgamerError):
    """One request failed; another may succeed."""


class TrainerStopped(IbgamerError):
    """`Trainer.stop` was called."""


class BadReply(Exception):
    """Worth another attempt. The message is read by both the model and the user."""

    def __init__(self, flaw: Flaw, message: str, text: str = "") -> None:
        super().__init__(message)
        self.flaw: Flaw = flaw
        self.text = text


class Busy(Exception):
    """The service may accept the same request later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def excerpt(text: str, limit: int = 400) -> str:
    """Someone else's words on one printable line. A long text keeps both of its ends."""
    line = " ".join(text.split())
    if len(line) > limit:
        line = f"{line[: limit // 2]} ... {line[-limit // 2 :]}"
    return "".join(filter(str.isprintable, line))
