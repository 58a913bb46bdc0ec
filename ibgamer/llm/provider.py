"""The one interface behind the trainer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ibgamer.llm.deadline import Deadline
from ibgamer.llm.request import Request


@dataclass(frozen=True)
class Call:
    """One attempt at a request."""

    request: Request
    prompt: str
    """All that the model reads: the request's prompt, the reply format and the time limit."""
    effort: str | None
    folder: Path
    earlier: Path | None
    """The folder of the attempt that this one repeats."""
    deadline: Deadline
    on_status: Callable[[str], None]


@dataclass(frozen=True)
class Answer:
    text: str
    model: str | None = None
    """The model that answered, when the provider names it."""


class Provider(Protocol):
    delivery: str
    """Tells the model how to hand over its reply."""

    def check(self) -> None:
        """Raises `TrainerUnavailable` if a call is sure to fail. Spends no model call."""

    def complete(self, call: Call) -> Answer:
        """Raises `Busy`, `BadReply`, `TrainerFailed` or `TrainerUnavailable`."""


IN_THE_MESSAGE = "Your whole message is that object, with nothing before or after it. Use no tools."
