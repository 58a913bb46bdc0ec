// Events with the fields that the browser gives its own.
import { scope } from "../native.js";
import { MODIFIERS } from "./controls.js";

/** @import { KeyStroke, PointerStroke } from "./controls.js" */

export const MOUSE_ID = 1;

/** @param {number} modifiers */
function common(modifiers) {
  return {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: scope,
    altKey: Boolean(modifiers & MODIFIERS.Alt),
    ctrlKey: Boolean(modifiers & MODIFIERS.Control),
    metaKey: Boolean(modifiers & MODIFIERS.Meta),
    shiftKey: Boolean(modifiers & MODIFIERS.Shift),
  };
}

/** @param {string} name @param {KeyStroke} stroke */
export function keyEvent(name, { key: { key, code, keyCode, location, text }, modifiers }) {
  const charCode = name === "keypress" ? text.charCodeAt(0) : 0;
  const which = charCode || keyCode;
  return new KeyboardEvent(name, {
    ...common(modifiers),
    key,
    code,
    location,
    keyCode: which,
    which,
    charCode,
  });
}

/** @param {string} name @param {PointerStroke} stroke */
function placed(name, { x, y, dx, dy, down, modifiers }) {
  const moves = name.endsWith("move");
  const alone = name.endsWith("enter") || name.endsWith("leave");
  return {
    ...common(modifiers),
    ...(alone && { bubbles: false, cancelable: false, composed: false }),
    ...(moves && { movementX: dx, movementY: dy }),
    clientX: x,
    clientY: y,
    screenX: x,
    screenY: y,
    buttons: down ? 1 : 0,
  };
}

/** @param {string} name @param {PointerStroke} stroke @param {MouseEventInit} [extra] */
export function mouseEvent(name, stroke, extra) {
  const presses = name === "mousedown" || name === "mouseup";
  // A MouseEvent reads -1 as `button` 0 and `which` 0, by which old games tell that no button is down.
  const button = presses || stroke.down ? 0 : -1;
  return new MouseEvent(name, { ...placed(name, stroke), button, detail: presses ? 1 : 0, ...extra });
}

/** @param {string} name @param {PointerStroke} stroke @param {number} id @param {PointerEventInit} [extra] */
export function pointerEvent(name, stroke, id, extra) {
  const { type, down, touch } = stroke;
  return new PointerEvent(name, {
    ...placed(name, stroke),
    ...(name.endsWith("capture") && { cancelable: false }),
    ...(touch && { width: down ? 2 : 1, height: down ? 2 : 1 }),
    detail: name === "click" ? 1 : 0,
    button: type === "move" ? -1 : 0,
    pointerId: id,
    pointerType: touch ? "touch" : "mouse",
    isPrimary: name !== "click",
    pressure: down ? 0.5 : 0,
    ...extra,
  });
}

/** @param {MouseEvent} event @returns {PointerStroke} */
export function strokeOf(event) {
  const type = /** @type {PointerStroke["type"]} */ (event.type.replace(/^(pointer|mouse)/, ""));
  const held = Object.entries(MODIFIERS).filter(([name]) => event.getModifierState(name));
  const modifiers = held.reduce((bits, [, bit]) => bits | bit, 0);
  const [x, y] = [Math.round(event.clientX), Math.round(event.clientY)];
  return { type, x, y, dx: 0, dy: 0, down: event.buttons > 0, touch: false, modifiers };
}

/** @param {PointerStroke} stroke @param {Element} target */
export function touchEvent({ type, x, y, down, modifiers }, target) {
  const place = { clientX: x, clientY: y, screenX: x, screenY: y, pageX: x + scrollX, pageY: y + scrollY };
  const touch = new Touch({ identifier: 0, target, ...place, radiusX: 1, radiusY: 1, force: 0.5 });
  const touches = down ? [touch] : [];
  const name = { down: "touchstart", move: "touchmove", up: "touchend" }[type];
  return new TouchEvent(name, {
    ...common(modifiers),
    touches,
    targetTouches: touches,
    changedTouches: [touch],
  });
}
