"""The `golden` job: asks each subject, and grades its answers."""

import asyncio
import contextlib
import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any, Protocol

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import require_folder
from ibgamer.golden import questions
from ibgamer.golden.answers import Reply, part, quoted, text_of
from ibgamer.golden.asking import DEFAULT_JOBS, Asker, choice_for
from ibgamer.golden.cases import Case, Invariant
from ibgamer.golden.checks import exact_problems, invariants_of
from ibgamer.golden.decisions import GameSubject
from ibgamer.golden.embedding import Embedder
from ibgamer.golden.functions import FunctionSubject
from ibgamer.golden.prompts import PromptSubject
from ibgamer.golden.report import Outcome, Report, Run, reports_folder, work_folder
from ibgamer.golden.suites import Suite
from ibgamer.llm.render import compact
from ibgamer.llm.request import Request
from ibgamer.play.events import Listener, Notice, Status, ignore
from ibgamer.play.measuring import timestamp
from ibgamer.play.pool import LocalPool

_MAX_PROBLEMS = 20

Selection = list[tuple[Suite, list[Case]]]


class Subject(Protocol):
    @property
    def name(self) -> str: ...

    def question(self, case: Case) -> Any:
        """All that it is given for the case."""

    def replies(self, cases: Sequence[Case], runs: int) -> list[list[Reply]]: ...


@dataclass(frozen=True)
class GoldenOptions:
    """The first three take the place of what a file says."""

    runs: int | None = None
    engine: str | None = None
    version: int | None = None
    jobs: int = DEFAULT_JOBS
    """Requests to the trainer at once."""
    reports: Path | None = None


class Runner(contextlib.ExitStack):
    """Starts a browser, a model or the trainer only for a case that needs it."""

    def __init__(self, options: GoldenOptions, listener: Listener = ignore) -> None:
        super().__init__()
        self.outcomes: list[Outcome] = []
        self._options = options
        self._began, self._at = time.monotonic(), timestamp()
        self._embedder = Embedder(lambda text: listener(Notice(text)))
        self._asker = self.enter_context(
            Asker(work_folder() / "requests", options.jobs, lambda text: listener(Notice(text)))
        )
        self._subjects: dict[str, Subject] = {}

    def subject(self, suite: Suite) -> Subject:
        """Raises for any mistake in the file that is left to find. It asks nothing."""
        if suite.id not in self._subjects:
            choice_for(suite)
            self._subjects[suite.id] = self._make_subject(suite)
        return self._subjects[suite.id]

    def require_parts(self, suite: Suite, cases: Sequence[Case]) -> None:
        """Raises now, rather than after the answers have been paid for."""
        self.subject(suite)
        require_folder(reports_folder(self._options.reports))
        asks = any(invariant.ask for case in cases for invariant in invariants_of(suite, case))
        if asks or suite.content.subject.prompt:
            self._asker.check(choice_for(suite))
        if any(case.similar for case in cases):
            _ = self._embedder.loaded

    def run(self, suite: Suite, cases: Sequence[Case]) -> list[Outcome]:
        subject = self.subject(suite)
        replies = subject.replies(cases, self._options.runs or suite.content.runs)
        verdicts = self._verdicts(suite, cases, replies)
        outcomes = [
            _outcome(suite, case, subject, [self._grade(suite, case, reply, verdicts) for reply in its])
            for case, its in zip(cases, replies, strict=True)
        ]
        self.outcomes += outcomes
        return outcomes

    def save(self) -> tuple[Report, Path]:
        report = Report(
            at=self._at,
            passed=all(outcome.passed for outcome in self.outcomes),
            seconds=round(time.monotonic() - self._began, 2),
            embedding_model=self._embedder.model,
            cases=self.outcomes,
        )
        return report, report.save(reports_folder(self._options.reports))

    @cached_property
    def _pool(self) -> LocalPool:
        return self.enter_context(LocalPool(1))

    @cached_property
    def _loop(self) -> asyncio.Runner:
        loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self.callback(loop.close)
        return loop

    def _make_subject(self, suite: Suite) -> Subject:
        subject, options = suite.content.subject, self._options
        if suite.game:
            return GameSubject.of(suite, suite.game, options.engine, options.version, self._pool.lanes)
        if subject.prompt:
            return PromptSubject.of(suite, subject.prompt, self._asker)
        return FunctionSubject.of(suite, str(subject.function), self._loop)

    def _verdicts(
        self, suite: Suite, cases: Sequence[Case], replies: list[list[Reply]]
    ) -> Callable[[Case, Reply], list[str]]:
        """Asks every question, once for each different answer, and gives what they found."""

        def asked(case: Case, reply: Reply) -> tuple[list[Invariant], Request] | None:
            items = [
                i for i in invariants_of(suite, case) if i.ask and part(reply.answer, i.field) is not None
            ]
            return (items, questions.request_for(items, case.input, reply.answer)) if items else None

        every = (asked(case, reply) for case, its in zip(cases, replies, strict=True) for reply in its)
        requests = {request.digest: request for _, request in filter(None, every)}
        given = dict(zip(requests, self._asker.ask(choice_for(suite), list(requests.values())), strict=True))

        def problems(case: Case, reply: Reply) -> list[str]:
            found = asked(case, reply)
            return questions.problems_in(found[0], given[found[1].digest]) if found else []

        return problems

    def _grade(
        self, suite: Suite, case: Case, reply: Reply, verdicts: Callable[[Case, Reply], list[str]]
    ) -> Run:
        problems = [*exact_problems(suite, case, reply), *verdicts(case, reply)][:_MAX_PROBLEMS]
        if reply.error is not None:
            return Run(error=reply.error, problems=problems)
        similarity = {
            path: self._embedder.similarity(expected, text_of(value))
            for path, expected in case.similar.items()
            if (value := part(reply.answer, path)) is not None
        }
        length = len(reply.answer if isinstance(reply.answer, str) else compact(reply.answer))
        return Run(answer=reply.answer, length=length, similarity=similarity, problems=problems)


def _outcome(suite: Suite, case: Case, subject: Subject, runs: list[Run]) -> Outcome:
    problems, medians, threshold = [], [], suite.threshold(case)
    for problem in dict.fromkeys(problem for run in runs for problem in run.problems):
        numbers = [str(number) for number, run in enumerate(runs, 1) if problem in run.problems]
        some = f"run{'s' * (len(numbers) > 1)} {', '.join(numbers)}: " if len(numbers) < len(runs) else ""
        problems.append(some + problem)
    for path in case.similar:
        if scored := sorted(
            (run for run in runs if path in run.similarity), key=lambda r: r.similarity[path]
        ):
            medians.append(middle := round(median(run.similarity[path] for run in scored), 4))
            if middle < threshold:
                typical = quoted(part(scored[(len(scored) - 1) // 2].answer, path), 400)
                name = path or "the answer"
                problems.append(
                    f"{name} has a similarity of {middle:.3f}, under {threshold:g}; it is {typical}"
                )
    lengths = [run.length for run in runs if run.error is None]
    return Outcome(
        suite=suite.id,
        file=str(suite.file.path),
        line=suite.file.line(*suite.location(case)),
        name=case.name,
        subject=subject.name,
        question=hashlib.sha256(json.dumps(subject.question(case)).encode()).hexdigest()[:8],
        passed=not problems,
        problems=problems,
        similarity=min(medians, default=None),
        length=median(lengths) if lengths else None,
        runs=runs,
    )


def select(suites: Sequence[Suite], words: str | None) -> Selection:
    """The cases whose name holds `words`."""
    wanted = (words or "").casefold()
    chosen = [(suite, [case for case in suite.cases if wanted in case.name.casefold()]) for suite in suites]
    if not any(cases for _, cases in chosen):
        hint = did_you_mean(wanted, [case.name for suite in suites for case in suite.cases])
        raise BadInput(f'No case has "{words}" in its name.{hint}')
    return [(suite, cases) for suite, cases in chosen if cases]


def run_golden(
    selection: Selection, options: GoldenOptions, listener: Listener = ignore
) -> tuple[Report, Path]:
    """The report, and where it is saved."""
    if (options.engine or options.version) and not any(suite.game for suite, _ in selection):
        raise BadInput(
            "--engine and --profile-version are for a game's cases, and there are none among these."
        )
    with Runner(options, listener) as runner:
        for suite, cases in selection:
            runner.require_parts(suite, cases)
        for suite, cases in selection:
            listener(Status(f"{suite.file.path.name}, with {runner.subject(suite).name}"))
            runner.run(suite, cases)
        return runner.save()
