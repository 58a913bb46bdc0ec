"""A user's Python function as the subject. It is given a case's input, and returns text or JSON."""

import asyncio
import contextlib
import copy
import importlib.util
import inspect
import json
import operator
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_json

from ibgamer.errors import BadInput
from ibgamer.files import MAX_DEPTH, MEGABYTE, nesting
from ibgamer.golden.answers import Reply
from ibgamer.golden.cases import Case
from ibgamer.golden.suites import Suite
from ibgamer.llm.errors import excerpt

MAX_ANSWER_BYTES = MEGABYTE


@dataclass(frozen=True)
class FunctionSubject:
    name: str
    function: Callable[[Any], Any]
    folders: list[str]
    """Where its imports are looked for first."""
    loop: asyncio.Runner
    """One for every call: an asynchronous client is tied to the loop that it was first used on."""

    @classmethod
    def of(cls, suite: Suite, name: str, loop: asyncio.Runner) -> Self:
        source, _, attribute = name.rpartition(":")
        beside, where = suite.file.path.parent.resolve(), suite.file.where("subject", "function")
        file = beside / source if source.endswith(".py") else None
        folders = [str(file.parent if file else beside), str(Path.cwd())]
        if file and not file.is_file():
            raise BadInput(f"{where}: there is no {file}. The path starts from the file of cases.")
        try:
            with _as_a_script(folders):
                module = _run(file) if file else importlib.import_module(source)
        except (Exception, SystemExit) as error:
            raise BadInput(f"{where}: importing {source} raised {_describe(error)}") from None
        with contextlib.suppress(AttributeError):
            if callable(function := operator.attrgetter(attribute)(module)):
                return cls(name, function, folders, loop)
        raise BadInput(f'{where}: {source} has no function named "{attribute}".')

    def question(self, case: Case) -> Any:
        return case.input

    def replies(self, cases: Sequence[Case], runs: int) -> list[list[Reply]]:
        with _as_a_script(self.folders):
            return [[self._call(case) for _ in range(runs)] for case in cases]

    def _call(self, case: Case) -> Reply:
        try:
            value = self.function(copy.deepcopy(case.input))
            if inspect.iscoroutine(value):
                value = self.loop.run(value)
        except (Exception, SystemExit) as error:
            return Reply(error=f"the function raised {_describe(error)}")
        try:
            data = to_json(value, inf_nan_mode="strings")
        except ValueError as error:
            return Reply(error=f"the function's result is neither text nor JSON ({excerpt(str(error), 200)})")
        if len(data) > MAX_ANSWER_BYTES or nesting(answer := json.loads(data)) > MAX_DEPTH:
            return Reply(error=f"the function's result is over 1 MB, or over {MAX_DEPTH} levels deep")
        return Reply(answer)


def _run(file: Path) -> Any:
    """Not by its name, which a module beside another file of cases may have too."""
    name = f"_golden_subject_{abs(hash(file))}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


@contextlib.contextmanager
def _as_a_script(folders: list[str]) -> Iterator[None]:
    """What it prints must not get into our own output."""
    added = [folder for folder in dict.fromkeys(folders) if folder not in sys.path]
    sys.path[:0] = added
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.path[:] = [folder for folder in sys.path if folder not in added]


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename != __file__ and frame.filename[0] != "<"]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {excerpt(str(error))}{place}"
