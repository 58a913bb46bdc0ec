// The page's side of the browser's real input, which travels on another thread.
import { listen, realNow, realSleep, scope } from "../native.js";

// Mouse events are left out: cancelling `pointerdown` suppresses them.
const COUNTED = ["keydown", "keyup", "pointerdown", "pointerup"];
const HOVER = ["move", "over", "out", "enter", "leave"].flatMap((name) => [`pointer${name}`, `mouse${name}`]);
const SCROLLING = /^(Arrow|Page|Home|End)/;
const ARRIVAL_MS = 5000;

export class TrustedInput {
  #expecting = false;
  #missing = 0;

  constructor() {
    listen(scope, [...COUNTED, ...HOVER], (event) => {
      if (!event.isTrusted) return;
      if (this.#expecting) this.#missing -= COUNTED.includes(event.type) ? 1 : 0;
      // After a layout the browser repeats the last move, whenever it next renders.
      else if (HOVER.includes(event.type)) event.stopImmediatePropagation();
    });
  }

  /** @param {import("./controls.js").Stroke[]} strokes */
  expect(strokes) {
    this.#expecting = true;
    this.#missing = strokes.filter((stroke) => stroke.type !== "move" && reachesUs(stroke)).length;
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

/** @param {import("./controls.js").Stroke} stroke */
function reachesUs(stroke) {
  const target = "key" in stroke ? document.activeElement : document.elementFromPoint(stroke.x, stroke.y);
  return target !== null && target.localName !== "iframe";
}

/** Keys scroll the page on real time. This listener is kept last, behind the game's. @param {any} event */
function preventScrolling(event) {
  const scrolls = event.type === "keypress" ? event.key === " " : SCROLLING.test(event.key);
  if (event.isTrusted && scrolls && !event.target.matches?.("input, textarea, select, button"))
    event.preventDefault();
}
