"""The browser's real input, for the strokes that perception/runtime/input/controls.js plans."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from playwright.async_api import CDPSession, Frame

from ibgamer.browser.frames import Point, page_point

Stroke = Mapping[str, Any]

_MOUSE = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}
_TOUCH = {"move": "touchMove", "down": "touchStart", "up": "touchEnd"}
_PRESSURE = 0.5


class Hands:
    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._touched_at = time.time()

    async def strike(self, frame: Frame, strokes: Sequence[Stroke]) -> None:
        inner: Point | None = None
        for stroke in strokes:
            if "key" in stroke:
                method, event = "Key", _key_event(stroke["type"], stroke["key"])
            else:
                if inner != (stroke["x"], stroke["y"]):
                    inner = (stroke["x"], stroke["y"])
                    x, y = await page_point(frame, inner)
                method = "Touch" if stroke["touch"] else "Mouse"
                event = self._touch_event(stroke, x, y) if stroke["touch"] else _mouse_event(stroke, x, y)
            await self._session.send(
                f"Input.dispatch{method}Event", event | {"modifiers": stroke["modifiers"]}
            )

    def _touch_event(self, stroke: Stroke, x: float, y: float) -> dict[str, Any]:
        # The browser tells a double tap or a fling by these times, so they must not be the real ones.
        self._touched_at += 1
        points = [{"x": x, "y": y, "force": _PRESSURE}] if stroke["down"] else []
        return {"type": _TOUCH[stroke["type"]], "touchPoints": points, "timestamp": self._touched_at}


def _mouse_event(stroke: Stroke, x: float, y: float) -> dict[str, Any]:
    moves = stroke["type"] == "move"
    return {
        "type": _MOUSE[stroke["type"]],
        "x": x,
        "y": y,
        "button": "none" if moves and not stroke["down"] else "left",
        "buttons": int(stroke["down"]),
        "clickCount": int(not moves),
        "force": _PRESSURE * stroke["down"],
    }


def _key_event(kind: str, key: Mapping[str, Any]) -> dict[str, Any]:
    event = {
        "type": "keyUp" if kind == "keyup" else "keyDown" if key["text"] else "rawKeyDown",
        "key": key["key"],
        "code": key["code"],
        "windowsVirtualKeyCode": key["keyCode"],
        "location": key["location"] % 3,
        "isKeypad": key["location"] == 3,
    }
    return event if kind == "keyup" else event | {"text": key["text"], "unmodifiedText": key["text"]}
