"""The actions that a game is played with until it has a profile."""

from ibgamer.games.inputs import Action, Drag, Point
from ibgamer.probe.gestures import Spot
from ibgamer.probe.responses import KeyAnswer, Responses

_VERBS = {"click": "Click", "pointer": "Hold the pointer down", "move": "Move the pointer"}
_DRAGS = {"left": (-0.12, 0), "right": (0.12, 0), "up": (0, -0.12), "down": (0, 0.12)}


def controls_for(responses: Responses) -> list[Action]:
    """Nothing, if no input answered."""
    own = [answer for answer in responses.keys if not answer.same_as]
    playing = [answer for answer in own if not answer.pauses]
    actions = [*_key_actions(playing), *_pointer_actions(responses, bool(playing))] or _key_actions(own)
    return [Action(id="wait", description="Press nothing"), *actions] if actions else []


def _name(key: str) -> str:
    return key.removeprefix("Arrow").lower()


def _key_actions(answers: list[KeyAnswer]) -> list[Action]:
    actions = []
    for answer in answers:
        actions.append(Action(id=_name(answer.key), description=f"Hold {answer.key}", keys=[answer.key]))
        if answer.after:
            both = [answer.after, answer.key]
            actions.append(
                Action(id="-".join(map(_name, both)), description=f"Hold {' and '.join(both)}", keys=both)
            )
    return actions


def _pointer_actions(responses: Responses, beside_keys: bool) -> list[Action]:
    arena, press = responses.arena, responses.press
    if press == "drag":
        starts = [((x + 0.5) / 4, (y + 0.5) / 3) for y in range(3) for x in range(4)]
        return [
            Action(
                id=f"drag-{way}-{_label(x, y)}",
                description=f"Drag {way} from {_place(x, y)}",
                drag=Drag(start=_point(arena.at(x, y)), to=_point(arena.at(x + dx, y + dy))),
            )
            for x, y in starts
            for way, (dx, dy) in _DRAGS.items()
        ]
    # Beside keys, a few places are enough, and leave the keys their share of random play.
    columns, rows = (3, 2) if beside_keys else (6, 5)
    spots = arena.grid(columns, rows) if responses.aimed or not press else (arena.at(0.5, 0.5),)
    kind = press or ("move" if responses.follows else None)
    if not kind:
        return []
    return [
        Action.model_validate(
            {
                "id": f"{kind}-{_label(*spot)}" if len(spots) > 1 else kind,
                "description": f"{_VERBS[kind]} at {_place(*spot)}",
                kind: _point(spot),
            }
        )
        for spot in dict.fromkeys((round(x, 2), round(y, 2)) for x, y in spots)
    ]


def _point(spot: Spot) -> Point:
    return Point(x=spot[0], y=spot[1])


def _label(x: float, y: float) -> str:
    return f"{x * 100:.0f}-{y * 100:.0f}"


def _place(x: float, y: float) -> str:
    return f"{x:.0%} across, {y:.0%} down"
