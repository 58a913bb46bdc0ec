import { define, scope, wrap } from "./native.js";
import { Stream, streamStart } from "./random.js";

/**
 * Seeds `Math.random` from one stream and `crypto` from the next.
 * @param {number} seed @param {number} first 1 in a document; each worker has a pair of its own
 */
export function seedRandomness(seed, first) {
  const numbers = new Stream(streamStart(seed, first));
  const secrets = new Stream(streamStart(seed, first + 1));
  define(Math, "random", () => numbers.fraction());

  /** @param {Uint8Array} bytes */
  function fill(bytes) {
    let word = 0;
    for (let i = 0; i < bytes.length; i++) {
      word = i % 4 ? word >>> 8 : secrets.uint32();
      bytes[i] = word;
    }
    return bytes;
  }

  wrap(
    scope.Crypto.prototype,
    "getRandomValues",
    (original) =>
      function (array) {
        original.call(this, array); // It throws for the wrong kind or size of array.
        fill(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
        return array;
      },
  );
  wrap(scope.Crypto.prototype, "randomUUID", () => () => {
    const bytes = fill(new Uint8Array(16));
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    const hex = [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
    return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  });
}
