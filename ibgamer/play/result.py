"""How an episode went."""

import json
import threading
from dataclasses import dataclass, field, replace
from typing import Any

from ibgamer.browser.notes import Note
from ibgamer.browser.watchdog import PageDied
from ibgamer.games.record import plain_number
from ibgamer.play.batch import Batch, Totals
from ibgamer.play.replay_file import Ended

_GROWING = threading.Lock()
_NEVER_WORKED = (
    ("reads", "read-error", "perception"),
    ("states", "extractor-error", "extractor"),
    ("scores", "score-error", "score"),
    ("actions", "teacher-error", "teacher"),
    ("actions", "engine-error", "engine"),
)


@dataclass
class Result:
    seed: int
    ended: Ended = "stopped"
    error: str | None = None
    unplayable: bool = False
    """The error would be the same for any seed."""
    death: PageDied | None = None
    totals: Totals = field(default_factory=Totals)
    notes: list[Note] = field(default_factory=list)
    start_seconds: float = 0
    """Real time from asking for a tab to the first step."""
    play_seconds: float = 0
    observed: list[list[int]] = field(default_factory=list)
    inputs: list[dict[str, Any]] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    """A hash of each download, by address."""
    scripts: dict[str, str] = field(default_factory=dict)
    """A hash of each script that had loaded when play began."""
    last_state: str = "null"
    """As JSON, if the engine is one that is shown states."""
    end_screen: bytes | None = None
    """A PNG, if it was asked for."""

    @property
    def score(self) -> float:
        return self.totals.score

    @property
    def digest(self) -> str:
        return self.totals.digest

    def noted(self, kind: str) -> list[Note]:
        return [note for note in self.notes if note.kind == kind]

    def so_far(self) -> "Result":
        """A copy that another thread can take while the game goes on."""
        with _GROWING:
            observed = [list(run) for run in self.observed]
            return replace(self, observed=observed, inputs=list(self.inputs), marks=list(self.marks))

    def absorb(self, batch: Batch) -> None:
        with _GROWING:
            self._absorb(batch)

    def _absorb(self, batch: Batch) -> None:
        self.totals, self.last_state = batch.totals, batch.state
        self.marks += batch.marks
        for ms, count in batch.observed:
            if self.observed and self.observed[-1][0] == ms:
                self.observed[-1][1] += count
            else:
                self.observed.append([ms, count])
        self.inputs += map(as_recorded, batch.inputs)

    def never_worked(self) -> tuple[str, str] | None:
        """The part that failed at every try, and its first error."""
        for successes, kind, part in _NEVER_WORKED:
            if not getattr(self.totals, successes) and (notes := self.noted(kind)):
                return part, notes[0].detail
        return None

    def to_json(self) -> dict[str, Any]:
        totals = self.totals
        return {
            "seed": self.seed,
            "score": plain_number(self.score),
            "ended": self.ended,
            "error": self.error,
            "steps": totals.steps,
            "gameMs": totals.game_ms,
            "digest": self.digest,
            "asked": totals.asked,
            "actions": totals.actions,
            "reading": json.loads(totals.reading),
            "stripped": {note.detail: note.count for note in self.noted("stripped")},
            "notes": [note.model_dump(exclude_none=True) for note in self.notes if note.kind != "stripped"],
            "startSeconds": round(self.start_seconds, 3),
            "playSeconds": round(self.play_seconds, 3),
        }


def as_recorded(sent: dict[str, Any]) -> dict[str, Any]:
    """An input of the tick loop, as a replay has it."""
    flat = {**sent, **sent.get("input", {}), "input": None}
    return {key: value for key, value in flat.items() if value is not None}


def mean_score(results: list[Result]) -> float | None:
    """Of the games that were played to an end."""
    scores = [result.score for result in results if result.ended not in ("error", "stopped")]
    return sum(scores) / len(scores) if scores else None
