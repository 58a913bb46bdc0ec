"""Folds a job's events into the one small picture of it that a page shows."""

import time
from typing import Literal

from ibgamer.llm.waiting import WAITING
from ibgamer.play.events import Advanced, Event, Finished, Notice, Phase, Planned, Status
from ibgamer.play.events import Progress as Played
from ibgamer.playtest.events import Found, Tested
from ibgamer.server.wire import Message

_MAX_NOTICES = 100
_MAX_SCORES = 64
_MAX_TEXT = 2000
# Before this much of a stage is done, its pace is mostly the opening of pages.
_PREDICTABLE_SHARE = 0.1


class Score(Message):
    seed: int
    score: float
    ended: str


class Progress(Message):
    stage: str = "starting"
    stage_began: float = 0
    """In seconds since 1970, as are all times."""
    done: float = 0
    total: float | None = None
    """Of this stage, when that is known."""
    unit: Literal["games", "steps"] = "games"
    seconds_left: float | None = None
    scores: list[Score] = []
    """Of the latest games."""
    notices: list[str] = []


def legible(text: str) -> str:
    return text[:_MAX_TEXT].encode(errors="replace").decode()


class Tracker:
    """A listener. `now` is replaced and never changed, so any thread may read it."""

    def __init__(self) -> None:
        self.now = Progress(stage_began=time.time())
        self._budgets_ms: list[int] = []
        self._shares: dict[int, float] = {}
        self._finished = 0
        self._planned_at = 0.0

    def __call__(self, event: Event) -> None:
        match event:
            case Status(text):
                self._set(stage=legible(text), stage_began=time.time(), unit="games")
                self._set(done=0, total=None, seconds_left=None)
            case Notice(text) if not text.startswith(WAITING):  # The page offers the request itself.
                self._set(notices=[*self.now.notices, legible(text)][-_MAX_NOTICES:])
            case Advanced(done, total, seconds_left):
                self._set(done=done, total=total, seconds_left=seconds_left, unit="steps")
            case Tested(games, steps, findings, seconds, fraction):
                left = seconds * (1 - fraction) / fraction if fraction >= _PREDICTABLE_SHARE else None
                stage = f"games: {games:,}, steps: {steps:,}, findings: {findings}"
                self._set(stage=stage, done=min(fraction, 0.99), total=1, seconds_left=left, unit="steps")
            case Found(finding):
                self(Notice(f"Found: {finding.message}"))
            case Planned(_, budgets_ms):
                self._budgets_ms, self._shares, self._finished = budgets_ms, {}, 0
                self._planned_at = time.monotonic()
                self._count()
            case Phase(episode):
                self._shares[episode] = 0
            case Played(episode, game_ms):
                self._shares[episode] = min(0.99, game_ms / max(1, self._budgets_ms[episode]))
                self._count()
            case Finished(episode, result):
                self._shares.pop(episode, None)
                self._finished += 1
                score = Score(seed=result.seed, score=result.score, ended=result.ended)
                self._set(scores=[*self.now.scores, score][-_MAX_SCORES:])
                self._count()

    def _count(self) -> None:
        if self.now.unit != "games":
            return
        done, total = self._finished + sum(self._shares.values()), len(self._budgets_ms)
        known = self._finished and done >= _PREDICTABLE_SHARE * total
        left = (time.monotonic() - self._planned_at) * (total - done) / done if known else None
        self._set(done=done, total=total, seconds_left=left)

    def _set(self, **changes: object) -> None:
        self.now = self.now.model_copy(update=changes)
