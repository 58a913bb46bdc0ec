// When the score comes from the state, a new extractor could award itself points. In training, the extractor
// of the version to beat runs beside it and has the last word.
import { parse, stringify } from "../native.js";
import { Stream, streamStart } from "../random.js";

/** @import { Scripts } from "./scripts.js" */

export class Scorer {
  #extract;
  #scripts;
  #stream;

  /** @param {Function} extract @param {Scripts} scripts @param {number} seed @param {object} memory */
  constructor(extract, scripts, seed, memory) {
    this.#extract = extract;
    this.#scripts = scripts;
    this.#stream = new Stream(streamStart(seed, 1));
    this.memory = memory;
  }

  /**
   * @param {{extractor: string, params: Record<string, number>}} config
   * @param {Scripts} scripts @param {number} seed @param {object} [memory]
   */
  static async compile({ extractor, params }, scripts, seed, memory = {}) {
    return new Scorer(await scripts.evaluate("extractor", extractor, params), scripts, seed, memory);
  }

  /** @param {import("./policy.js").Question} question @returns {{over: boolean, score: any} | undefined} */
  read({ raw, readError, info }) {
    if (readError !== undefined) return undefined;
    try {
      this.#scripts.enter("extractor", () => this.#stream.fraction(), info.nowMs);
      const state = this.#extract(parse(stringify(raw)), this.memory, { ...info });
      return parse(stringify({ over: Boolean(state?.over), score: state?.score }));
    } catch {
      return undefined;
    }
  }
}
