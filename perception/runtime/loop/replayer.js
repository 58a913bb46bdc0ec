// Takes a player's place in the loop, and does what a replay recorded.

/** @import { Need, Position, Scheduled } from "./loop.js" */

/**
 * @typedef {object} Script
 * @property {[number, number][]} observed runs of observations: the time since the one before, and how many
 * @property {(Scheduled & {after: number})[]} inputs `after` counts the observations that came first
 */

export class Replayer {
  state = { run: 0, used: 1, input: 0 };
  outcome = {};
  lagMs = 0;
  info = undefined;
  awaitsAnswers = false;
  #script;

  /** @param {Script} script @param {any} carried */
  constructor(script, carried) {
    this.#script = script;
    Object.assign(this.state, carried);
  }

  /** @param {unknown} _seen @param {Position} position @returns {Need | undefined} */
  follow(_seen, position) {
    const { state } = this;
    const { observed, inputs } = this.#script;
    if (state.used >= observed[state.run][1]) {
      state.run++;
      state.used = 0;
    }
    if (state.run === observed.length) return { need: "end", ended: "time-up" };
    state.used++;
    position.nextMs = position.observedMs + observed[state.run][0];
    while (inputs[state.input]?.after === position.observations) position.queue.push(inputs[state.input++]);
  }
}
