// A game's `start` steps as a person thinks of them: a key, a click or a wait, each with the pause after it.
import { h } from "../lib/dom.js";
import { keycap } from "../parts/controls.js";

/** @import { Point, Step } from "../types.js" */
/** @typedef {Step[]} Move */

// A key is held for a while, because a menu may only poll it.
const HOLD_MS = 160;
const REST_MS = 480;
const WAIT_MS = 1000;

/** @param {string} code @returns {Move} */
export const keyMove = (code) => [
  { hold: [code], advanceMs: HOLD_MS },
  { hold: [], advanceMs: REST_MS },
];

/** @param {Point} point @returns {Move} */
export const clickMove = (point) => [{ click: point, advanceMs: HOLD_MS + REST_MS }];

/** @returns {Move} */
export const waitMove = () => [{ advanceMs: WAIT_MS }];

/** @param {Step[]} steps @returns {Move[]} */
export function movesOf(steps) {
  /** @type {Move[]} */
  const moves = [];
  for (const step of steps) {
    const releases = step.hold?.length === 0 && !step.press?.length && !step.click;
    if (releases && moves.length) moves[moves.length - 1].push(step);
    else moves.push([step]);
  }
  return moves;
}

/** @param {Move} move */
export const keysOf = ([{ hold = [], press = [] }]) => [...hold, ...press];

/** @param {Move} move @returns {Point | null} */
export const pointOf = ([{ click }]) => (click === true ? { x: 0.5, y: 0.5 } : click || null);

/** @param {Move} move */
export function describe(move) {
  const [keys, point] = [keysOf(move), pointOf(move)];
  if (keys.length) return h("span", "", "Press ", keys.map(keycap));
  if (point) return h("span", "", `Click at ${Math.round(point.x * 100)} %, ${Math.round(point.y * 100)} %`);
  return h("span", "", `Wait ${(move[0].advanceMs ?? 0) / 1000} s`);
}
