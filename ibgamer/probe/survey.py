"""What perception/probe/ says of a document. All of it comes from the page."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, TypeAdapter, ValidationError

from ibgamer.browser.stage import Stage
from ibgamer.errors import EpisodeFailed

T = TypeVar("T")
PageText = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]


class _Finding(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Box(_Finding):
    x: float
    y: float
    width: float
    height: float

    @property
    def area(self) -> float:
        return self.width * self.height


class Canvas(_Finding):
    selector: PageText
    context: PageText | None
    width: int
    height: int
    box: Box
    painted: bool


class Frame(_Finding):
    selector: PageText
    url: PageText
    box: Box


class Engine(_Finding):
    name: PageText
    version: PageText | None
    canvas: PageText | None = None
    """The selector of the canvas that it draws on."""
    objects: int = 0
    maps: int = 0


class Button(_Finding):
    """At a fraction of the click target, which it may lie outside."""

    label: PageText
    x: float | None
    y: float | None

    @property
    def point(self) -> tuple[float, float] | None:
        if self.x is None or self.y is None or not (0 <= self.x <= 1 and 0 <= self.y <= 1):
            return None
        return round(self.x, 4), round(self.y, 4)


class Survey(_Finding):
    url: PageText
    title: PageText
    canvases: list[Canvas]
    """The largest first, as are the frames."""
    frames: list[Frame]
    engines: list[Engine]
    target: Box
    buttons: list[Button]
    elements: int
    buffered: bool
    hook: PageText | None
    """The start of what `render_game_to_text()` gives."""

    @property
    def main_canvases(self) -> list[Canvas]:
        """The largest, and the layers of its size."""
        return [canvas for canvas in self.canvases if canvas.box.area >= 0.9 * self.canvases[0].box.area]


class Output(_Finding):
    """What one channel, such as `paths` or `webgl`, showed in a stretch of time."""

    digest: int
    pictures: int
    fresh: int


class Candidate(_Finding):
    """A page expression that may be the score or, if it gives a boolean, the sign of game over."""

    expression: PageText
    source: str
    value: bool | float


class Played(_Finding):
    count: int
    samples: list[dict[str, Output]]
    strokes: list[dict[str, Any]]


async def ask(stage: Stage, kind: type[T], call: str) -> T:
    return checked(kind, *await stage.evaluate("probe", f"window.__ibgamerProbe.{call}"))


def checked(kind: type[T], value: object, error: str | None = None) -> T:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError:
        raise EpisodeFailed(f"The page cannot be examined: {error or 'its answers make no sense'}.") from None
