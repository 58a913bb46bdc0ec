// Sends strokes as events made in the page, with the fields, targets and order of real ones.
import { fire, scope } from "../native.js";
import { MODIFIERS } from "./controls.js";

/** @import { KeyStroke, PointerStroke, Stroke } from "./controls.js" */

const FOCUSABLE = "a[href], button, input, select, textarea, [tabindex], [contenteditable]";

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

/** The innermost element that `find` gives, through open shadow roots. @param {(root: any) => any} find */
function deepest(find) {
  let element = find(document);
  while (element?.shadowRoot && (find(element.shadowRoot) ?? element) !== element)
    element = find(element.shadowRoot);
  return element ?? document.documentElement;
}

/** An element and its ancestors, innermost first. @param {Element | null} element @returns {Element[]} */
function lineage(element) {
  return element ? [element, ...lineage(element.parentElement)] : [];
}

export class Dispatcher {
  /** @type {Element | null} */
  hovered = null;
  /** @type {Element | null} */
  captured = null;
  /** @type {Element | null} */
  #pressed = null;
  #mouseEvents = true;
  #tap = false;

  /** @param {Stroke} stroke */
  send(stroke) {
    if ("key" in stroke) this.#key(stroke);
    else if (stroke.touch) this.#touch(stroke);
    else this.#mouse(stroke);
  }

  /** @param {KeyStroke} stroke */
  #key({ type, key: { key, code, keyCode, location, text }, modifiers }) {
    const target = deepest((root) => root.activeElement);
    const init = { ...common(modifiers), key, code, keyCode, which: keyCode, location };
    let allowed = fire(target, new KeyboardEvent(type, init));
    if (allowed && type === "keydown" && text) {
      const charCode = text.charCodeAt(0);
      allowed = fire(
        target,
        new KeyboardEvent("keypress", { ...init, keyCode: charCode, which: charCode, charCode }),
      );
    }
    const activates = type === "keydown" ? key === "Enter" : key === " " && target.localName !== "a";
    if (allowed && activates && target.matches("a[href], button, input[type=button], input[type=submit]")) {
      target.click();
    }
  }

  /** @param {PointerStroke} stroke */
  #mouse(stroke) {
    const { type, x, y } = stroke;
    const target =
      document.pointerLockElement ?? this.captured ?? deepest((root) => root.elementFromPoint(x, y));
    this.#hover(target, stroke);
    const allowed = fire(target, pointerEvent(`pointer${type}`, stroke));
    if (type === "down") this.#mouseEvents = allowed;
    if (this.#mouseEvents && fire(target, mouseEvent(`mouse${type}`, stroke)) && type === "down")
      focus(target);
    if (type === "down") this.#pressed = target;
    if (type !== "up") return;
    this.captured = null;
    this.#mouseEvents = true;
    const clicked = lineage(this.#pressed).find((element) => element.contains(target));
    if (clicked) fire(clicked, pointerEvent("click", stroke));
  }

  /** @param {Element} target @param {PointerStroke} stroke */
  #hover(target, stroke) {
    const left = this.hovered;
    if (left === target) return;
    this.hovered = target;
    const [before, after] = [lineage(left), lineage(target)];
    const still = { ...stroke, type: /** @type {const} */ ("move"), dx: 0, dy: 0 };
    for (const [kind, make] of /** @type {const} */ ([
      ["pointer", pointerEvent],
      ["mouse", mouseEvent],
    ])) {
      const alone = { bubbles: false, cancelable: false, composed: false };
      if (left) fire(left, make(`${kind}out`, still, { relatedTarget: target }));
      for (const element of before.filter((item) => !after.includes(item))) {
        fire(element, make(`${kind}leave`, still, { ...alone, relatedTarget: target }));
      }
      fire(target, make(`${kind}over`, still, { relatedTarget: left }));
      for (const element of after.filter((item) => !before.includes(item)).reverse()) {
        fire(element, make(`${kind}enter`, still, { ...alone, relatedTarget: left }));
      }
    }
  }

  /** @param {PointerStroke} stroke */
  #touch(stroke) {
    const { type, x, y } = stroke;
    if (type === "down") this.#pressed = deepest((root) => root.elementFromPoint(x, y));
    const target = /** @type {Element} */ (this.#pressed);
    if (type === "down") fire(target, pointerEvent("pointerover", stroke));
    fire(target, pointerEvent(`pointer${type}`, stroke));
    const place = { clientX: x, clientY: y, screenX: x, screenY: y, pageX: x + scrollX, pageY: y + scrollY };
    const touch = new Touch({ identifier: 0, target, ...place, radiusX: 1, radiusY: 1, force: 1 });
    const touches = stroke.down ? [touch] : [];
    const name = { down: "touchstart", move: "touchmove", up: "touchend" }[type];
    const init = { ...common(stroke.modifiers), touches, targetTouches: touches, changedTouches: [touch] };
    const allowed = fire(target, new TouchEvent(name, init));
    this.#tap = allowed && (type === "down" || (type === "up" && this.#tap));
    if (type !== "up" || !this.#tap) return;
    fire(target, mouseEvent("mousemove", { ...stroke, type: "move" }));
    if (fire(target, mouseEvent("mousedown", { ...stroke, down: true }))) focus(target);
    fire(target, mouseEvent("mouseup", stroke));
    fire(target, pointerEvent("click", stroke));
  }
}

/** @param {Element} target */
function focus(target) {
  const wanted = /** @type {HTMLElement | null} */ (target.closest(FOCUSABLE));
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  if (wanted) wanted.focus({ preventScroll: true });
  else focused?.blur();
}

/** @param {PointerStroke} stroke */
function mouseInit({ type, x, y, dx, dy, down, modifiers }) {
  const place = { clientX: x, clientY: y, screenX: x, screenY: y, movementX: dx, movementY: dy };
  return { ...common(modifiers), ...place, buttons: down ? 1 : 0, detail: type === "move" ? 0 : 1 };
}

/** @param {string} name @param {PointerStroke} stroke @param {object} [extra] */
function mouseEvent(name, stroke, extra) {
  return new MouseEvent(name, { ...mouseInit(stroke), ...extra });
}

/** @param {string} name @param {PointerStroke} stroke @param {object} [extra] */
function pointerEvent(name, stroke, extra) {
  return new PointerEvent(name, {
    ...mouseInit(stroke),
    detail: name === "click" ? 1 : 0,
    button: stroke.type === "move" ? -1 : 0,
    pointerId: stroke.touch ? 2 : 1,
    pointerType: stroke.touch ? "touch" : "mouse",
    isPrimary: name !== "click",
    pressure: stroke.down ? 0.5 : 0,
    ...extra,
  });
}
