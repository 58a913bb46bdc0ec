"""Finds the iframe that holds a game, and its place on the page."""

from dataclasses import dataclass

from playwright.async_api import Error, Frame

from ibgamer.errors import BadInput

_PLACE = """(frame) => {
  frame.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
  const scale = box.width / frame.offsetWidth || 1;
  return [
    box.left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    box.top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  ];
}"""


@dataclass(frozen=True)
class FrameBox:
    """Takes a point of a frame's viewport to the page's."""

    left: float = 0
    top: float = 0
    scale: float = 1


async def child_frame(parent: Frame, selector: str) -> Frame | None:
    """The frame of the first match, once it has a document of its own."""
    try:
        element = await parent.query_selector(f"css={selector}")
    except Error as error:
        if "selector" in error.message.partition(":")[2].lower():
            raise BadInput(f'frame: "{selector}" is not a CSS selector.') from None
        raise
    frame = await element.content_frame() if element else None
    if element and frame is None:
        raise BadInput(f'frame: "{selector}" matches an element that is not an iframe.')
    if frame is None or frame.url in ("", "about:blank"):
        # A frame that a script has written into keeps that address.
        return frame if frame and await frame.evaluate("document.body?.childElementCount > 0") else None
    return frame


async def frame_box(frame: Frame) -> FrameBox:
    """Scrolls the frame into view, since real input reaches only what is on screen."""
    if frame.parent_frame is None:
        return FrameBox()
    element = await frame.frame_element()
    left, top, scale = await element.evaluate(_PLACE)
    await element.dispose()
    outer = await frame_box(frame.parent_frame)
    return FrameBox(outer.left + left * outer.scale, outer.top + top * outer.scale, outer.scale * scale)
