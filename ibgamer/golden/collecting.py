"""Makes each golden case a pytest test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ibgamer.errors import IbgamerError
from ibgamer.golden.cases import Case
from ibgamer.golden.running import GoldenOptions, Runner
from ibgamer.golden.suites import Suite, is_case_file


class Golden:
    def __init__(self, reports: Path | None) -> None:
        self._runner = Runner(GoldenOptions(reports=reports and reports.absolute()))
        self._saved: Path | None = None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if not is_case_file(file_path):
            return None
        return CaseCollector.from_parent(parent, path=file_path, runner=self._runner)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        stopped = KeyboardInterrupt() if exitstatus == pytest.ExitCode.INTERRUPTED else None
        try:
            if self._runner.outcomes:
                _, self._saved = self._runner.save()
        finally:
            # Told of an interruption, it leaves the trainer's replies for the next run.
            self._runner.__exit__(type(stopped) if stopped else None, stopped, None)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._saved:
            terminalreporter.write_line(f"golden report: {self._saved}")


class CaseCollector(pytest.File):
    def __init__(self, *, runner: Runner, **node: Any) -> None:
        super().__init__(**node)
        self._runner = runner

    def collect(self) -> Iterator[pytest.Item]:
        try:
            suite = Suite.load(self.path)
        except IbgamerError as error:
            raise self.CollectError(str(error)) from None
        for case in suite.cases:
            yield CaseItem.from_parent(self, name=case.name, runner=self._runner, suite=suite, case=case)


class CaseItem(pytest.Item):
    def __init__(self, *, runner: Runner, suite: Suite, case: Case, **node: Any) -> None:
        super().__init__(**node)
        self._runner, self._suite, self._case = runner, suite, case
        self.add_marker("golden")

    def runtest(self) -> None:
        try:
            self._runner.require_parts(self._suite, [self._case])
            [outcome] = self._runner.run(self._suite, [self._case])
        except IbgamerError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not outcome.passed:
            where = f"{self._suite.where(self._case)}, with {outcome.subject}"
            pytest.fail("\n".join([*outcome.problems, where]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._suite.file.line(*self._suite.location(self._case)) - 1, self.name
