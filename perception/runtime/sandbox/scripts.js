// Compiles and runs profile scripts in a realm that has the language and nothing else.
import { EPOCH, installDate } from "../clock/date.js";
import { turn } from "../clock/turns.js";
import { define, scope } from "../native.js";

const LANGUAGE = new Set(
  `globalThis undefined NaN Infinity Object Function Array Number String Boolean Symbol BigInt Math JSON Date
  RegExp Map Set WeakMap WeakSet Promise Proxy Reflect Iterator ArrayBuffer DataView Int8Array Uint8Array
  Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float16Array Float32Array Float64Array
  BigInt64Array BigUint64Array Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError
  URIError isFinite isNaN parseFloat parseInt decodeURI decodeURIComponent encodeURI encodeURIComponent
  escape unescape`.split(/\s+/),
);

const importScripts = scope.importScripts.bind(scope);
const createUrl = URL.createObjectURL;

/** Removes every global that is not part of the language, inherited ones too. */
export function lockDown() {
  for (let object = scope; object !== Object.prototype; object = Object.getPrototypeOf(object)) {
    for (const name of Object.getOwnPropertyNames(object)) {
      if (!LANGUAGE.has(name)) Reflect.deleteProperty(object, name);
    }
  }
}

export class Scripts {
  /** Game time, as the running script's `Date` tells it. */
  nowMs = 0;
  /** The running script's `Math.random`. */
  random = () => 0;
  #announce;

  /** @param {(name: string) => void} announce tells the watchdog which script runs */
  constructor(announce) {
    this.#announce = announce;
    installDate(() => EPOCH + this.nowMs);
    define(Math, "random", () => this.random());
  }

  /**
   * The value of an expression, which sees the profile's `params`.
   * @param {string} name @param {string} source @param {Record<string, number>} params
   */
  async evaluate(name, source, params) {
    this.#announce(name);
    const text = `globalThis.compiled = function (params) { return (${source}\n); };`;
    importScripts(createUrl(new Blob([text], { type: "text/javascript" })));
    const { compiled } = scope;
    delete scope.compiled;
    const value = compiled(Object.freeze({ ...params }));
    await turn();
    if (typeof value !== "function") throw new Error(`it is ${typeof value}, not a function`);
    return value;
  }

  /** Names the script that runs next and gives it its randomness and time. */
  enter(/** @type {string} */ name, /** @type {() => number} */ random, nowMs = 0) {
    this.#announce(name);
    this.random = random;
    this.nowMs = nowMs;
  }
}
