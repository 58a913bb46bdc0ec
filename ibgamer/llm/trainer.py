"""Asks the chosen model a question and returns a reply that follows the schema."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.llm.choice import EFFORTS, TrainerChoice, current_choice
from ibgamer.llm.claude_code import ClaudeCode
from ibgamer.llm.codex import Codex
from ibgamer.llm.deadline import Deadline, sleep, spoken
from ibgamer.llm.errors import BadReply, Busy, TrainerFailed, TrainerStopped, TrainerUnavailable, excerpt
from ibgamer.llm.files import Files
from ibgamer.llm.folders import CallFolder, CallRecord, good_reply, outdated_replies, unused_folders
from ibgamer.llm.openai import OpenAI
from ibgamer.llm.prompt import compose
from ibgamer.llm.provider import Answer, Call, Provider
from ibgamer.llm.reply import read_reply
from ibgamer.llm.request import Request

__all__ = ["Trainer", "TrainerFailed", "TrainerStopped", "TrainerUnavailable", "trainer_status"]

ATTEMPTS = 2
BACK_OFF_SECONDS: tuple[float, ...] = (2, 8, 30)
LONGEST_WAIT_SECONDS = 300

_PROVIDERS: dict[str, Callable[[TrainerChoice], Provider]] = {
    "claude-code": ClaudeCode,
    "codex": Codex,
    "openai": OpenAI,
    "files": lambda choice: Files(),
}


class Trainer:
    """A reply counts as used once `ask` returns it, or in a `with` block, once the block is done.

    A run that is killed or breaks down inside the block therefore leaves its replies for the next run.
    """

    def __init__(
        self, choice: TrainerChoice, folder: Path, on_status: Callable[[str], None] = lambda message: None
    ) -> None:
        self.choice = choice
        self.folder = folder.absolute()
        self.calls = 0
        self.reused: list[float] = []
        """The seconds that each reply took which an earlier run had asked for."""
        self.limit_seconds = 60 * settings.number("IBGAMER_TRAINER_TIMEOUT_MINUTES", 30)
        self._on_status = on_status
        self._provider = _PROVIDERS[choice.provider](choice)
        self._stop = threading.Event()
        self._problem: BadReply | None = None
        self._answered: set[str] = set()
        self._in_block = False

    def __enter__(self) -> Self:
        self._in_block = True
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._in_block = False
        if error is None or isinstance(error, TrainerFailed | BadInput):
            for digest in self._answered:
                self._mark_used(digest)

    def check(self) -> None:
        """Raises `TrainerUnavailable` if asking is sure to fail. Spends no model call."""
        self._provider.check()

    def stop(self) -> None:
        """From any thread: makes the `ask` in progress, and every later one, raise `TrainerStopped`."""
        self._stop.set()

    def ask(self, request: Request) -> dict[str, Any]:
        """Raises `TrainerFailed` when this request failed, and `TrainerUnavailable` when all will."""
        sleep(0, self._stop)
        left = [] if request.digest in self._answered else list(unused_folders(self.folder, request.digest))
        reply = self._saved_reply(request, left)
        if reply is None:
            for path in outdated_replies(self.folder, request):
                self._on_status(f"The reply in {path} is not used: the request has changed since.")
            waiting = (f for f in left if f.record.outcome == "pending" and f.record.provider == "files")
            reply = self._ask_anew(request, next(waiting, None) if self.choice.provider == "files" else None)
        self._problem = None
        self._answered.add(request.digest)
        if not self._in_block:
            self._mark_used(request.digest)
        return reply

    def _saved_reply(self, request: Request, left: list[CallFolder]) -> dict[str, Any] | None:
        for folder in left:
            eligible = folder.record.outcome == "ok" or folder.record.provider == "files"
            if eligible and (text := good_reply(folder.path, request.schema)):
                self._on_status(f"Using the reply that is already in {folder.path}.")
                folder.note(outcome="ok", problem=None)
                self.reused.append(folder.record.seconds)
                return read_reply(text, request.schema)
        return None

    def _ask_anew(self, request: Request, waiting: CallFolder | None) -> dict[str, Any]:
        earlier = None
        for attempt in range(1, ATTEMPTS + 1):
            prompt = compose(request, self._provider.delivery, self.limit_seconds, self._problem)
            record = CallRecord(
                request=request.digest,
                provider=self.choice.provider,
                model=self.choice.model,
                effort=self._effort(),
            )
            folder = waiting or CallFolder.create(self.folder, request, prompt, record)
            try:
                return self._attempt(request, prompt, folder, earlier)
            except BadReply as problem:
                self._problem, earlier, waiting = problem, folder.path, None
                if attempt < ATTEMPTS:
                    self._on_status(f"Asking again. {excerpt(str(problem))}")
        assert self._problem is not None
        # The next request is told what went wrong, but has no use for this one's reply.
        self._problem.text = ""
        late = self._problem.flaw == "time-limit"
        fix = "Raise IBGAMER_TRAINER_TIMEOUT_MINUTES or lower the effort" if late else "Try a stronger model"
        raise TrainerFailed(
            f"The trainer's {request.name} request failed {ATTEMPTS} times. {self._problem}\n"
            f"{fix}. The last attempt is in {earlier}."
        )

    def _attempt(
        self, request: Request, prompt: str, folder: CallFolder, earlier: Path | None
    ) -> dict[str, Any]:
        def call() -> Call:
            deadline = Deadline(self.limit_seconds, self._stop)
            return Call(
                request, prompt, folder.record.effort, folder.path, earlier, deadline, self._on_status
            )

        self.calls += 1
        started = time.monotonic()
        notes: dict[str, Any] = {}
        try:
            answer = self._complete(call)
            notes["model"] = answer.model or self.choice.model
            folder.save_reply(answer.text)
            reply = read_reply(answer.text, request.schema)
            notes |= {"outcome": "ok", "problem": None}
            return reply
        except BadReply as problem:
            folder.save_reply(problem.text)
            notes |= {"outcome": problem.flaw, "problem": str(problem)}
            raise
        except (TrainerFailed, TrainerUnavailable) as error:
            # A folder that nobody has answered yet can still be answered.
            notes |= {
                "outcome": "pending" if self.choice.provider == "files" else "failed",
                "problem": str(error),
            }
            raise
        finally:
            folder.note(seconds=round(time.monotonic() - started, 2), **notes)

    def _complete(self, call: Callable[[], Call]) -> Answer:
        waits = list(BACK_OFF_SECONDS)
        while True:
            try:
                return self._provider.complete(call())
            except Busy as busy:
                if not waits or busy.retry_after > LONGEST_WAIT_SECONDS:
                    raise TrainerUnavailable(f"{busy} Try again later, or choose another trainer.") from None
                wait = max(waits.pop(0), busy.retry_after)
                self._on_status(f"{busy} Trying again in {spoken(wait)}.")
                sleep(wait, self._stop)

    def _effort(self) -> str | None:
        """One step lower after a call that thought until its time was up."""
        effort = self.choice.effort
        if not self._problem or self._problem.flaw != "time-limit":
            return effort
        if effort is None:
            return "medium" if self.choice.provider == "claude-code" else None
        step = EFFORTS.index(effort)
        return EFFORTS[step - 1] if step > EFFORTS.index("low") else effort

    def _mark_used(self, digest: str) -> None:
        for folder in unused_folders(self.folder, digest):
            folder.note(used=True)


def trainer_status() -> dict[str, Any]:
    """The chosen trainer, and whether it is ready."""
    choice, problem = current_choice(), None
    try:
        Trainer(choice, settings.runs_folder()).check()
    except TrainerUnavailable as error:
        problem = str(error)
    return asdict(choice) | {"ready": problem is None, "problem": problem}
