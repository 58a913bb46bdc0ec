"""How each case's answers have drifted from one saved report to the next."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

from ibgamer.errors import BadInput, CannotRun, warn
from ibgamer.golden.answers import leaves, quoted, structured
from ibgamer.golden.embedding import Embedder
from ibgamer.golden.fields import Tolerance, differences
from ibgamer.golden.report import Outcome, Report

_PROSE_WORDS = 4
_MAX_CHANGES = 5


@dataclass(frozen=True)
class Entry:
    at: str
    report: Path
    outcome: Outcome
    length_change: float | None = None
    """As a share of the length before."""
    likeness: float | None = None
    """Of its free text to that of the entry before, for the field that has moved furthest."""
    changes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        kept = {key: getattr(self.outcome, key) for key in ("subject", "passed", "similarity", "length")}
        drift = {"lengthChange": self.length_change, "likeness": self.likeness, "changes": self.changes}
        return {"at": self.at, "report": str(self.report), **kept, **drift}


def history(
    folder: Path, wanted: Callable[[Outcome], bool], last: int, embedder: Embedder
) -> dict[tuple[str, str], list[Entry]]:
    """The last entries of each case, oldest first, by its suite and name."""
    found: dict[tuple[str, str], list[Entry]] = {}
    for path in sorted(folder.glob("*.json")):
        try:
            report = Report.load(path)
        except BadInput as error:
            warn(f"{path.name} is left out. {str(error).splitlines()[0]}")
            continue
        for outcome in filter(wanted, report.cases):
            entries = found.setdefault((outcome.suite, outcome.name), [])
            entries[:] = [*entries[-last:], Entry(report.at, path, outcome)]
    likeness = _Likeness(embedder)
    return {
        key: [entries[0], *(_compared(*pair, likeness) for pair in pairwise(entries))][-last:]
        for key, entries in found.items()
    }


@dataclass
class _Likeness:
    embedder: Embedder | None

    def __call__(self, before: list[str], after: list[str]) -> float | None:
        """Each text is set against the nearest earlier one, so that a subject's usual spread is no drift."""
        if set(after) <= set(before):
            return 1
        try:
            if embedder := self.embedder:
                return median(max(embedder.similarity(old, new) for old in before) for new in after)
        except CannotRun as error:
            warn(f"Texts are not compared. {error}")
            self.embedder = None
        return None


def _compared(before: Entry, entry: Entry, likeness: _Likeness) -> Entry:
    old, new = before.outcome, entry.outcome
    changes = ["the input or the prompt"] if old.question != new.question else []
    moved, scores = [], []
    was, now = _by_field(old), _by_field(new)
    for path in was | now if was and now else ():
        earlier, later = was.get(path, [None]), now.get(path, [None])
        if all(isinstance(value, str) for value in earlier + later) and any(map(_is_prose, earlier + later)):
            scores.append(likeness(earlier, later))
        elif any(differences(usual := _usual(earlier), current := _usual(later), Tolerance())):
            moved.append(f"{path or 'the answer'}: {quoted(usual, 40)} -> {quoted(current, 40)}")
    more = [f"{len(moved) - _MAX_CHANGES} more fields"] if len(moved) > _MAX_CHANGES else []
    growth = round(new.length / old.length - 1, 4) if old.length and new.length is not None else None
    least = min((score for score in scores if score is not None), default=None)
    return Entry(entry.at, entry.report, new, growth, least, changes + moved[:_MAX_CHANGES] + more)


def _by_field(outcome: Outcome) -> dict[str, list[Any]]:
    """Each field's value in each run that has it."""
    found: dict[str, list[Any]] = {}
    for run in outcome.runs:
        for path, value in leaves(_in_order(structured(run.answer))) if run.error is None else ():
            if value is not None:
                found.setdefault(path, []).append(value)
    return found


def _in_order(value: Any) -> Any:
    """A list in another order is the same answer."""
    if isinstance(value, dict):
        return {key: _in_order(item) for key, item in value.items()}
    if isinstance(value, list):
        return sorted(map(_in_order, value), key=lambda item: json.dumps(item).casefold())
    return value


def _is_prose(text: str) -> bool:
    return len(text.split()) >= _PROSE_WORDS or len(text) > 80


def _usual(values: list[Any]) -> Any:
    return json.loads(Counter(map(json.dumps, values)).most_common(1)[0][0])
