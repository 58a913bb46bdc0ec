"""The browser's real input, for the strokes that perception/runtime/input/controls.js plans."""

from collections.abc import Mapping
from typing import Any

from playwright.async_api import CDPSession

from ibgamer.browser.frames import FrameBox

_MOUSE = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}
_TOUCH = {"move": "touchMove", "down": "touchStart", "up": "touchEnd"}


async def send_stroke(session: CDPSession, stroke: Mapping[str, Any], frame: FrameBox) -> None:
    event: dict[str, Any] = {"modifiers": stroke["modifiers"]}
    if "key" in stroke:
        await session.send("Input.dispatchKeyEvent", event | _key_event(stroke["type"], stroke["key"]))
        return
    point = {"x": frame.left + stroke["x"] * frame.scale, "y": frame.top + stroke["y"] * frame.scale}
    if stroke["touch"]:
        event |= {"type": _TOUCH[stroke["type"]], "touchPoints": [point] if stroke["down"] else []}
        await session.send("Input.dispatchTouchEvent", event)
        return
    moves = stroke["type"] == "move"
    event |= {
        "type": _MOUSE[stroke["type"]],
        "button": "none" if moves and not stroke["down"] else "left",
        "buttons": int(stroke["down"]),
        "clickCount": int(not moves),
        "force": 0.5 * stroke["down"],
    }
    await session.send("Input.dispatchMouseEvent", event | point)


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
