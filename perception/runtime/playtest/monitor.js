// Follows an author's invariants and milestones through one game.
import { describe } from "../native.js";

/**
 * @typedef {object} Check
 * @property {"always" | "never" | "eventually" | "reached"} mode
 * @property {string} test
 * @property {string | null} when starts the time that `eventually` has; without it, the game's start does
 * @property {number} withinMs
 * @property {boolean} page
 */

/** What `test` and `when` gave, or what one of them threw. @typedef {[boolean, boolean] | string} Reading */
/** @typedef {ReturnType<typeof newTally>} Tally */

/** @param {Check} check */
export function newTally({ mode, when }) {
  return {
    judged: 0,
    threw: 0,
    /** @type {string | null} */
    error: null,
    triggered: 0,
    /** Since when `eventually` has been waiting. @type {number | null} */
    sinceMs: mode === "eventually" && !when ? 0 : null,
    /** Where an invariant broke or a milestone was reached. @type {{step: number, gameMs: number} | null} */
    at: null,
  };
}

/** @param {(() => unknown)} test @param {(() => unknown) | null} when @returns {Reading} */
export function readCheck(test, when) {
  try {
    return [Boolean(test()), Boolean(when?.())];
  } catch (error) {
    return describe(error);
  }
}

/**
 * A step at which an expression throws is not judged.
 * @param {Check} check @param {Tally} tally @param {Reading} reading @param {number} step @param {number} gameMs
 * @returns {boolean} whether this is the step of `at`
 */
export function follow({ mode, withinMs }, tally, reading, step, gameMs) {
  if (tally.at) return false;
  if (typeof reading === "string") {
    tally.threw++;
    tally.error ??= reading;
    return false;
  }
  const [holds, starts] = reading;
  tally.judged++;
  let happens = mode === "always" ? !holds : holds;
  if (mode === "eventually") {
    if (starts && tally.sinceMs === null) {
      tally.triggered++;
      tally.sinceMs = gameMs;
    }
    if (holds) tally.sinceMs = null;
    happens = tally.sinceMs !== null && gameMs - tally.sinceMs >= withinMs;
  }
  if (happens) tally.at = { step, gameMs };
  return happens;
}
