// The person's keys and pointer, while they have the controls.
import { isTyping } from "../lib/dom.js";

/** @import { Hands } from "./connection.js" */

const MAX_HELD = 16;

/** Where an event is in the picture, which the canvas shows whole and centred. @param {HTMLCanvasElement} canvas @param {PointerEvent} event */
function placeOf(canvas, event) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  return {
    x: 0.5 + (event.clientX - box.left - box.width / 2) / (canvas.width * scale),
    y: 0.5 + (event.clientY - box.top - box.height / 2) / (canvas.height * scale),
  };
}

/** Tab and the browser's own shortcuts still work. @param {KeyboardEvent} event */
const isForTheGame = (event) =>
  !isTyping(event) && event.code !== "Tab" && !event.metaKey && (!event.ctrlKey || event.key === "Control");

/** @param {HTMLCanvasElement} canvas @param {(hands: Hands) => void} send @param {AbortSignal} signal gives the controls back */
export function captureHands(canvas, send, signal) {
  /** @type {Set<string>} */
  const keys = new Set();
  /** @type {Hands["pointer"]} */
  let pointer = null;
  const report = () => send({ keys: [...keys].slice(-MAX_HELD), pointer });

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.defaultPrevented || !isForTheGame(event)) return;
    event.preventDefault();
    if (keys.has(event.code)) return;
    keys.add(event.code);
    report();
  }

  /** @param {KeyboardEvent} event */
  function release(event) {
    if (!keys.delete(event.code)) return;
    event.preventDefault();
    report();
  }

  /** @param {PointerEvent} event */
  function point(event) {
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    pointer = { ...placeOf(canvas, event), down: (event.buttons & 1) === 1 };
    report();
  }

  function letGo() {
    keys.clear();
    pointer &&= { ...pointer, down: false };
    report();
  }

  addEventListener("keydown", press, { signal });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", letGo, { signal });
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"]))
    canvas.addEventListener(type, point, { signal });
}
