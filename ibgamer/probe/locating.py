"""Finds the document that holds the game: the page itself, or an iframe that may come late or on a click."""

import contextlib
import math

from ibgamer.errors import EpisodeFailed
from ibgamer.games.definition import Definition, Viewport
from ibgamer.games.inputs import Point, Step
from ibgamer.probe.bench import Bench
from ibgamer.probe.survey import Frame, Survey

_MAX_DEPTH = 3
_MAX_FRAMES_TRIED = 3
_MIN_FRAME_AREA = 200 * 150
_LATE_MS = 8000
_MAX_VIEWPORT = 1600


def locate(bench: Bench, definition: Definition) -> tuple[Definition, Survey]:
    survey = bench.survey(definition)
    found = _descend(bench, definition, survey)
    if not found and not survey.canvases:
        found = _reveal(bench, definition, survey)
    return _fit(bench, *(found or (definition, survey)))


def _frames(survey: Survey) -> list[Frame]:
    least = max([_MIN_FRAME_AREA, *(canvas.box.area for canvas in survey.canvases)])
    return [frame for frame in survey.frames if frame.box.area >= least][:_MAX_FRAMES_TRIED]


def _descend(
    bench: Bench, outer: Definition, survey: Survey, depth: int = 1
) -> tuple[Definition, Survey] | None:
    """The largest frame with a canvas in it, else one that shows more than the page around it."""
    of_elements = None
    for frame in _frames(survey) if depth <= _MAX_DEPTH else []:
        definition = outer.changed(frame=" >> ".join(filter(None, (outer.frame, frame.selector))))
        with contextlib.suppress(EpisodeFailed):
            inner = bench.survey(definition)
            found = _descend(bench, definition, inner, depth + 1) or (definition, inner)
            if found[1].canvases:
                return found
            fills = frame.box.area > survey.target.area / 4
            if not survey.canvases and found[1].elements and (fills or found[1].elements > survey.elements):
                of_elements = of_elements or found
    return of_elements


def _reveal(bench: Bench, definition: Definition, survey: Survey) -> tuple[Definition, Survey] | None:
    """A frame that a button or a longer wait brings."""
    boot = Step(advance_ms=definition.boot_ms)
    points = [Point(x=point[0], y=point[1]) for button in survey.buttons if (point := button.point)]
    for steps in [*([boot, Step(click=point)] for point in points), [Step(advance_ms=_LATE_MS)]]:
        opened = definition.changed(open=steps)
        with contextlib.suppress(EpisodeFailed):
            if found := _descend(bench, opened, bench.survey(opened)):
                return found
    return None


def _fit(bench: Bench, definition: Definition, survey: Survey) -> tuple[Definition, Survey]:
    """Makes room for a canvas that does not fit, and names what is clicked."""
    if not survey.canvases or definition.open:
        # Unnamed, the target is the largest canvas, if there is one when the click is made.
        return definition, survey
    canvas, viewport = survey.canvases[0], definition.viewport
    beside = any(button.point is None for button in survey.buttons)
    fitted = definition.changed(click_target="html" if beside else canvas.selector)
    if viewport and not definition.frame:
        right, bottom = canvas.box.x + canvas.box.width, canvas.box.y + canvas.box.height
        width, height = (
            max(side, min(math.floor(reach), _MAX_VIEWPORT))
            for side, reach in ((viewport.width, right), (viewport.height, bottom))
        )
        # A canvas as large as the window would only grow with it.
        if canvas.box.height != viewport.height and canvas.box.width != viewport.width:
            fitted = fitted.changed(viewport=Viewport(width=width, height=height))
    return fitted, bench.survey(fitted) if beside or fitted.viewport != viewport else survey
