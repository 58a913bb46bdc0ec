// The shared memory through which the page and the sandbox talk: a third of the cost of messages.
import { scope } from "../native.js";

/** Slots of the header. */
export const ASKED = 0;
export const ANSWERED = 1;
export const RUNNING = 2;
const LENGTH = 3;
const HEADER_BYTES = 16;

/** What the `RUNNING` slot can name. */
export const SCRIPTS = ["extractor", "askWhen", "teacher", "aim", "expect", "invariant"];
export const MAX_RAW_CHARACTERS = 2_000_000;
const CAPACITY = 3 * MAX_RAW_CHARACTERS;
const CHUNK = 8192;

const SharedMemory = scope.SharedArrayBuffer;
const Units = scope.Uint16Array;
const { fromCharCode } = String;

/** Text is copied by hand: strings from a `TextDecoder` outlive the quick collections, and pile up. */
export class Channel {
  #units;

  /** @param {SharedArrayBuffer} memory */
  constructor(memory = new SharedMemory(HEADER_BYTES + 2 * CAPACITY)) {
    this.memory = memory;
    this.header = new Int32Array(memory, 0, HEADER_BYTES / 4);
    this.#units = new Units(memory, HEADER_BYTES);
  }

  /** Writes `text`, sets `slot` to `sequence` and wakes the other side. */
  send(/** @type {string} */ text, /** @type {number} */ slot, /** @type {number} */ sequence) {
    const units = this.#units;
    const length = Math.min(text.length, CAPACITY);
    for (let i = 0; i < length; i++) units[i] = text.charCodeAt(i);
    this.header[LENGTH] = length;
    Atomics.store(this.header, slot, sequence);
    Atomics.notify(this.header, slot);
  }

  receive() {
    const length = this.header[LENGTH];
    let text = "";
    for (let from = 0; from < length; from += CHUNK) {
      text += Reflect.apply(fromCharCode, null, this.#units.subarray(from, Math.min(length, from + CHUNK)));
    }
    return text;
  }
}
