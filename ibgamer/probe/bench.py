"""Opens the page again and again on one seed, to look at it or to try an input on it."""

import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar, get_args

from playwright.async_api import Error

from ibgamer.browser.bundle import bundle
from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.browser.spec import Skipping
from ibgamer.browser.stage import DrawingNeeded, Stage
from ibgamer.browser.tab import Unreachable
from ibgamer.errors import CannotRun, EpisodeFailed
from ibgamer.games.definition import Definition
from ibgamer.games.game import Game
from ibgamer.play.setup import Setup
from ibgamer.probe.gestures import ROUND_MS, Gesture
from ibgamer.probe.survey import Button, Output, Played, Survey, ask, checked

T = TypeVar("T")

SEED = 101
_ADAPTERS = ("canvas2d", "pixi", "cocos", "three", "dom")
_LEVELS: tuple[Skipping, ...] = get_args(Skipping)
_SAMPLE_MS = 160
_EARLY_SAMPLES = 3
_LATE_SAMPLES = 2
_LIVELY_SAMPLES = 6


@dataclass(frozen=True)
class Trial:
    definition: Definition
    gesture: Gesture
    rounds: int = 1
    take: int = 0
    """Tells a deliberate repeat from a trial that has been played."""

    @property
    def key(self) -> tuple[object, ...]:
        return json.dumps(self.definition.to_json()), self.gesture, self.rounds, self.take


@dataclass(frozen=True)
class Outcome:
    samples: list[dict[str, Output]] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    """Those shown at the end."""
    navigated: bool = False
    error: str | None = None

    def trace(self, channels: Iterable[str]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(sample[name].digest for name in channels) for sample in self.samples)

    @property
    def moving(self) -> bool:
        """Whether scripts still show something new at the end. Looping CSS animations do not count."""
        return bool(self.samples) and all(map(_shows_news, self.samples[-_LATE_SAMPLES:]))

    @property
    def lively(self) -> bool:
        """Whether it moved for about a second, which a jump does not. Left alone, a game may end then."""
        return bool(self.samples) and all(map(_shows_news, self.samples[:_LIVELY_SAMPLES]))

    @property
    def frozen(self) -> bool:
        """Whether everything stopped as soon as the input was over."""
        return not any(map(_shows_news, self.samples[_EARLY_SAMPLES:]))


def _shows_news(sample: dict[str, Output]) -> bool:
    return any(output.fresh for name, output in sample.items() if name != "elements")


class Bench:
    def __init__(self, lanes: Lanes, headed: bool) -> None:
        self.lanes = lanes
        self.plays = 0
        self.channels: list[str] = []
        """Those that are the same in two idle plays, and so can show an answer."""
        self._headed = headed
        self._skipping: Skipping = "visible" if headed else "all"
        self._outcomes: dict[tuple[object, ...], Outcome] = {}

    async def visit(
        self,
        lane: Lane,
        definition: Definition,
        work: Callable[[Stage], Awaitable[T]],
        skipping: Skipping = "all",
    ) -> T:
        """Starts the game and does `work` on it, again with more drawing if the game needs that."""
        setup = Setup.of(Game(Path.cwd()), definition)
        adapters = (*_ADAPTERS, definition.perception.adapter)
        while True:
            level = max(skipping, self._skipping, key=_LEVELS.index)
            page = setup.page(SEED, level, self._headed)
            page = replace(page, adapters=adapters, script=f"({bundle('probe/main.js')})();")
            self.plays += 1
            try:
                async with setup.started(lane, page) as stage:
                    return await work(stage)
            except DrawingNeeded:
                self._skipping = _LEVELS[_LEVELS.index(level) + 1]
            except Unreachable as error:
                raise CannotRun(str(error)) from None
            except Error as error:
                raise EpisodeFailed(f"The browser failed: {error.message.splitlines()[0]}") from None

    def once(
        self, definition: Definition, work: Callable[[Stage], Awaitable[T]], skipping: Skipping = "all"
    ) -> T:
        return self.lanes.run([partial(self.visit, definition=definition, work=work, skipping=skipping)])[0]

    def survey(self, definition: Definition) -> Survey:
        return self.once(definition, partial(take_survey, definition=definition))

    def play(self, trials: Sequence[Trial]) -> list[Outcome]:
        """In parallel, and each only once."""
        new = {trial.key: trial for trial in trials if trial.key not in self._outcomes}
        outcomes = self.lanes.run([partial(self._play, trial) for trial in new.values()])
        self._outcomes.update(zip(new, outcomes, strict=True))
        return [self._outcomes[trial.key] for trial in trials]

    def first_answers(self, trials: Sequence[Trial]) -> list[int | None]:
        """For each trial, the first round in which it differs from its baseline."""
        baselines = [replace(trial, gesture=trial.gesture.baseline) for trial in trials]
        outcomes = self.play([*baselines, *trials])
        return [self._first_round(*pair) for pair in zip(outcomes, outcomes[len(trials) :], strict=False)]

    def answers(self, definition: Definition, gestures: Sequence[Gesture]) -> dict[Gesture, Outcome]:
        """The gestures that changed what the page shows."""
        trials = [Trial(definition, gesture) for gesture in gestures]
        rounds = self.first_answers(trials)
        return {
            trial.gesture: outcome
            for trial, outcome, first in zip(trials, self.play(trials), rounds, strict=True)
            if first is not None
        }

    def _first_round(self, baseline: Outcome, outcome: Outcome) -> int | None:
        pairs = zip(baseline.trace(self.channels), outcome.trace(self.channels), strict=False)
        return next((i * _SAMPLE_MS // ROUND_MS for i, (a, b) in enumerate(pairs) if a != b), None)

    async def _play(self, trial: Trial, lane: Lane) -> Outcome:
        try:
            return await self.visit(lane, trial.definition, partial(_perform, trial))
        except EpisodeFailed as error:
            return Outcome(error=str(error))


async def take_survey(stage: Stage, definition: Definition) -> Survey:
    return await ask(stage, Survey, f"survey({json.dumps(definition.click_target)})")


async def take_sample(stage: Stage) -> dict[str, Output]:
    return await ask(stage, dict[str, Output], "take()")


async def _perform(trial: Trial, stage: Stage) -> Outcome:
    script = dict(trial.gesture.script())
    end = trial.rounds * ROUND_MS
    inputs = {start + time: input for start in range(0, end, ROUND_MS) for time, input in script.items()}
    beats = [
        {"at": stage.time + time, "sample": time % _SAMPLE_MS == 0, "input": inputs.get(time)}
        for time in sorted({*inputs, *range(0, end + 1, _SAMPLE_MS)})
    ]
    documents = stage.documents
    samples: list[dict[str, Output]] = []
    while beats:
        played = checked(Played, await stage.call("playBeats", beats, trial.definition.input == "trusted"))
        samples += played.samples
        beats = beats[played.count :]
        if played.strokes:
            await stage.strike(played.strokes)
        await stage.follow_navigation()
    buttons = await ask(stage, list[Button], f"buttons({json.dumps(trial.definition.click_target)})")
    return Outcome(samples[1:], buttons, stage.documents != documents)
