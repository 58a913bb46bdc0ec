// The part of an exported autopilot that watches a page and presses its keys, on the page's own clock.
import { installAdapters } from "../adapters/index.js";
import { Controls } from "../runtime/input/controls.js";
import { Dispatcher } from "../runtime/input/dispatch.js";
import { firesAgain, inputsFor } from "../runtime/loop/actions.js";
import { scope } from "../runtime/native.js";
import { coordinates, filledIn } from "../runtime/sandbox/answers.js";
import { withoutCounters } from "../runtime/sandbox/guard.js";

/**
 * @typedef {object} HandsConfig
 * @property {ReturnType<typeof import("./brain.js").main>} brain
 * @property {() => unknown} read
 * @property {((state: any) => unknown) | null} askWhen
 * @property {import("../runtime/loop/actions.js").Action[]} actions
 * @property {Record<string, (state: any) => any>[]} aims each action's expressions, by field
 * @property {import("../runtime/sandbox/policy.js").Verb[][]} chains each action's verbs
 * @property {Record<string, () => (...args: unknown[]) => void>} verbs
 * @property {import("../adapters/index.js").AdapterConfig} adapters
 * @property {ConstructorParameters<typeof Controls>[0]} controls
 * @property {{tickMs: number, onChange: boolean, maxHoldMs: number}} timing
 */

// A frame that comes this much before a step is due takes it, or the step would be a whole frame late.
const EARLY_MS = 4;

/** One stretch of play, from `start` to `stop`. */
class Flight {
  #memory = {};
  #action = -1;
  #signature = "";
  #nextMs = 0;
  #decidedMs = 0;
  /** @type {{atMs: number, input: import("../runtime/input/controls.js").Input}[]} */
  #queue = [];
  #dispatcher = new Dispatcher();
  #config;
  #controls;

  /** @param {HandsConfig} config */
  constructor(config) {
    this.#config = config;
    this.#controls = new Controls(config.controls);
  }

  /** @param {number} nowMs */
  frame(nowMs) {
    if (!this.#queue.length && nowMs >= this.#nextMs - EARLY_MS) this.#step(nowMs);
    while (this.#queue.length && this.#queue[0].atMs <= nowMs + EARLY_MS) {
      this.#send(this.#queue.splice(0, 1)[0].input);
    }
  }

  release() {
    this.#send({ keys: [], pointer: null });
  }

  /** @param {number} nowMs */
  #step(nowMs) {
    const { brain, read, askWhen, actions, timing } = this.#config;
    this.#nextMs = nowMs + timing.tickMs / (timing.onChange ? 3 : 1);
    const state = brain.extract(read(), this.#memory, nowMs);
    const first = this.#action < 0;
    if (timing.onChange) {
      const signature = JSON.stringify(state, withoutCounters);
      if (!first && signature === this.#signature && nowMs - this.#decidedMs < timing.maxHoldMs) return;
      this.#signature = signature;
    }
    this.#decidedMs = nowMs;
    if (!first && askWhen && !askWhen(state)) return;
    const action = brain.actions.indexOf(brain.decide(state));
    if (action === this.#action && !firesAgain(actions[action])) return;
    this.#action = action;
    const inputs = inputsFor(actions[action], this.#aim(action, state));
    this.#queue = inputs.map(({ afterMs, input }) => ({ atMs: nowMs + afterMs, input }));
  }

  /** @param {number} action @param {unknown} state */
  #aim(action, state) {
    const points = Object.entries(this.#config.aims[action])
      .map(([field, aim]) => [field, coordinates(aim(state), field === "look" ? ["dx", "dy"] : ["x", "y"])])
      .filter(([, point]) => point);
    return { ...Object.fromEntries(points), verbs: filledIn(this.#config.chains[action], state) };
  }

  /** @param {import("../runtime/input/controls.js").Input} input */
  #send(input) {
    for (const { name, args } of input.verbs ?? []) this.#config.verbs[name]()(...args);
    for (const stroke of this.#controls.plan(input)) this.#dispatcher.send(stroke);
  }
}

/** @param {HandsConfig} config */
export function main(config) {
  scope.__ibgamer ??= installAdapters(config.adapters, false).adapters;
  /** @type {Flight | null} */
  let current = null;

  function stop() {
    const flight = current;
    current = null;
    flight?.release();
  }

  function start() {
    stop();
    const flight = new Flight(config);
    /** @type {number | undefined} */
    let beganMs;
    /** @param {number} nowMs */
    function tick(nowMs) {
      if (current !== flight) return;
      requestAnimationFrame(tick);
      beganMs ??= nowMs;
      flight.frame(nowMs - beganMs);
    }
    current = flight;
    requestAnimationFrame(tick);
  }

  return { start, stop, isPlaying: () => current !== null };
}
