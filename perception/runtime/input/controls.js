// Turns a wanted input into the events that get there from what is held now.
import { largestCanvas } from "../../adapters/canvases.js";
import { ScriptFailure } from "../sandbox/client.js";

/** @typedef {{x: number, y: number}} Point a fraction of the click target's box */
/** @typedef {{key: string, code: string, keyCode: number, location: number, text: string, shifted: string}} Key */

/**
 * @typedef {object} Input
 * @property {string[]} [keys] every key to hold; absent, the held keys stay
 * @property {string[]} [press] keys to press and release
 * @property {Point | null} [pointer] where to hold the pointer down; null releases it
 * @property {Point} [move]
 * @property {{dx: number, dy: number}} [look]
 * @property {Point} [click]
 * @property {boolean} [touch]
 * @property {import("./verbs.js").Call[]} [verbs] sent by the tick loop, ahead of the rest
 */

/**
 * @typedef {{type: "keydown" | "keyup", key: Key, modifiers: number}} KeyStroke
 * @typedef {object} PointerStroke
 * @property {"move" | "down" | "up"} type
 * @property {number} x
 * @property {number} y
 * @property {number} dx
 * @property {number} dy
 * @property {boolean} down whether the button or the finger is down afterwards
 * @property {boolean} touch
 * @property {number} modifiers
 * @typedef {KeyStroke | PointerStroke} Stroke
 */

/** The bits that the browser's own input takes. @type {Record<string, number>} */
export const MODIFIERS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

export class Controls {
  /** @type {Key[]} */
  #held = [];
  /** @type {Point | null} */
  #at = null;
  #down = false;
  #touching = false;
  /** @type {Stroke[]} */
  #strokes = [];
  #options;

  /** @param {{keys: Record<string, Key>, clickTarget: string | null, touch: boolean}} options */
  constructor(options) {
    this.#options = options;
  }

  /** @param {Input} input @returns {Stroke[]} */
  plan(input) {
    this.#strokes = [];
    if (input.keys) this.#hold(input.keys.map((name) => this.#key(name)));
    for (const chord of input.press ?? []) {
      const keys = chord.split(/\+(?=.)/).map((name) => this.#key(name));
      for (const key of keys) this.#strike("keydown", key);
      for (const key of keys.reverse()) this.#strike("keyup", key);
    }
    const touch = this.#options.touch || input.touch === true;
    if (this.#down && (input.pointer === null || (input.pointer && touch !== this.#touching)))
      this.#button(false);
    const points = input.move || input.look || input.pointer || input.click;
    if (points && !this.#down && touch !== this.#touching) [this.#touching, this.#at] = [touch, null];
    if (input.move) this.#moveTo(this.#locate(input.move));
    if (input.look) this.#look(input.look);
    if (input.pointer) {
      this.#moveTo(this.#locate(input.pointer));
      if (!this.#down) this.#button(true);
    }
    if (input.click) {
      if (this.#down) this.#button(false);
      this.#moveTo(this.#locate(input.click));
      this.#button(true);
      this.#button(false);
    }
    return this.#strokes;
  }

  /** The click target's nearest place, if it is there. @param {Point} point in fractions of the viewport */
  placeOf({ x, y }) {
    const selector = this.#options.clickTarget;
    if (selector && !document.querySelector(selector)) return null;
    const box = this.#box();
    const fraction = (/** @type {number} */ value) =>
      Math.round(Math.min(1, Math.max(0, value || 0)) * 1e4) / 1e4;
    return {
      x: fraction((x * innerWidth - box.x) / box.width),
      y: fraction((y * innerHeight - box.y) / box.height),
    };
  }

  #box() {
    const selector = this.#options.clickTarget;
    const target = selector ? clickTarget(selector) : largestCanvas();
    return target?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  }

  /** @param {string} name */
  #key(name) {
    if (!Object.hasOwn(this.#options.keys, name)) throw new Error(`there is no key named "${name}"`);
    return this.#options.keys[name];
  }

  get #modifiers() {
    return this.#held.reduce((bits, key) => bits | (MODIFIERS[key.key] ?? 0), 0);
  }

  /** @param {Key[]} wanted */
  #hold(wanted) {
    for (const key of this.#held)
      if (!wanted.some(({ code }) => code === key.code)) this.#strike("keyup", key);
    for (const key of wanted)
      if (!this.#held.some(({ code }) => code === key.code)) this.#strike("keydown", key);
  }

  /** @param {"keydown" | "keyup"} type @param {Key} key */
  #strike(type, key) {
    this.#held = this.#held.filter(({ code }) => code !== key.code);
    if (type === "keydown") this.#held.push(key);
    const modifiers = this.#modifiers;
    const shifted =
      modifiers & MODIFIERS.Shift && key.shifted ? { ...key, key: key.shifted, text: key.shifted } : key;
    this.#strokes.push({
      type,
      key: modifiers & ~MODIFIERS.Shift ? { ...shifted, text: "" } : shifted,
      modifiers,
    });
  }

  /** @param {Point} to in the viewport's pixels */
  #moveTo(to) {
    const from = this.#at;
    if (from && (document.pointerLockElement || (from.x === to.x && from.y === to.y))) return;
    this.#at = to;
    if (this.#down || !this.#touching)
      this.#point("move", from ? to.x - from.x : 0, from ? to.y - from.y : 0);
  }

  /** @param {{dx: number, dy: number}} by */
  #look({ dx, dy }) {
    if (!this.#at) this.#moveTo(this.#locate({ x: 0.5, y: 0.5 }));
    const { x, y } = /** @type {Point} */ (this.#at);
    if (document.pointerLockElement) this.#point("move", dx, dy);
    else this.#moveTo(onScreen({ x: x + dx, y: y + dy }));
  }

  /** @param {boolean} down */
  #button(down) {
    this.#down = down;
    this.#point(down ? "down" : "up", 0, 0);
  }

  /** @param {PointerStroke["type"]} type @param {number} dx @param {number} dy */
  #point(type, dx, dy) {
    const { x, y } = /** @type {Point} */ (this.#at);
    this.#strokes.push({
      type,
      x,
      y,
      dx,
      dy,
      down: this.#down,
      touch: this.#touching,
      modifiers: this.#modifiers,
    });
  }

  /** @param {Point} point @returns {Point} whole pixels of the viewport, inside the target */
  #locate(point) {
    const within = () => {
      const box = this.#box();
      return {
        x: Math.round(box.x + Math.min(point.x * box.width, box.width - 1)),
        y: Math.round(box.y + Math.min(point.y * box.height, box.height - 1)),
      };
    };
    const { x, y } = within();
    if (x >= 0 && y >= 0 && x < innerWidth && y < innerHeight) return { x, y };
    scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: "instant" });
    return onScreen(within());
  }
}

/** @param {Point} point in the viewport's pixels */
function onScreen({ x, y }) {
  return { x: Math.max(0, Math.min(x, innerWidth - 1)), y: Math.max(0, Math.min(y, innerHeight - 1)) };
}

/** @param {string} selector */
function clickTarget(selector) {
  let target;
  try {
    target = document.querySelector(selector);
  } catch {
    throw new ScriptFailure("clickTarget", `"${selector}" is not a CSS selector`);
  }
  if (target) return target;
  const hint = "name what is there at every click, or leave it out for the largest canvas";
  throw new ScriptFailure("clickTarget", `nothing on the page matches "${selector}"; ${hint}`);
}
