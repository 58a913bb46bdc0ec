// From a chosen action to the inputs that carry it out.
import { FRAME_MS } from "../clock/clock.js";

/** @import { Input, Point } from "../input/controls.js" */

/**
 * An action's fixed parts; the sandbox works out those that are expressions.
 * @typedef {object} Action
 * @property {string} id
 * @property {string[]} keys
 * @property {boolean} touch
 * @property {{click?: Point, pointer?: Point, move?: Point, from?: Point, to?: Point, look?: any}} points
 */

const DRAG_MOVES = 3;

/** @param {Action} action @param {Action["points"]} [aimed] @returns {{afterMs: number, input: Input}[]} */
export function inputsFor({ keys, touch, points }, aimed) {
  const { click, pointer, move, look, from, to } = { ...points, ...aimed };
  const finger = touch || undefined;
  if (!from || !to)
    return [{ afterMs: 0, input: { keys, pointer: pointer ?? null, move, look, click, touch: finger } }];

  /** @type {Input[]} */
  const inputs = [{ keys, pointer: null }];
  for (let part = 0; part <= DRAG_MOVES; part++) {
    const share = part / DRAG_MOVES;
    inputs.push({
      pointer: { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share },
      touch: finger,
    });
  }
  inputs.push({ pointer: null });
  // A frame passes between the moves, for games that poll the pointer.
  return inputs.map((input, index) => ({ afterMs: Math.max(0, index - 1) * FRAME_MS, input }));
}
