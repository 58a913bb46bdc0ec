// Sends strokes as events made in the page, with the targets and order of real ones.
import { fire } from "../native.js";
import { keyEvent, MOUSE_ID, mouseEvent, pointerEvent, strokeOf, touchEvent } from "./events.js";
import { lineage, targetOf } from "./targets.js";

/** @import { KeyStroke, PointerStroke, Stroke } from "./controls.js" */

const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const BUTTONS = "button, summary, input[type=button], input[type=submit]";
// A finger that strays less than this is still tapping.
const TAP_SLOP = 15;

export class Dispatcher {
  /** What the mouse is over, by its two kinds of event, and the finger. @type {Record<string, Element | null>} */
  #over = { mouse: null, pointer: null, finger: null };
  /** Where the pointer went down, while it is down. @type {{target: Element, x: number, y: number} | null} */
  pressed = null;
  /** What captures the pointer from its next event on. @type {Element | null} */
  capturing = null;
  /** @type {Element | null} */
  #captured = null;
  /** @type {Element | null} */
  #spaceOn = null;
  #fingerId = MOUSE_ID;
  #mouseEvents = true;
  #tapping = false;
  #sliding = false;

  /** @param {Stroke} stroke */
  send(stroke) {
    if ("key" in stroke) this.#key(stroke);
    else if (stroke.touch) this.#touch(stroke);
    else this.#mouse(stroke);
  }

  /** Sends the crossings that lead up to a real event. @param {any} event */
  follow(event) {
    if (event.pointerType === "touch") return;
    const [target] = event.composedPath();
    const stroke = strokeOf(event);
    if (event.pointerType) this.#cross("pointer", target, stroke);
    this.#cross("mouse", target, stroke);
  }

  /** @param {KeyStroke} stroke */
  #key(stroke) {
    const { key, text } = stroke.key;
    const target = targetOf(stroke);
    const allowed = fire(target, keyEvent(stroke.type, stroke));
    if (stroke.type === "keyup") {
      if (key === " " && allowed && target === this.#spaceOn) target.click();
      return;
    }
    if (key === " ") this.#spaceOn = allowed && target.matches(BUTTONS) ? target : null;
    if (!allowed || !text) return;
    if (key === "Enter" && target.matches("a[href]")) return target.click();
    const typedOn = targetOf(stroke);
    if (fire(typedOn, keyEvent("keypress", stroke)) && key === "Enter" && typedOn.matches(BUTTONS))
      typedOn.click();
  }

  /** @param {PointerStroke} stroke */
  #mouse(stroke) {
    const { type, x, y } = stroke;
    const target = document.pointerLockElement ?? this.#capture(stroke) ?? targetOf(stroke);
    this.#cross("pointer", target, stroke);
    this.#cross("mouse", target, stroke);
    if (type === "down") this.pressed = { target, x, y };
    const allowed = fire(target, this.#pointerEvent(`pointer${type}`, stroke));
    if (type === "down") this.#mouseEvents = allowed;
    if (this.#mouseEvents && fire(target, mouseEvent(`mouse${type}`, stroke)) && type === "down")
      focus(target);
    if (type !== "up") return;
    const above = lineage(target);
    const clicked = this.#captured ?? lineage(this.pressed?.target).find((item) => above.includes(item));
    this.#lift(stroke);
    this.#mouseEvents = true;
    if (clicked?.isConnected) fire(clicked, this.#pointerEvent("click", stroke));
  }

  /** @param {PointerStroke} stroke */
  #touch(stroke) {
    const { type, x, y } = stroke;
    if (type === "down") {
      this.#fingerId++;
      this.pressed = { target: targetOf(stroke), x, y };
    }
    const { pressed } = this;
    if (!pressed) return;
    const target = this.#capture(stroke) ?? targetOf(stroke);
    this.#cross("finger", target, stroke);
    if (type === "down") this.capturing = target;
    const allowed = fire(target, this.#pointerEvent(`pointer${type}`, stroke));
    if (type === "down") {
      this.#mouseEvents = allowed;
      this.#tapping = fire(pressed.target, touchEvent(stroke, pressed.target));
      this.#sliding = !this.#tapping;
    } else if (type === "move") {
      this.#sliding ||= Math.hypot(x - pressed.x, y - pressed.y) > TAP_SLOP;
      if (this.#sliding) fire(pressed.target, touchEvent(stroke, pressed.target));
    } else {
      this.#lift(stroke);
      this.#cross("finger", null, stroke);
      if (fire(pressed.target, touchEvent(stroke, pressed.target)) && this.#tapping && !this.#sliding)
        this.#tap({ ...stroke, x: pressed.x, y: pressed.y });
      this.#mouseEvents = true;
    }
  }

  /** The mouse events that follow a tap, for pages that know no touch. @param {PointerStroke} stroke */
  #tap(stroke) {
    const target = targetOf(stroke);
    this.#cross("mouse", target, stroke);
    if (this.#mouseEvents) {
      fire(target, mouseEvent("mousemove", stroke));
      if (fire(target, mouseEvent("mousedown", { ...stroke, down: true }))) focus(target);
      fire(target, mouseEvent("mouseup", stroke));
    }
    fire(target, this.#pointerEvent("click", stroke));
  }

  /** @param {PointerStroke} stroke */
  #lift(stroke) {
    this.pressed = this.capturing = null;
    this.#capture(stroke);
  }

  /** Tells of a change of capture. @param {PointerStroke} stroke @returns {Element | null} what has it */
  #capture(stroke) {
    const [before, after] = [this.#captured, this.capturing?.isConnected ? this.capturing : null];
    this.#captured = after;
    if (before && before !== after) fire(before, this.#pointerEvent("lostpointercapture", stroke));
    if (after && before !== after) fire(after, this.#pointerEvent("gotpointercapture", stroke));
    return after;
  }

  /**
   * Out, leave, over and enter.
   * @param {"mouse" | "pointer" | "finger"} who @param {Element | null} target @param {PointerStroke} stroke
   */
  #cross(who, target, stroke) {
    const last = this.#over[who];
    if (last === target) return;
    this.#over[who] = target;
    const left = last?.isConnected ? last : null;
    const [before, after] = [lineage(left), lineage(target)];
    const tell = (/** @type {Element} */ element, /** @type {string} */ name) => {
      const extra = { relatedTarget: name === "out" || name === "leave" ? target : left };
      const event =
        who === "mouse"
          ? mouseEvent(`mouse${name}`, stroke, extra)
          : this.#pointerEvent(`pointer${name}`, stroke, extra);
      fire(element, event);
    };
    if (left) tell(left, "out");
    for (const element of before) if (!after.includes(element)) tell(element, "leave");
    if (target) tell(target, "over");
    for (const element of after.toReversed()) if (!before.includes(element)) tell(element, "enter");
  }

  /** @param {string} name @param {PointerStroke} stroke @param {PointerEventInit} [extra] */
  #pointerEvent(name, stroke, extra) {
    return pointerEvent(name, stroke, stroke.touch ? this.#fingerId : MOUSE_ID, extra);
  }
}

/** @param {Element} target */
function focus(target) {
  const wanted = /** @type {HTMLElement | undefined} */ (lineage(target).find((it) => it.matches(FOCUSABLE)));
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  if (wanted) wanted.focus({ preventScroll: true });
  else focused?.blur();
}
