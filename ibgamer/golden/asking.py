"""Puts many requests to the trainer at once."""

import contextlib
import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ibgamer.errors import BadInput
from ibgamer.golden.answers import Reply
from ibgamer.golden.suites import Suite
from ibgamer.llm.choice import TrainerChoice, current_choice
from ibgamer.llm.request import Request
from ibgamer.llm.trainer import Trainer, TrainerFailed

DEFAULT_JOBS = 4


def choice_for(suite: Suite) -> TrainerChoice:
    """The user's trainer, but for what the file names."""
    subject, usual = suite.content.subject, current_choice()
    try:
        base = usual if subject.provider in (None, usual.provider) else TrainerChoice(subject.provider or "")
        return TrainerChoice(base.provider, subject.model or base.model, subject.effort or base.effort)
    except BadInput as error:
        raise BadInput(f"{suite.file.where('subject')}: {error}") from None


def choice_name(choice: TrainerChoice) -> str:
    return " ".join(filter(None, (choice.provider, choice.model, choice.effort)))


class Asker(contextlib.ExitStack):
    """Replies count as used once it is closed, so a run that breaks off leaves them for the next."""

    def __init__(self, folder: Path, jobs: int, on_status: Callable[[str], None]) -> None:
        super().__init__()
        self._folder, self._jobs, self._on_status = folder, jobs, on_status
        self._trainers: dict[Path, Trainer] = {}

    def check(self, choice: TrainerChoice) -> None:
        Trainer(choice, self._folder).check()

    def ask(self, choice: TrainerChoice, requests: Sequence[Request]) -> list[Reply]:
        """A request that is given twice is asked twice."""
        digests = [request.digest for request in requests]
        trainers = [self._trainer(choice, key, digests[:i].count(key) + 1) for i, key in enumerate(digests)]
        with ThreadPoolExecutor(self._jobs) as threads:
            futures = [threads.submit(_ask, *pair) for pair in zip(trainers, requests, strict=True)]
            try:
                for future in as_completed(futures):
                    future.result()
            except BaseException:
                for trainer in trainers:
                    trainer.stop()
                raise
        return [future.result() for future in futures]

    def _trainer(self, choice: TrainerChoice, digest: str, run: int) -> Trainer:
        """Each run has its own folder, so that none is given the reply of another run or model."""
        key = hashlib.sha256(f"{choice}{digest}".encode(errors="replace")).hexdigest()[:10]
        folder = self._folder / f"{key}-run{run}"
        if folder not in self._trainers:
            self._trainers[folder] = self.enter_context(Trainer(choice, folder, self._on_status))
        return self._trainers[folder]


def _ask(trainer: Trainer, request: Request) -> Reply:
    try:
        return Reply(trainer.ask(request))
    except TrainerFailed as error:
        return Reply(error=str(error))
