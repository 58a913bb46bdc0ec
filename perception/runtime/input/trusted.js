// The page's side of the browser's real input, which travels on another thread.
import { define, listen, realNow, realSleep, scope } from "../native.js";
import { isNative, targetOf } from "./targets.js";

/** @import { PointerStroke, Stroke } from "./controls.js" */

// Mouse events are left out: cancelling `pointerdown` suppresses them.
const COUNTED = ["keydown", "keyup", "pointerdown", "pointerup", "pointercancel"];
const CROSSINGS = ["over", "out", "enter", "leave"].flatMap((name) => [`pointer${name}`, `mouse${name}`]);
const MOVES = ["pointermove", "mousemove"];
const POINTS = [...MOVES, "pointerdown", "pointerup"];
const OTHERS = "keypress mousedown mouseup click dblclick auxclick contextmenu".split(" ");
const SCROLLING = /^(Arrow|Page|Home|End)/;
const ARRIVAL_MS = 5000;

export class TrustedInput {
  /** Whether to keep from the game all real input but ours. */
  guarded = false;
  /** Whoever watches has pressed Shift+F. */
  flagged = false;
  #expecting = false;
  #missing = 0;
  #pointerDown = false;
  /** @type {Stroke[]} */
  #strokes = [];
  /** The browser has taken the finger for a scroll, and tells no more of it. */
  #cancelled = false;
  #dispatcher;

  /** @param {import("./dispatch.js").Dispatcher} dispatcher */
  constructor(dispatcher) {
    this.#dispatcher = dispatcher;
    listen(
      scope,
      [...COUNTED, ...CROSSINGS, ...MOVES, ...OTHERS],
      (event) => event.isTrusted && this.#hear(event),
    );
  }

  /** @param {any} event */
  #hear(event) {
    const { type } = event;
    const flags = type === "keydown" && event.shiftKey && event.code === "KeyF" && !event.repeat;
    if (flags && !this.#expecting) this.flagged = true;
    if (CROSSINGS.includes(type) && event.pointerType !== "touch") {
      // The browser also sends these after a layout, whenever it next renders, so we make our own.
      event.stopImmediatePropagation();
    } else if (this.#expecting) {
      if (COUNTED.includes(type)) this.#missing--;
      if (type === "pointercancel") this.#cancelled = true;
      if (MOVES.includes(type)) this.#correctMovement(event);
      if (POINTS.includes(type)) this.#dispatcher.follow(event);
    } else if (this.guarded || MOVES.includes(type)) {
      event.stopImmediatePropagation();
      event.preventDefault();
    }
  }

  /** The browser's first is from the tab's corner or from nowhere, as timing has it. @param {any} event */
  #correctMovement(event) {
    const moves = /** @type {PointerStroke[]} */ (this.#strokes.filter(({ type }) => type === "move"));
    const move = moves.find(({ x, y }) => Math.hypot(x - event.clientX, y - event.clientY) < 2);
    if (!move) return;
    define(event, "movementX", move.dx);
    define(event, "movementY", move.dy);
  }

  /** Whether events made in the page would not do. A press ends as it began. @param {Stroke[]} strokes */
  isNeededFor(strokes) {
    const points = strokes.some((stroke) => !("key" in stroke));
    if (points && (this.#pointerDown || this.#dispatcher.pressed)) return this.#pointerDown;
    return strokes.some(isNative);
  }

  /** @param {Stroke[]} strokes */
  expect(strokes) {
    if (!document.hasFocus()) scope.focus();
    this.#expecting = true;
    this.#strokes = strokes;
    this.#missing = 0;
    for (const stroke of strokes) {
      if (stroke.type === "move") continue;
      if (!("key" in stroke)) this.#pointerDown = stroke.down;
      if (stroke.type === "down") this.#cancelled = false;
      const lost = (stroke.type === "up" && this.#cancelled) || targetOf(stroke).localName === "iframe";
      if (!lost) this.#missing++;
    }
    for (const type of ["keydown", "keypress"]) {
      scope.removeEventListener(type, preventScrolling);
      scope.addEventListener(type, preventScrolling);
    }
  }

  async arrived() {
    const deadline = realNow() + ARRIVAL_MS;
    while (this.#missing > 0 && realNow() < deadline) await realSleep(1);
    this.#expecting = false;
  }
}

/** Keys scroll the page on real time. This listener is kept last, behind the game's. @param {any} event */
function preventScrolling(event) {
  const scrolls = event.type === "keypress" ? event.key === " " : SCROLLING.test(event.key);
  if (event.isTrusted && scrolls && !event.composedPath()[0].matches?.("input, select, button, :read-write"))
    event.preventDefault();
}
