// The part of an exported autopilot that needs no page: from a raw frame or a state to an action.
import { guard } from "../runtime/sandbox/guard.js";
import { heaviest, Mlp } from "../runtime/sandbox/mlp.js";

/**
 * @typedef {object} BrainConfig
 * @property {import("../runtime/sandbox/mlp.js").Model} model
 * @property {(raw: any, memory: object, info: {nowMs: number, lagMs: number}) => unknown} extractor
 */

/** @param {BrainConfig} config */
export function main({ model, extractor }) {
  const mlp = new Mlp(model);
  const ids = new Set(model.actions.map((id) => id.toLowerCase()));
  return {
    actions: model.actions,
    /** @param {unknown} raw @param {object} memory kept for the whole game @param {number} nowMs */
    extract: (raw, memory, nowMs) =>
      guard(plain(extractor(plain(raw), memory, { nowMs, lagMs: 0 })), ids, []),
    /** @param {unknown} state */
    logits: (state) => mlp.logits(state),
    /** @param {unknown} state */
    decide: (state) => model.actions[heaviest(mlp.logits(state))],
  };
}

/** As it was in training: a copy, through JSON. @param {unknown} value */
function plain(value) {
  return JSON.parse(JSON.stringify(value) ?? "null");
}
