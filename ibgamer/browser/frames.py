"""Finds the iframe that holds a game, and its place on the page."""

import asyncio
import contextlib
import time

from playwright.async_api import ElementHandle, Error, Frame

from ibgamer.errors import BadInput, EpisodeFailed

Point = tuple[float, float]

_ARRIVAL_SECONDS = 30
_BLANK = ("", "about:blank")

_SOURCE = """(frame) => {
  frame.removeAttribute("loading");
  if (frame.hasAttribute("srcdoc")) return "about:srcdoc";
  return /^(about|javascript):/.test(frame.src) ? "" : frame.src;
}"""
# Our sandbox's worker and the browser's `navigate` event both need the frame to have an origin.
_LACKS_ORIGIN = "frame => frame.hasAttribute('sandbox') && !frame.sandbox.contains('allow-same-origin')"
_GIVE_ORIGIN = """(frame) => {
  frame.sandbox.add("allow-same-origin");
  const name = frame.hasAttribute("srcdoc") ? "srcdoc" : "src";
  frame.setAttribute(name, frame.getAttribute(name));
}"""
_PLACE = """(frame, point) => {
  const place = () => {
    const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
    const left = frame.clientLeft + parseFloat(style.paddingLeft);
    const top = frame.clientTop + parseFloat(style.paddingTop);
    return [
      box.left + (left + point[0]) * (box.width / frame.offsetWidth || 1),
      box.top + (top + point[1]) * (box.height / frame.offsetHeight || 1),
    ];
  };
  if (document.elementFromPoint(...place()) === frame) return place();
  frame.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  if (document.elementFromPoint(...place()) === frame) return place();
  const [x, y] = place();
  scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
  return place();
}"""

_FRACTION = """(frame, [x, y]) => {
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame);
  const along = (pixels, shown, full, size, border, before, after) =>
    ((pixels * full) / shown - border - parseFloat(before)) /
      (size - parseFloat(before) - parseFloat(after)) || 0;
  return [
    along(x * innerWidth - box.left, box.width, frame.offsetWidth, frame.clientWidth, frame.clientLeft,
      style.paddingLeft, style.paddingRight),
    along(y * innerHeight - box.top, box.height, frame.offsetHeight, frame.clientHeight, frame.clientTop,
      style.paddingTop, style.paddingBottom),
  ].map((fraction) => Math.min(1, Math.max(0, fraction)));
}"""


async def child_frame(parent: Frame, selector: str) -> Frame | None:
    """The frame of the first match, once it has a document of its own."""
    element = await _iframe(parent, selector)
    frame = await element.content_frame() if element else None
    if element is None or frame is None:
        return None
    if not (source := await element.evaluate(_SOURCE)):
        # A frame that a script writes into keeps the blank address.
        written = frame.url not in _BLANK or await frame.evaluate("document.body?.childElementCount > 0")
        return frame if written else None
    # On real time, so that the outer page's clock does not depend on how long this takes.
    deadline = time.monotonic() + _ARRIVAL_SECONDS
    while frame.url in _BLANK and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    if problem := await load_problem(frame):
        raise EpisodeFailed(f'frame "{selector}" cannot show {source[:200]}: {problem}.')
    if await element.evaluate(_LACKS_ORIGIN):
        async with frame.expect_navigation(wait_until="commit", timeout=_ARRIVAL_SECONDS * 1000):
            await element.evaluate(_GIVE_ORIGIN)
    return frame


async def _iframe(parent: Frame, selector: str) -> ElementHandle | None:
    try:
        element = await parent.query_selector(f"css={selector}")
    except Error as error:
        if "selector" in error.message.partition(":")[2].lower():
            raise BadInput(f'frame: "{selector}" is not a CSS selector.') from None
        raise
    if element and not await element.evaluate("element => 'contentWindow' in element"):
        raise BadInput(f'frame: "{selector}" matches an element that is not an iframe.')
    return element


async def load_problem(frame: Frame) -> str | None:
    """Why the document that a frame has just been given is no page to play."""
    if frame.url in _BLANK:
        return "it never arrives"
    if frame.url.startswith("chrome-error:"):
        return "it is missing, out of reach or not allowed in a frame"
    if frame.url.startswith("data:"):
        return "a data: address has no origin to run a profile in; save it as a file"
    with contextlib.suppress(Error):  # It is on its way to another.
        status = await frame.evaluate("performance.getEntriesByType('navigation')[0]?.responseStatus")
        if isinstance(status, int) and status >= 400:
            return f"it answers with status {status}"
    return None


async def show(frame: Frame) -> None:
    """Scrolls the frame into view, for a watcher and for pictures."""
    if frame.parent_frame:
        element = await frame.frame_element()
        await element.evaluate(
            "frame => frame.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })"
        )


async def page_point(frame: Frame, point: Point) -> Point:
    """Where a point of the frame is on the page. Scrolls to it: real input reaches only what is on screen."""
    if frame.parent_frame is None:
        return point
    element = await frame.frame_element()
    x, y = await element.evaluate(_PLACE, list(point))
    await element.dispose()
    return await page_point(frame.parent_frame, (x, y))


async def frame_point(frame: Frame, point: Point) -> Point:
    """From fractions of the page's viewport to fractions of the frame's."""
    if frame.parent_frame is None:
        return point
    outer = await frame_point(frame.parent_frame, point)
    element = await frame.frame_element()
    x, y = await element.evaluate(_FRACTION, list(outer))
    await element.dispose()
    return x, y
