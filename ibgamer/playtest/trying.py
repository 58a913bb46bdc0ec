"""Tries invariants on transcripts, in the sandbox and with no game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.browser.watchdog import ScriptFailed
from ibgamer.errors import EpisodeFailed
from ibgamer.play.labelling import blank_stage
from ibgamer.playtest.inspection import Tally
from ibgamer.playtest.rules import Check, Invariant
from ibgamer.playtest.transcripts import read_transcript

_STEPS_A_CALL = 500


@dataclass(frozen=True)
class Breach:
    transcript: Path
    step: int
    """An index into the transcript's steps."""
    game_ms: int
    state: Any


@dataclass
class Trial:
    invariant: Invariant
    states: int = 0
    """At how many it was judged."""
    triggered: int = 0
    """How often its `when` started the time."""
    breaches: list[Breach] = field(default_factory=list)
    """The first in each transcript that has one."""
    error: str | None = None
    """Why it could not be tried, or the first thing that it threw."""


def compile_problems(checks: Sequence[Check], lanes: Lanes) -> list[tuple[int, str, str]]:
    """The index of each check with an expression that does not compile, its key, and why."""

    async def work(lane: Lane) -> list[tuple[int, str, str]]:
        problems = []
        async with blank_stage(lane) as stage:
            for index, config in enumerate(check.config() for check in checks):
                for key, source in ((config["mode"], config["test"]), ("when", config["when"] or "true")):
                    try:
                        await stage.call("openTrial", [config | {"test": source, "when": None}], {})
                    except ScriptFailed as error:
                        problems.append((index, key, error.problem))
        return problems

    return lanes.run([work])[0]


def try_invariants(invariants: Sequence[Invariant], transcripts: Sequence[Path], lanes: Lanes) -> list[Trial]:
    """Each is tried on every transcript, whatever its `players`."""
    trials = [Trial(invariant) for invariant in invariants]
    for index, key, problem in compile_problems(invariants, lanes):
        trials[index].error = f"{key} {problem}"
    for trial in trials:
        if trial.invariant.page:
            trial.error = trial.error or "it reads the page, which a transcript does not hold"
    sound = [trial for trial in trials if not trial.error]
    try:
        lanes.run([partial(_try, sound, transcripts)] if sound else [])
    except EpisodeFailed as error:
        if len(trials) > 1:  # One has run away, and ended the sandbox for all.
            return [try_invariants([invariant], transcripts, lanes)[0] for invariant in invariants]
        return [Trial(invariants[0], error=str(error))]
    return trials


async def _try(trials: Sequence[Trial], paths: Sequence[Path], lane: Lane) -> None:
    checks = [trial.invariant.config() for trial in trials]
    async with blank_stage(lane) as stage:
        for path in paths:
            transcript = read_transcript(path)
            await stage.call("openTrial", checks, transcript.params)
            steps = [(index, step) for index, step in enumerate(transcript.steps) if step.state is not None]
            tallies = []
            for start in range(0, len(steps), _STEPS_A_CALL):
                part = [step.model_dump(by_alias=True) for _, step in steps[start : start + _STEPS_A_CALL]]
                tallies = await stage.call("hearSteps", part, start)
            for trial, tally in zip(trials, map(Tally.model_validate, tallies), strict=False):
                trial.states += tally.judged
                trial.triggered += tally.triggered
                trial.error = trial.error or (tally.error and f"it threw {tally.error}")
                if tally.at:
                    index, step = steps[tally.at.step - 1]
                    trial.breaches.append(Breach(Path(path), index, step.game_ms, step.state))
