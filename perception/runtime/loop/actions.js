// From a chosen action to the inputs that carry it out.
import { FRAME_MS } from "../clock/clock.js";

/** @import { Input, Point } from "../input/controls.js" */

/**
 * An action's fixed parts; the sandbox works out those that are expressions.
 * @typedef {object} Action
 * @property {string} id
 * @property {string[]} keys
 * @property {boolean} touch
 * @property {boolean} aims some of its parts are expressions or verbs
 * @property {{click?: Point, pointer?: Point, move?: Point, from?: Point, to?: Point, look?: any, verbs?: Input["verbs"]}} points
 */

const DRAG_MOVES = 3;
// The most that a replay file holds.
const MAX_LOOK = 10000;

/** @param {number} value @param {number} low @param {number} high */
function within(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** Whether choosing it while it is in force does something. @param {Action} action */
export function firesAgain({ aims, points }) {
  return aims || Boolean(points.click || points.look || points.from);
}

/** Whether it only lets go of what `held` holds. @param {Action} action @param {Action} [held] */
export function releases({ keys, aims, points }, held) {
  return !aims && !Object.keys(points).length && keys.every((key) => held?.keys.includes(key));
}

/** @param {Action} action @param {Action["points"]} [aimed] @returns {{afterMs: number, input: Input}[]} */
export function inputsFor({ keys, touch, points }, aimed) {
  const { click, pointer, move, look: turn, from, to, verbs } = { ...points, ...aimed };
  const look = turn && { dx: within(turn.dx, -MAX_LOOK, MAX_LOOK), dy: within(turn.dy, -MAX_LOOK, MAX_LOOK) };
  const finger = touch || undefined;
  if (!from || !to)
    return [
      { afterMs: 0, input: { keys, pointer: pointer ?? null, move, look, click, touch: finger, verbs } },
    ];

  /** @type {Input[]} */
  const inputs = [{ keys, pointer: null, verbs }];
  for (let part = 0; part <= DRAG_MOVES; part++) {
    const between = (/** @type {"x" | "y"} */ axis) =>
      within(from[axis] + ((to[axis] - from[axis]) * part) / DRAG_MOVES, 0, 1);
    inputs.push({ pointer: { x: between("x"), y: between("y") }, touch: finger });
  }
  inputs.push({ pointer: null });
  // A frame passes between the moves, for games that poll the pointer.
  return inputs.map((input, index) => ({ afterMs: Math.max(0, index - 1) * FRAME_MS, input }));
}
