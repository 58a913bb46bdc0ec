"""Runs a profile's scripts, its tests and the game's golden cases, in the real sandbox and with no game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile, RegressionTest
from ibgamer.games.window import Window, load_window
from ibgamer.golden.gate import Gate
from ibgamer.play.engines import RULES
from ibgamer.play.labelling import blank_stage
from ibgamer.play.player import policy_config

# With "all", the frames in which an extractor is still filling its memory are not checked.
_WARM_UP_FRAMES = 3
_SHOWN_STATE = 1500


@dataclass
class Rehearser:
    game: Game
    lanes: Lanes
    unsaved: Mapping[str, Window] = field(default_factory=dict)
    """Windows that tests may name besides the game's own."""
    opening: Window | None = None
    """The first frames of a game, on which the scripts must not throw."""
    every_case: bool = False
    """Otherwise a golden case counts only if the active version passes it: tuning need not mend one."""

    @cached_property
    def gate(self) -> Gate:
        return Gate.of(self.game)

    def failed_cases(self, profile: Profile) -> dict[int, str]:
        async def run(gate: Gate, lane: Lane) -> dict[int, str]:
            async with blank_stage(lane) as stage:
                try:
                    return await gate.failures(stage, profile)
                except EpisodeFailed as error:
                    return dict.fromkeys(range(len(gate.cases)), str(error))

        return self.lanes.run([partial(run, self.gate)])[0] if self.gate.cases else {}

    @cached_property
    def _required(self) -> Gate:
        version = None if self.every_case else self.game.active_version()
        failed = self.failed_cases(self.game.profile(version)) if version else {}
        return Gate(self.game, [case for index, case in enumerate(self.gate.cases) if index not in failed])

    def problems(self, profile: Profile) -> list[str]:
        """A line for each thing that fails."""
        problems: list[str] = []
        runs: list[tuple[Window, list[RegressionTest]]] = []
        for id in dict.fromkeys(test.window for test in profile.tests):
            try:
                window = self.unsaved.get(id) or load_window(self.game, id)
                runs.append((window, [test for test in profile.tests if test.window == id]))
            except BadInput as error:
                problems.append(f"A test fails: {error}")
        job = partial(self._rehearse, profile, runs, self._required)
        return problems + self.lanes.run([job])[0]

    async def _rehearse(
        self, profile: Profile, runs: list[tuple[Window, list[RegressionTest]]], gate: Gate, lane: Lane
    ) -> list[str]:
        policy = policy_config(profile, RULES, seed=1) | {"engineSeed": 1, "showState": True}
        async with blank_stage(lane) as stage:

            async def replay(window: Window, tests: Sequence[RegressionTest]) -> dict[int, Any]:
                frames = _frames(window, tests)
                return dict(
                    zip(frames, await stage.call("rehearse", policy, list(frames.values())), strict=True)
                )

            try:
                problems = _opening_problems(profile, await replay(self.opening or Window(raw_frames=[]), []))
                for window, tests in runs:
                    outcomes = await replay(window, tests)
                    problems += filter(None, (_test_problem(test, tests, outcomes) for test in tests))
                problems += (await gate.failures(stage, profile)).values()
            except EpisodeFailed as error:
                return [str(error)]
        return problems


def _checks(test: RegressionTest, index: int) -> bool:
    return index >= _WARM_UP_FRAMES if test.ticks == "all" else index in test.ticks


def _frames(window: Window, tests: Sequence[RegressionTest]) -> dict[int, Any]:
    return {
        index: {
            "raw": raw,
            "info": window.info(index),
            "expects": [
                {"source": t.expect, "needsChoice": t.needs_choice} for t in tests if _checks(t, index)
            ],
        }
        for index, raw in enumerate(window.raw_frames)
        if not window.info(index).get("unread")
    }


def _errors(outcome: Any, *scripts: str) -> str | None:
    return next(
        (f"{script} threw {text}" for script, text in outcome.get("errors", []) if script in scripts), None
    )


def _opening_problems(profile: Profile, outcomes: dict[int, Any]) -> list[str]:
    # In play, `askWhen` may keep the teacher from ever seeing these states.
    scripts = ("extractor",) if profile.ask_when else ("extractor", "teacher", "aim")
    for index, outcome in outcomes.items():
        if error := _errors(outcome, *scripts):
            stripped = ", ".join(dict.fromkeys(outcome.get("stripped", [])))
            guard = f" The guard had stripped advice from it: {stripped}." if stripped else ""
            state = outcome["state"][:_SHOWN_STATE]
            return [f"On frame {index} of a new game, the {error}. The state was {state}.{guard}"]
    return []


def _test_problem(test: RegressionTest, tests: list[RegressionTest], outcomes: dict[int, Any]) -> str | None:
    for index, outcome in outcomes.items():
        problem = _errors(outcome, "extractor")
        if not problem and _checks(test, index):
            verdict = outcome["verdicts"][[other for other in tests if _checks(other, index)].index(test)]
            if not verdict.get("holds"):
                problem = _errors(verdict, "expect") or f"it is false, with choice {verdict.get('choice')}"
        if problem:
            state = outcome["state"][:_SHOWN_STATE]
            where = f"frame #{index} of {test.window}"
            return f"The test `{test.expect}` fails at {where}: {problem}. The state was {state}"
    return None
