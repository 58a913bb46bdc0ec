// Reads the raw frame and the score from the page.
import { describe, notCompiled, scope, stringify } from "../native.js";
import { MAX_RAW_CHARACTERS } from "../sandbox/channel.js";
import { ScriptFailure } from "../sandbox/client.js";

const evaluate = scope.eval;
const MAX_SCORE_CHARACTERS = 20000;

/**
 * @typedef {object} Observation
 * @property {string} raw JSON
 * @property {unknown} [given] the raw frame as the page gave it
 * @property {unknown} [scored] and the score
 * @property {string} [readError]
 * @property {string} reading the score expression's result, as JSON
 * @property {string} [scoreError]
 * @property {number} score
 * @property {boolean} over
 * @property {boolean} waiting
 */

/** A page expression as a function. @param {string} field @param {string} source @returns {() => any} */
export function compileExpression(field, source) {
  try {
    return evaluate(`(function () { return (${source.replace(/[\s;]+$/, "")}\n); })`);
  } catch (error) {
    throw new ScriptFailure(field, notCompiled(error));
  }
}

export class Reader {
  #read;
  #score;

  /** @param {string} read @param {string | null} score */
  constructor(read, score) {
    this.#read = compileExpression("perception.read", read);
    this.#score = score === null ? null : compileExpression("score.expression", score);
  }

  /** @returns {Observation} */
  observe() {
    /** @type {Observation} */
    const seen = { raw: "null", reading: "null", score: 0, over: false, waiting: false };
    try {
      const given = this.#read();
      seen.raw = bounded(given, MAX_RAW_CHARACTERS);
      seen.given = given;
    } catch (error) {
      seen.readError = describe(error);
    }
    try {
      if (this.#score) readScore(this.#score(), seen);
    } catch (error) {
      seen.scoreError = describe(error);
    }
    return seen;
  }
}

/** @param {unknown} value @param {number} limit */
function bounded(value, limit) {
  const text = stringify(value) ?? "null";
  if (text.length <= limit) return text;
  throw new RangeError(`it gave ${text.length} characters of JSON; the limit is ${limit}`);
}

/** @param {any} result @param {Observation} seen */
export function readScore(result, seen) {
  if (typeof result !== "object" || result === null) {
    seen.scoreError = `it gave ${describe(result)}, not an object such as {score: 12, over: false}`;
    return;
  }
  seen.over = Boolean(result.over);
  seen.waiting = result.waiting === true;
  if (Number.isFinite(result.score)) seen.score = result.score;
  else if ("score" in result)
    seen.scoreError = `its score is ${typeof result.score} ${describe(result.score)}, not a number`;
  seen.reading = bounded(result, MAX_SCORE_CHARACTERS);
  seen.scored = result;
}
