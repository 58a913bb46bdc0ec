"""Shows where a game's `start` steps lead."""

import io

from ibgamer.browser.lanes import Lanes
from ibgamer.browser.stage import Stage
from ibgamer.games.definition import Definition
from ibgamer.probe.bench import Bench, take_survey
from ibgamer.probe.survey import Box
from ibgamer.probe.touring import cut

_DRAWN_MS = 64


def preview(definition: Definition, lanes: Lanes) -> bytes:
    """A PNG of the click target alone, so that a place in the picture is the place of a click."""

    async def shoot(stage: Stage) -> bytes:
        await stage.evaluate("probe", "window.__ibgamerRuntime.stage.drawing.resting = false")
        await stage.advance(_DRAWN_MS)
        target = (await take_survey(stage, definition)).target
        x, y = await stage.tab.guard(stage.frame, _origin(stage))
        box = Box(x=target.x + x, y=target.y + y, width=target.width, height=target.height)
        cut(await stage.tab.screenshot(), box, pad=True).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    return Bench(lanes, headed=False).once(definition, shoot, "visible")


async def _origin(stage: Stage) -> tuple[float, float]:
    if not stage.frame.parent_frame:
        return 0, 0
    element = await stage.frame.frame_element()
    box = await element.bounding_box()
    left, top = await element.evaluate("frame => [frame.clientLeft, frame.clientTop]")
    return (box["x"] + left, box["y"] + top) if box else (0, 0)
