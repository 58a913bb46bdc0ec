"""Finds the steps that get past a title screen.

An input is a start if keys answer after it that did not before, if it sets a still page moving for good, or
if it is a play button that then goes away.
"""

from collections.abc import Sequence

from ibgamer.games.definition import Definition
from ibgamer.games.inputs import Step
from ibgamer.probe.bench import Bench, Outcome, Trial
from ibgamer.probe.gestures import IDLE, ROUND_MS, Gesture, keys
from ibgamer.probe.responses import ARROWS, CONFIRMS, LETTERS, Arena, common_answers, single_keys

_MAX_SCREENS = 3
_MAX_STARTERS = 3
_PATIENT_ROUNDS = 6


def find_start(bench: Bench, definition: Definition, arena: Arena) -> Definition:
    for _ in range(_MAX_SCREENS):
        screen = _Screen(bench, definition, arena)
        if started := screen.by_button_or_keys():
            return started
        if not (left := screen.by_leaving()):
            return screen.by_waiting() or definition
        definition = left
    return definition


def _then(definition: Definition, steps: Sequence[Step]) -> Definition:
    return definition.changed(start=[*definition.start, *steps])


class _Screen:
    """What the page shows after the start steps so far."""

    def __init__(self, bench: Bench, definition: Definition, arena: Arena) -> None:
        self._bench = bench
        self._definition = definition
        [self._idle] = bench.play([Trial(definition, IDLE)])
        self._buttons = {
            Gesture("click", spots=(point,)): button
            for button in self._idle.buttons
            if (point := button.point)
        }
        pressed = bench.answers(definition, list(self._buttons))
        self._answered = pressed | common_answers(bench, definition, [arena.gesture("click")])
        left, right = (self._trace(self._answered.get(keys(key))) for key in ARROWS[:2])
        self._steers = bool(left and right and left != right)
        if all(len(gesture.keys) > 1 for gesture in self._answered):
            self._answered = single_keys(bench, definition, list(self._answered))

    def by_button_or_keys(self) -> Definition | None:
        """A start after which new keys answer at once."""
        return self._first_gain([starter.steps() for starter in self._starters()], rounds=1)

    def by_leaving(self) -> Definition | None:
        """A step to another screen, whose keys are not known yet."""
        for starter in self._starters():
            outcome, button = self._answered[starter], self._buttons.get(starter)
            gone = button and (outcome.navigated or button.label not in [b.label for b in outcome.buttons])
            woke = outcome.lively and self._idle.frozen and not self._steers
            if gone or woke or (outcome.moving and not self._idle.moving):
                steps = _then(self._definition, starter.steps())
                return _then(steps, [Step(advance_ms=steps.boot_ms)]) if outcome.navigated else steps
        return None

    def by_waiting(self) -> Definition | None:
        """A countdown, an introduction, or two screens that take the same input."""
        if self._steers or (self._definition.start and any(gesture.keys for gesture in self._answered)):
            return None
        chains = [starter.steps() for starter in self._starters()[:1]]
        twice = [(*chain, Step(advance_ms=ROUND_MS), *chain) for chain in chains]
        idle = [] if any(gesture.keys for gesture in self._answered) else [()]
        return self._first_gain([*idle, *chains, *twice], _PATIENT_ROUNDS)

    def _trace(self, outcome: Outcome | None) -> object:
        return outcome and outcome.trace(self._bench.channels)

    def _starters(self) -> list[Gesture]:
        """The likeliest first, and one of each effect."""
        by_effect: dict[object, Gesture] = {}
        for gesture, outcome in self._answered.items():
            steering = self._steers and set(gesture.keys) - set(CONFIRMS)
            astray = outcome.navigated and gesture not in self._buttons and self._steers
            if len(gesture.keys) <= 1 and not steering and not astray:
                by_effect.setdefault(self._trace(outcome), gesture)
        return list(by_effect.values())[:_MAX_STARTERS]

    def _silent(self) -> Gesture:
        """The steering keys with no effect of their own here. Where any key starts the game, that is all."""
        traces = [self._trace(self._answered.get(keys(key))) for key in ARROWS]
        pairs = zip(ARROWS, traces, strict=True)
        silent = [key for key, trace in pairs if not trace or traces.count(trace) > 1]
        any_key = len(silent) == len(ARROWS) and all(traces)
        letters_answer = any(set(gesture.keys) & set(LETTERS) for gesture in self._answered)
        confirms = ["Space"] if keys("Space") not in self._answered else []
        return keys(*silent, *(() if letters_answer and not any_key else LETTERS), *confirms)

    def _first_gain(self, chains: Sequence[Sequence[Step]], rounds: int) -> Definition | None:
        silent = self._silent()
        for chain in chains if not self._steers else []:
            definition = _then(self._definition, chain)
            [first] = self._bench.first_answers([Trial(definition, silent, rounds)])
            if first is not None:
                return _then(definition, [Step(advance_ms=first * ROUND_MS)] if first else [])
        return None
