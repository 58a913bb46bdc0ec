"""The players of a playtest. All but the real one and its two flawed copies look at nothing."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ibgamer.browser.bundle import bundle
from ibgamer.games.inputs import Action, Point
from ibgamer.games.profile import Profile
from ibgamer.play.engines import IDLE, Engine
from ibgamer.play.player import Pacing, Player
from ibgamer.playtest.report import Role

HUMAN_DELAY_MS = 200

_REST = Action.model_construct(id="(nothing)", description="Press nothing.")
_SLIP_RATES = (0.01, 0.04, 0.15)
_HOLDS = (1, 1, 2, 4, 12)
_WEIGHTS = (0.03, 0.3, 1, 1, 4)
_CHORDS = 12
_COMMON_KEYS = (
    *("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space", "Enter", "Escape"),
    *(f"Key{letter}" for letter in "WASDZXCEQRP"),
    *("Digit1", "Digit2", "Digit3"),
)
_GRID = (12, 9)
_SWEEP_HOLD_MS = 96


@dataclass(frozen=True)
class Tester:
    name: str
    role: Role
    player: Player


@dataclass(frozen=True)
class Cast:
    """Makes each tester from one profile."""

    idle_player: Player
    real_player: Player | None
    blind: bool
    """The game has no profile, so its controls may be incomplete and its raw frame is its state."""

    @property
    def profile(self) -> Profile:
        return self.idle_player.profile

    @property
    def actions(self) -> list[Action]:
        return [action for action in self.profile.actions if action.has_input]

    def earnest(self, seed: int) -> list[Tester]:
        """Those who try to play well, the real player first."""
        if not (real := self.real_player):
            return []
        return [
            Tester(real.engine.name, "real", real),
            Tester("slips", "slips", replace(real, wander=_SLIP_RATES[seed % len(_SLIP_RATES)])),
            Tester("delay", "delay", replace(real, pacing=Pacing.lagged(HUMAN_DELAY_MS))),
        ]

    def lazy(self) -> list[Tester]:
        """Idle, and each action alone: held, and pressed again and again."""
        testers = [self.idle()]
        for action in self.actions:
            testers.append(self._scripted(f"only:{action.id}", "one-action", [action.id], repeats=True))
            if action.keys or action.pointer:
                testers.append(
                    self._scripted(f"tap:{action.id}", "one-action", [action.id, _REST.id], repeats=True)
                )
        return testers

    def idle(self) -> Tester:
        profile = self.profile.model_copy(update={"decide_on": "tick"})
        return Tester("idle", "idle", replace(self.idle_player, profile=profile, engine=IDLE))

    def explorer(self, dice: random.Random) -> Tester:
        """Each has tastes of its own: an even mix would never press one thing for long, or leave one out."""
        keys = list(dict.fromkeys(key for action in self.actions for key in action.keys or ()))
        strays = self._strays(dice) if self.blind else []
        chords = [
            _chord(dice.sample(keys, dice.randint(2, min(4, len(keys)))))
            for _ in range(_CHORDS * (len(keys) > 1))
        ]
        weights = {action.id: dice.choice(_WEIGHTS) for action in [*self.actions, _REST]}
        total = sum(weights.values())
        for extras, share in ((chords, dice.choice((0.1, 0.5, 1))), (strays, dice.choice((0, 0.1, 1)))):
            weights |= {action.id: total * (share if self.actions else 5) / len(extras) for action in extras}
        return self._scripted("explorer", "explorer", [], weights, [*chords, *strays], dice)

    def explorer_of(self, seed: int) -> Tester:
        return self.explorer(random.Random(seed))

    def sweeper(self, dice: random.Random) -> tuple[Tester, int]:
        """Tries everything in turn and then at random; and how many ms the first part takes."""
        columns, rows = _GRID
        spots = [((x + 0.5) / columns, (y + 0.5) / rows) for y in range(rows) for x in range(columns)]
        keys = [_chord([key]) for key in _COMMON_KEYS] if self.blind else []
        clicks = [_click(*spot) for spot in spots] if self.blind else []
        tick = self.idle_player.tick_ms
        hold = -(-_SWEEP_HOLD_MS // tick)
        tour = [_REST.id]
        for action in [*self.actions, *keys]:
            tour += [action.id] * hold + [_REST.id]
        tour += [action.id for action in clicks]
        weights = {action.id: 1.0 for action in [*self.actions, _REST]}
        tester = self._scripted("sweep", "explorer", tour, weights, [*keys, *clicks], dice, hold=2 * hold)
        return tester, len(tour) * tick

    def _strays(self, dice: random.Random) -> list[Action]:
        """A probe sees only what answers at the start."""
        clicks = [_click(dice.random(), dice.random()) for _ in range(len(_COMMON_KEYS))]
        chords = [_chord(dice.sample(_COMMON_KEYS[:5], dice.randint(2, 3))) for _ in range(4)]
        return [*(_chord([key]) for key in _COMMON_KEYS), *chords, *clicks]

    def _scripted(
        self,
        name: str,
        role: Role,
        first: Sequence[str],
        weights: Mapping[str, float] | None = None,
        extras: Sequence[Action] = (),
        dice: random.Random | None = None,
        *,
        repeats: bool = False,
        hold: int | None = None,
    ) -> Tester:
        config = {"first": first, "repeats": repeats, "weights": list((weights or {}).items())}
        config |= {"hold": hold or dice.choice(_HOLDS), "seed": dice.getrandbits(31)} if dice else {}
        actions = {action.id: action for action in [*self.profile.actions, _REST, *extras]}
        changes = {
            "actions": list(actions.values()),
            "teacher": f"({bundle('playtest/mash.js')})({json.dumps(config)})",
            "ask_when": None,
            "decide_on": "tick",
        }
        profile = self.profile.model_copy(update=changes)
        return Tester(
            name, role, replace(self.idle_player, profile=profile, engine=Engine(name, built_in="teacher"))
        )


def without_input(tester: Tester, action_id: str) -> Tester:
    """The same player, for whom that action presses nothing."""
    profile = tester.player.profile
    actions = [
        _REST.model_copy(update={"id": action_id}) if action.id == action_id else action
        for action in profile.actions
    ]
    return replace(
        tester, player=replace(tester.player, profile=profile.model_copy(update={"actions": actions}))
    )


# These ids are none that a profile can have, or that the guard could find in a state.
def _chord(keys: Sequence[str]) -> Action:
    return Action.model_construct(id=f"({'+'.join(sorted(keys))})", description="Keys.", keys=sorted(keys))


def _click(x: float, y: float) -> Action:
    point = Point(x=round(x, 3), y=round(y, 3))
    return Action.model_construct(id=f"(click {point.x} {point.y})", description="A click.", click=point)
