// What is new in a game's states, and which of their parts still move.
import { fnv1a } from "../random.js";

const MAX_PARTS = 1000;
const MAX_VALUES_A_PART = 64;
const MAX_MIXES = 256;
const MAX_TRAITS = 3000;
const MAX_VISITS = 4000;
const MAX_DEPTH = 12;
const MAX_WORD = 40;
const EXACT_UP_TO = 16;

/** Every value at one path, whatever its index in a list. */
class Part {
  /** @type {Map<string, Part>} */
  children = new Map();
  /** @type {Set<unknown>} */
  values = new Set();
  sum = 0;
  /** @type {number | null} */
  lastSum = null;
  movedMs = -1;

  /** @param {string} path */
  constructor(path) {
    this.path = path;
  }
}

export class Census {
  /** Traits such as `.fuel=0`, each with the step at which it first showed. @type {[string, number][]} */
  #news = [];
  #root = new Part("");
  #mixes = new Part("(together)");
  #parts = [this.#root];
  #traits = 0;
  #visits = 0;
  #step = 0;
  #mix = 0;

  /** @param {unknown} state @param {number} score @param {number} step @param {number} nowMs */
  count(state, score, step, nowMs) {
    [this.#step, this.#visits, this.#mix] = [step, 0, 0];
    this.#visit(this.#root, state, 0);
    this.#visit(this.#child(this.#root, "(score)"), score, 1);
    this.#meet(this.#mixes, this.#mix, MAX_MIXES);
    for (const part of this.#parts) {
      if (part.lastSum !== null && part.sum !== part.lastSum) part.movedMs = nowMs;
      part.lastSum = part.sum;
      part.sum = 0;
    }
  }

  takeNews() {
    return this.#news.splice(0);
  }

  /** How many parts have ever moved, and how many since then. @param {number} sinceMs */
  movement(sinceMs) {
    const moved = this.#parts.filter(({ movedMs }) => movedMs >= 0);
    return [moved.length, moved.filter(({ movedMs }) => movedMs > sinceMs).length];
  }

  /** @param {Part | undefined} part @param {any} value @param {number} depth */
  #visit(part, value, depth, listed = false) {
    if (!part || depth > MAX_DEPTH || this.#visits++ > MAX_VISITS) return;
    if (Array.isArray(value)) {
      this.#visit(this.#child(part, "length"), value.length, depth + 1, listed);
      const item = this.#child(part, "");
      for (let i = 0; i < value.length; i++) this.#visit(item, value[i], depth + 1, true);
    } else if (typeof value === "object" && value) {
      for (const key of Object.keys(value))
        this.#visit(this.#child(part, key), value[key], depth + 1, listed);
    } else {
      const isNumber = typeof value === "number";
      const hash = isNumber ? value * 1024 : fnv1a(String(value));
      part.sum = (Math.imul(part.sum, 31) + hash + 1) | 0;
      // What is in a list comes and goes too quickly to tell one situation from another.
      if (!listed) this.#mix = (Math.imul(this.#mix, 31) + (isNumber ? Math.sign(value) : hash)) | 0;
      if (isNumber) this.#meet(part, magnitude(value));
      else if (typeof value !== "string" || value.length <= MAX_WORD) this.#meet(part, value);
    }
  }

  /** @param {Part} part @param {string} key */
  #child(part, key) {
    let child = part.children.get(key);
    if (!child && this.#parts.length < MAX_PARTS) {
      child = new Part(`${part.path}.${key.slice(0, MAX_WORD)}`);
      part.children.set(key, child);
      this.#parts.push(child);
    }
    return child;
  }

  /** @param {Part} part @param {unknown} value */
  #meet(part, value, limit = MAX_VALUES_A_PART) {
    if (part.values.has(value) || part.values.size >= limit || this.#traits >= MAX_TRAITS) return;
    part.values.add(value);
    this.#traits++;
    this.#news.push([`${part.path}=${value}`.toWellFormed(), this.#step]);
  }
}

/** Small numbers to the nearest whole one, and others to half a doubling. @param {number} value */
function magnitude(value) {
  const size = Math.abs(value);
  const rounded = size <= EXACT_UP_TO ? size : 2 ** (Math.floor(2 * Math.log2(size)) / 2);
  return Math.sign(value) * Math.round(rounded) + 0;
}
