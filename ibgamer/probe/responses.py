"""Which inputs a started game answers: each is played, and compared with a play without it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ibgamer.games.definition import Definition
from ibgamer.probe.bench import Bench, Outcome, Trial
from ibgamer.probe.gestures import IDLE, Gesture, Kind, Spot, keys
from ibgamer.probe.survey import Survey

ARROWS = ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown")
LETTERS = ("a", "d", "w", "s")
# Not Escape, p, r or m: they pause, restart and mute.
RARE = ("z", "x", "c", "e", "f", "q", "j", "k", "Shift", "Control")
CONFIRMS = ("Space", "Enter")
_ORDER = ("Space", *ARROWS, "Enter", *LETTERS, *RARE)
_LATE_MS = 800


@dataclass(frozen=True)
class Arena:
    """Where the game lies in the click target."""

    left: float = 0
    top: float = 0
    width: float = 1
    height: float = 1

    @classmethod
    def of(cls, survey: Survey) -> "Arena":
        box, target = survey.canvases[0].box if survey.canvases else survey.target, survey.target
        if not target.area:
            return cls()
        left, top = (box.x - target.x) / target.width, (box.y - target.y) / target.height
        return cls(left, top, box.width / target.width, box.height / target.height)

    def at(self, x: float, y: float) -> Spot:
        x, y = self.left + x * self.width, self.top + y * self.height
        return round(min(max(x, 0), 1), 4), round(min(max(y, 0), 1), 4)

    def grid(self, columns: int, rows: int) -> tuple[Spot, ...]:
        return tuple(
            self.at((x + 0.5) / columns, (y + 0.5) / rows) for y in range(rows) for x in range(columns)
        )

    def gesture(self, kind: Kind) -> Gesture:
        return Gesture(kind, spots=(self.at(0.5, 0.5),))


@dataclass(frozen=True)
class KeyAnswer:
    key: str
    after: str | None = None
    """It answered only while this key was held."""
    same_as: str | None = None
    """An earlier key that had the very same effect."""
    pauses: bool = False


@dataclass(frozen=True)
class Responses:
    keys: list[KeyAnswer] = field(default_factory=list)
    press: Kind | None = None
    """How the pointer's button is felt: as a `click`, only when held (`pointer`), or only in a `drag`."""
    aimed: bool = False
    """It matters where the press is."""
    follows: bool = False
    """The game answers a pointer that only moves."""
    arena: Arena = Arena()

    def __bool__(self) -> bool:
        return bool(self.keys or self.press or self.follows)


def find_responses(bench: Bench, definition: Definition, arena: Arena) -> Responses:
    click, move = arena.gesture("click"), arena.gesture("move")
    answered = common_answers(bench, definition, [click, move])
    found = _keys(bench, definition, answered)
    aside = (arena.at(0.3, 0.4),)
    follows = move in answered and _differ(bench, definition, move, replace(move, spots=aside))

    spread = arena.grid(4, 3)
    presses = [click, replace(click, delay_ms=_LATE_MS), Gesture("click", spots=spread)]
    presses.append(Gesture("pointer", spots=(*spread, *click.spots)))
    if not found:
        starts = (arena.at(0.5, 0.5), arena.at(0.46, 0.6))
        presses += [Gesture("drag", spots=(start, arena.at(0.62, 0.5))) for start in starts]
    # One trial of all kinds of press spares a game of keys the rest.
    suspects = presses if not found or click in answered or _felt(bench, definition, presses[3]) else []
    press = next((gesture for gesture in suspects if _felt(bench, definition, gesture)), None)
    if found and press and _pauses(bench, definition, press):
        press = None
    aimed = press is not None and (
        len(press.spots) > 1 or _differ(bench, definition, press, replace(press, spots=aside))
    )
    return Responses(found, press.kind if press else None, aimed, follows, arena)


def common_answers(bench: Bench, definition: Definition, others: Sequence[Gesture]) -> dict[Gesture, Outcome]:
    """Of the usual keys, the groups of other keys, and `others`. One play can rule out many keys."""
    arrows, rest = keys(*ARROWS), keys(*CONFIRMS, *LETTERS, *RARE)
    groups = bench.answers(definition, [arrows, rest, *others])
    tries = [*map(keys, CONFIRMS)] if rest in groups else []
    tries += [*others, *map(keys, ARROWS if arrows in groups else ())]
    return bench.answers(definition, tries + ([keys(*LETTERS), keys(*RARE)] if rest in groups else []))


def single_keys(bench: Bench, definition: Definition, groups: Sequence[Gesture]) -> dict[Gesture, Outcome]:
    """Halves the groups that answered, down to the keys that did."""
    found: dict[Gesture, Outcome] = {}
    while groups:
        parts = [replace(group, keys=part) for group in groups for part in _parts(group.keys)]
        answered = bench.answers(definition, parts)
        found |= {gesture: outcome for gesture, outcome in answered.items() if len(gesture.keys) == 1}
        groups = [gesture for gesture in answered if len(gesture.keys) > 1]
    return found


def _parts(names: tuple[str, ...]) -> list[tuple[str, ...]]:
    half = len(names) // 2
    return [(name,) for name in names] if len(names) <= len(LETTERS) else [names[:half], names[half:]]


def _felt(bench: Bench, definition: Definition, gesture: Gesture) -> bool:
    """A press that leaves the page is a link's doing."""
    return any(not outcome.navigated for outcome in bench.answers(definition, [gesture]).values())


def _pauses(bench: Bench, definition: Definition, gesture: Gesture) -> bool:
    idle, outcome = bench.play([Trial(definition, IDLE), Trial(definition, gesture)])
    return idle.moving and outcome.frozen


def _differ(bench: Bench, definition: Definition, *gestures: Gesture) -> bool:
    one, other = bench.play([Trial(definition, gesture) for gesture in gestures])
    return one.trace(bench.channels) != other.trace(bench.channels)


def _keys(bench: Bench, definition: Definition, answered: dict[Gesture, Outcome]) -> list[KeyAnswer]:
    singles = {gesture: outcome for gesture, outcome in answered.items() if len(gesture.keys) == 1}
    traces = {outcome.trace(bench.channels) for outcome in singles.values()}
    if len(singles) < len(ARROWS + CONFIRMS) or len(traces) > 1:  # Else any key at all will do.
        singles |= single_keys(bench, definition, [gesture for gesture in answered if len(gesture.keys) > 1])
    if definition.start:
        # The start may have been a jump, and the next is possible only after landing.
        heard = {gesture.keys[0] for gesture in singles}
        late = [Gesture(keys=(key,), delay_ms=_LATE_MS) for key in ("Space", "ArrowUp") if key not in heard]
        singles |= bench.answers(definition, late)
    first_with: dict[object, str] = {}
    found = []
    for gesture, outcome in sorted(singles.items(), key=lambda item: _ORDER.index(item[0].keys[0])):
        if not outcome.navigated:
            [key] = gesture.keys
            same = first_with.setdefault(outcome.trace(bench.channels), key)
            pauses = _pauses(bench, definition, gesture)
            found.append(KeyAnswer(key, same_as=None if same == key else same, pauses=pauses))
    return found + _when_under_way(bench, definition, {answer.key for answer in found if not answer.pauses})


def _when_under_way(bench: Bench, definition: Definition, answering: set[str]) -> list[KeyAnswer]:
    """A car steers only once it rolls, and a snake turns back only by way of a turn."""
    for left, right, up, down in (ARROWS, LETTERS):
        across = {left: (up, down), right: (up, down), up: (left, right), down: (left, right)}
        tries = [
            keys(key, after=lead)
            for key, leads in across.items()
            if key not in answering and (lead := next((lead for lead in leads if lead in answering), None))
        ]
        if answering & {left, right, up, down}:
            return [KeyAnswer(gesture.keys[0], gesture.after) for gesture in bench.answers(definition, tries)]
    return []
