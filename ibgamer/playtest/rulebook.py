"""An author's rules with the file that they came from, so that a late mistake still has its line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ibgamer.browser.lanes import Lanes
from ibgamer.errors import did_you_mean
from ibgamer.playtest.inspection import Played
from ibgamer.playtest.rules import Check, Invariant, Rules
from ibgamer.playtest.trying import compile_problems
from ibgamer.yaml_files import YamlFile


@dataclass
class Rulebook:
    rules: Rules = field(default_factory=Rules)
    file: YamlFile | None = None
    _judged: Counter[int] = field(default_factory=Counter)
    _threw: Counter[int] = field(default_factory=Counter)
    _triggered: Counter[int] = field(default_factory=Counter)
    _errors: dict[int, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path | None) -> "Rulebook":
        if path is None:
            return cls()
        file = YamlFile.read(path)
        book = cls(file.parse(Rules), file)
        names = [(type(check), check.name) for check in book.rules.checks]
        file.refuse(
            (book._place(index), f'the name "{name[1]}" is used twice. Give each its own.')
            for index, name in enumerate(names)
            if name in names[:index]
        )
        return book

    def require_compiling(self, lanes: Lanes) -> None:
        if self.file and self.rules.checks:
            problems = compile_problems(self.rules.checks, lanes)
            self.file.refuse(((*self._place(index), key), f"{key} {text}") for index, key, text in problems)

    def tally(self, played: Played) -> None:
        for check, tally in played.tallies:
            index = self.rules.checks.index(check)
            self._judged[index] += tally.judged
            self._threw[index] += tally.threw
            self._triggered[index] += tally.triggered
            if tally.error:
                self._errors.setdefault(index, tally.error)

    def works(self, check: Check) -> bool:
        return self._judged[self.rules.checks.index(check)] > 0

    def require_working(self) -> None:
        """A check that always throws would pass for ever."""
        if self.file:
            self.file.refuse(
                (self._place(index), f'"{check.name}" threw at every step: {error}.{_hint(check, error)}')
                for index, error in self._errors.items()
                if not self.works(check := self.rules.checks[index])
            )

    def doubts(self, state_keys: set[str]) -> Iterator[str]:
        """Why a check may have passed without meaning to."""
        for index, check in enumerate(self.rules.checks) if self.file else ():
            named = f'{self.file and self.file.where(*self._place(index))}: "{check.name}"'
            if self._threw[index] and self._judged[index]:
                steps = f"{self._threw[index]:,} of {self._threw[index] + self._judged[index]:,} steps"
                yield f"{named} was not judged at {steps}, where it threw {self._errors[index]}."
            if not self._threw[index] and not self._judged[index]:
                yield f"{named} was never judged: none of its players played."
            elif isinstance(check, Invariant) and check.when and not self._triggered[index]:
                yield f"{named} was never tested: its `when` never held."
            config = check.config()
            read = re.findall(r"(?<![.\w$])state\??\.([\w$]+)\b(?!\()", f"{config['test']} {config['when']}")
            for key in sorted(set(read) - state_keys) if state_keys and not check.page else ():
                yield f"{named} reads state.{key}, which no state had.{did_you_mean(key, state_keys)}"

    def _place(self, index: int) -> tuple[str, int]:
        invariants = len(self.rules.invariants)
        return ("invariants", index) if index < invariants else ("milestones", index - invariants)


def _hint(check: Check, error: str) -> str:
    if not error.startswith("ReferenceError"):
        return ""
    return (
        " With `page: true` it sees only the page."
        if check.page
        else " The page's globals need `page: true`."
    )
