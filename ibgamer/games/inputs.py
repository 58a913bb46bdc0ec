"""What a player can do (actions), and the fixed input that starts or resumes a game (steps)."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Discriminator, Field, JsonValue, Tag, model_validator

from ibgamer.games.record import Flag, Record, Text, Whole, matching
from ibgamer.keys import check_chord, check_key

KeyName = Annotated[str, AfterValidator(check_key)]
Fraction = Annotated[float, Field(ge=0, le=1)]


class Point(Record):
    """A place in the click target's box, from its top left."""

    x: Fraction
    y: Fraction


class Offset(Record):
    """A movement of the mouse, in pixels."""

    dx: Annotated[int, Field(ge=-10000, le=10000), Whole] = 0
    dy: Annotated[int, Field(ge=-10000, le=10000), Whole] = 0


def _by_type(wanted: str) -> Discriminator:
    def tag(value: Any) -> str:
        return "<flag>" if isinstance(value, bool) else "<code>" if isinstance(value, str) else "<object>"

    return Discriminator(tag, custom_error_type="form", custom_error_message=f"Input should be {wanted}")


_Centre = Annotated[bool, Tag("<flag>")]
_Code = Annotated[Text, Tag("<code>")]
_Fixed = Annotated[Point, Tag("<object>")]
Place = Annotated[_Centre | _Fixed, _by_type('true or a point such as {"x": 0.5, "y": 0.2}')]
Aim = Annotated[_Centre | _Fixed | _Code, _by_type("true, a point or an expression")]
Movement = Annotated[
    Annotated[Offset, Tag("<object>")] | _Code, _by_type('{"dx": 10, "dy": 0} or an expression')
]


class Drag(Record):
    start: Aim = Field(alias="from")
    to: Aim


VerbName = Annotated[str, matching(r"^[A-Za-z_][A-Za-z0-9_-]{0,39}$", "1 to 40 letters, digits, _ and -")]
StatePath = Annotated[
    str,
    Field(max_length=200),
    matching(r"^[\w$]+(\.[\w$]+|\[[0-9]+\])*$", "a path into the state, such as state.offers[0].good"),
]


class Call(Record):
    """A verb with its arguments."""

    name: VerbName
    args: list[JsonValue] = []


class Verb(Call):
    """One of game.json's `verbs`. It is not sent while one of its paths gives null."""

    paths: list[StatePath] = Field([], alias="with", description="Values of the state that follow `args`.")

    def steps(self) -> list[list[str]]:
        """The keys along each path."""
        paths = [re.findall(r"[\w$]+", path) for path in self.paths]
        return [keys[keys[0] == "state" :] for keys in paths]


Chain = Annotated[
    Annotated[Verb, Tag("<one>")] | Annotated[list[Verb], Field(min_length=1, max_length=16), Tag("<chain>")],
    Discriminator(lambda value: "<chain>" if isinstance(value, list) else "<one>"),
]


class Action(Record):
    """One choice. A point may be an expression over `state` that gives `{x, y}`, or null for no target."""

    id: Annotated[str, matching(r"^[A-Za-z0-9_-]{1,40}$", "1 to 40 letters, digits, _ and -")]
    description: Text
    keys: list[KeyName] | None = Field(None, description="Held while it is in force.")
    click: Aim = Field(False, description="Clicked each time it is chosen.")
    pointer: Aim = Field(False, description="The pointer is held down here while it is in force.")
    move: Aim = Field(False, description="The pointer moves here, not pressed.")
    drag: Drag | None = None
    look: Movement | None = Field(None, description="Relative movement, as under pointer lock.")
    touch: Flag = Field(False, description="A finger instead of the mouse.")
    verb: Chain | None = Field(
        None, description="A command, or several in turn, sent each time it is chosen."
    )

    @model_validator(mode="after")
    def _drag_stands_alone(self) -> "Action":
        if self.drag and (self.click or self.pointer or self.move or self.look):
            raise ValueError("a drag cannot be combined with click, pointer, move or look")
        return self

    @property
    def verbs(self) -> list[Verb]:
        return [self.verb] if isinstance(self.verb, Verb) else self.verb or []

    @property
    def has_input(self) -> bool:
        return bool(self.keys or self.verb or self.targets())

    def targets(self) -> dict[str, str | dict[str, float]]:
        """Each of its pointer's parts as coordinates, or as the expression that gives them."""
        parts = {"click": self.click, "pointer": self.pointer, "move": self.move, "look": self.look}
        if self.drag:
            parts |= {"from": self.drag.start, "to": self.drag.to}
        return {
            name: part if isinstance(part, str) else coordinates(part) for name, part in parts.items() if part
        }


def coordinates(place: bool | Point | Offset) -> dict[str, float]:
    if isinstance(place, Offset):
        return {"dx": place.dx, "dy": place.dy}
    return {"x": place.x, "y": place.y} if isinstance(place, Point) else {"x": 0.5, "y": 0.5}


def _distinct(actions: list[Action]) -> list[Action]:
    ids = [action.id for action in actions]
    for id in ids:
        if ids.count(id) > 1:
            raise ValueError(f'two actions have the id "{id}"')
    return actions


Actions = Annotated[list[Action], Field(min_length=1, max_length=32), AfterValidator(_distinct)]
# Fixed points stand in for aiming when there is no extractor, so a game may need more of them.
Controls = Annotated[list[Action], Field(min_length=1, max_length=256), AfterValidator(_distinct)]


class Step(Record):
    """Its parts happen in the order in which they are listed here."""

    hold_from: Text | None = Field(None, description="A page expression that gives keys to hold.")
    hold: list[KeyName] | None = Field(None, description="Every key that is down from now on.")
    press: list[Annotated[str, AfterValidator(check_chord)]] = []
    click: Place = False
    wait_ms: Annotated[int, Field(ge=0, le=20000), Whole] = Field(0, description="Moves animations only.")
    advance_ms: Annotated[int, Field(ge=0, le=60000), Whole] = Field(0, description="Game time.")
