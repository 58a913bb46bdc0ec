// What a player has done so far: everything of it that must outlive the document.
import { firesAgain, inputsFor } from "./actions.js";

/** @import { Action } from "./actions.js" */
/** @typedef {ReturnType<typeof startingProgress>} Progress */

export function startingProgress() {
  return {
    steps: 0,
    /** The action in force, or -1. */
    action: -1,
    /** How many decisions in a row have found the state unchanged under that action. */
    repeats: 0,
    decidedMs: 0,
    resumes: 0,
    asked: 0,
    states: 0,
    /** @type {Record<string, number>} */
    actions: {},
    /** @type {number[]} */
    recent: [],
    /** A person has the controls. */
    person: false,
    /** How far the recorded inputs that lead up to its play have come. @type {object | null} */
    lead: null,
  };
}

/**
 * Queues an action's inputs, unless it is in force already.
 * @param {Progress} progress @param {Action[]} actions @param {import("./planner.js").Move} move
 * @param {import("./loop.js").Scheduled[]} queue
 * @returns {number} when its last input lands
 */
export function play(progress, actions, { action, aimed, atMs }, queue) {
  if (action === progress.action && !firesAgain(actions[action])) return atMs;
  if (action !== progress.action) progress.repeats = 0;
  progress.action = action;
  const inputs = inputsFor(actions[action], aimed);
  for (const { afterMs, input } of inputs) queue.push({ atMs: atMs + afterMs, input });
  return atMs + inputs[inputs.length - 1].afterMs;
}

/** @param {Progress} progress @param {Action[]} actions @param {(number | null)[]} answers */
export function count({ actions: counts }, actions, answers) {
  for (const answer of answers) {
    if (answer === null) continue;
    const { id } = actions[answer];
    counts[id] = (Object.hasOwn(counts, id) ? counts[id] : 0) + 1;
  }
}
