// The shared memory through which the page and the sandbox talk: a third of the cost of messages.
import { scope } from "../native.js";

/** Slots of the header. */
export const ASKED = 0;
export const ANSWERED = 1;
export const RUNNING = 2;
const LENGTH = 3;
const HEADER_BYTES = 16;

/** What the `RUNNING` slot can name. */
export const SCRIPTS = ["extractor", "askWhen", "teacher", "aim", "expect"];
export const MAX_RAW_CHARACTERS = 2_000_000;
const CAPACITY = 3 * MAX_RAW_CHARACTERS + 65536;

const SharedMemory = scope.SharedArrayBuffer;

export class Channel {
  #encoder = new TextEncoder();
  #decoder = new TextDecoder();
  // Text cannot be encoded into shared memory, nor decoded from it.
  #scratch = new Uint8Array(CAPACITY);
  #bytes;

  /** @param {SharedArrayBuffer} memory */
  constructor(memory = new SharedMemory(HEADER_BYTES + CAPACITY)) {
    this.memory = memory;
    this.header = new Int32Array(memory, 0, HEADER_BYTES / 4);
    this.#bytes = new Uint8Array(memory, HEADER_BYTES);
  }

  /** Writes `text`, sets `slot` to `sequence` and wakes the other side. */
  send(/** @type {string} */ text, /** @type {number} */ slot, /** @type {number} */ sequence) {
    const { written } = this.#encoder.encodeInto(text, this.#scratch);
    this.#bytes.set(this.#scratch.subarray(0, written));
    this.header[LENGTH] = written;
    Atomics.store(this.header, slot, sequence);
    Atomics.notify(this.header, slot);
  }

  receive() {
    const length = this.header[LENGTH];
    this.#scratch.set(this.#bytes.subarray(0, length));
    return this.#decoder.decode(this.#scratch.subarray(0, length));
  }
}
