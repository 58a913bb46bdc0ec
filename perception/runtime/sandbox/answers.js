// Checks what a profile's scripts give back.
import { stringify } from "../native.js";

/** @param {any} answer an action's id, or weights by id @param {{id: string}[]} actions */
export function weightsOf(answer, actions) {
  const weights = actions.map(({ id }) => {
    const weight = typeof answer === "string" ? Number(answer === id) : answer?.[id];
    return typeof weight === "number" && weight > 0 && weight < Infinity ? weight : 0;
  });
  if (weights.some(Boolean)) return weights;
  const ids = actions.map(({ id }) => id).join(", ");
  throw new TypeError(
    `it answered ${stringify(answer)?.slice(0, 100)}, which chooses none of the actions (${ids})`,
  );
}

/** @param {any} value @param {string[]} names @returns {object | undefined} nothing when there is no target */
export function coordinates(value, names) {
  if (value === null || value === undefined) return undefined;
  if (!names.every((name) => Number.isFinite(value[name]))) {
    throw new TypeError(`it gave ${stringify(value)?.slice(0, 100)}, not {${names.join(", ")}}`);
  }
  const bound = (/** @type {string} */ name) =>
    name.length === 1 ? Math.min(1, Math.max(0, value[name])) : Math.round(value[name]);
  return Object.fromEntries(names.map((name) => [name, bound(name)]));
}

/**
 * The verbs whose paths all lead to a value, with those values after their own arguments.
 * @param {import("./policy.js").Verb[]} verbs @param {unknown} state
 */
export function filledIn(verbs, state) {
  const follow = (/** @type {any} */ value, /** @type {string} */ key) =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key) ? value[key] : null;
  return verbs.flatMap(({ name, args, paths }) => {
    const values = paths.map((keys) => keys.reduce(follow, state));
    return values.includes(null) ? [] : [{ name, args: [...args, ...values] }];
  });
}

/** @param {any} state @param {number} count @returns {unknown[]} */
export function slotsOf(state, count) {
  if (Array.isArray(state?.slots) && state.slots.length === count) return state.slots;
  throw new TypeError(
    `its state has no \`slots\` with a state for each of the ${count} \`info.slots\`; \`ibgamer train --plan\` adds them`,
  );
}
