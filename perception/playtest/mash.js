// A teacher that looks at nothing: it follows a list of actions, and then presses at random.
import { Stream } from "../runtime/random.js";

/**
 * @typedef {object} MashConfig
 * @property {string[]} first one for each decision
 * @property {boolean} repeats `first` starts again instead
 * @property {[string, number][]} weights of each action
 * @property {number} hold the usual number of decisions for which one stays chosen
 * @property {number} seed
 */

const LONG_HOLDS = 0.04;
const LONG_HOLD_FACTOR = 12;

/** @param {MashConfig} config */
export function main({ first, repeats, weights, hold, seed }) {
  const stream = new Stream(seed);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  let [step, left, chosen] = [0, 0, ""];
  return () => {
    if (repeats || step < first.length) return first[step++ % first.length];
    if (left-- > 0) return chosen;
    let ticket = stream.fraction() * total;
    for (const [id, weight] of weights) {
      chosen = id;
      ticket -= weight;
      if (ticket < 0) break;
    }
    const usual = stream.fraction() < LONG_HOLDS ? hold * LONG_HOLD_FACTOR : hold;
    left = Math.floor(stream.fraction() * (2 * usual - 1));
    return chosen;
  };
}
