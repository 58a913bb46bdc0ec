// Decides what follows each observation, by asking the sandbox or the driver.
import { realNow, stringify } from "../native.js";
import { inputsFor } from "./actions.js";
import { readScore } from "./reader.js";
import { subStepMs, timingFor } from "./timing.js";

/** @import { Journal } from "../journal.js" */
/** @import { Sandbox } from "../sandbox/client.js" */
/** @import { Outcome, PolicyConfig } from "../sandbox/policy.js" */
/** @import { Action } from "./actions.js" */
/** @import { Need, Position } from "./loop.js" */
/** @import { Observation } from "./reader.js" */

/**
 * @typedef {object} PlayerConfig
 * @property {PolicyConfig} policy
 * @property {Action[]} actions
 * @property {import("./timing.js").TimingConfig} timing
 * @property {number} maxHoldMs
 * @property {number} budgetMs
 * @property {number | null} maxScore
 */

const MAX_RESUMES = 3;

export class Player {
  /** Everything that must outlive the document. */
  state = {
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
  };
  /** The last observation's outcome, for a trace. @type {Outcome} */
  outcome = {};
  #question = { atMs: 0, lagMs: 0, realMs: 0 };
  #config;
  #sandbox;
  #journal;
  #timing;

  /** @param {PlayerConfig} config @param {Sandbox} sandbox @param {Journal} journal @param {any} carried */
  constructor(config, sandbox, journal, carried) {
    this.#config = config;
    this.#sandbox = sandbox;
    this.#journal = journal;
    // A new document has seen no key go down, so no action is in force.
    Object.assign(this.state, carried, { action: -1 });
    this.#timing = timingFor(config.timing, this.state.recent);
  }

  /** What the extractor was last told. */
  get lagMs() {
    return this.#question.lagMs;
  }

  /** @param {Observation} seen @param {Position} position @returns {Promise<Need | undefined>} */
  async follow(seen, position) {
    const { state } = this;
    const { budgetMs, maxScore, policy, timing } = this.#config;
    const nowMs = position.observedMs;
    const resumes = seen.waiting && state.resumes < MAX_RESUMES;
    const stops = seen.over || nowMs >= budgetMs || resumes;
    const lagMs = this.#timing.lag(nowMs);
    this.#question = { atMs: nowMs, lagMs, realMs: timing.clock === "live" ? realNow() : 0 };
    const error = seen.readError === undefined ? "" : `"readError":${stringify(seen.readError)},`;
    const decide = stops || state.person ? "never" : this.#whenToDecide(nowMs);
    const question = `{"decide":"${decide}","info":{"lagMs":${lagMs},"nowMs":${nowMs}},${error}"raw":${seen.raw}}`;
    /** @type {Outcome} */
    const outcome = await this.#sandbox.call(question);
    this.#record(outcome);
    if (!error && outcome.errors?.[0][0] !== "extractor") state.states++;
    if (outcome.reading) readScore({ over: outcome.reading.over, score: outcome.reading.score }, seen);

    if (maxScore !== null && seen.score >= maxScore) return { need: "end", ended: "won" };
    if (seen.over) return { need: "end", ended: "game-over" };
    if (nowMs >= budgetMs) return { need: "end", ended: "time-up" };
    if (!seen.waiting) state.resumes = 0;
    if (outcome.due) state.repeats = outcome.unchanged && state.action >= 0 ? state.repeats + 1 : 0;
    if (resumes) {
      state.resumes++;
      state.action = -1;
      position.queue.push({ atMs: nowMs, input: { keys: [], pointer: null } }, { atMs: nowMs, resume: true });
    } else if (state.person) {
      position.nextMs = nowMs + timing.tickMs;
      state.steps++;
    } else if (!outcome.due) position.nextMs = nowMs + subStepMs(timing.tickMs);
    else if (outcome.asked && policy.engine === "host" && outcome.action === undefined) {
      const held = this.#config.actions[state.action]?.id;
      return { need: "decision", state: outcome.state, lagMs, held, repeats: state.repeats };
    } else this.#act(outcome, position);
  }

  /** Takes the driver's answer. @param {number | null} action @param {Position} position */
  async answer(action, position) {
    /** @type {Outcome} */
    let outcome = { ...this.outcome, errors: undefined, stripped: undefined, action: action ?? undefined };
    if (action !== null && Object.keys(this.#config.policy.actions[action].aims).length) {
      outcome = { ...outcome, ...(await this.#sandbox.call(stringify({ chosen: action }))) };
    }
    this.#record(outcome);
    this.#act(outcome, position);
  }

  /** All keys are about to be released. @param {boolean} person */
  handOver(person) {
    Object.assign(this.state, { person, action: -1 });
  }

  /** @param {number} nowMs */
  #whenToDecide(nowMs) {
    const { action, decidedMs } = this.state;
    const { policy, maxHoldMs } = this.#config;
    if (action < 0 && policy.engine !== "idle") return "first";
    return policy.onChange && this.state.steps && nowMs - decidedMs < maxHoldMs ? "changed" : "due";
  }

  /** @param {Outcome} outcome */
  #record(outcome) {
    this.outcome = outcome;
    for (const [script, message] of outcome.errors ?? []) this.#journal.note(`${script}-error`, message);
    for (const key of outcome.stripped ?? []) this.#journal.note("stripped", key);
  }

  /** @param {Outcome} outcome @param {Position} position */
  #act({ asked, action, aimed }, position) {
    const { state } = this;
    const { actions, policy, timing } = this.#config;
    const { atMs, lagMs, realMs } = this.#question;
    let busyMs = asked ? this.#timing.landing(lagMs, realMs && Math.ceil(realNow() - realMs)) : 0;
    if (asked) state.asked++;
    if (action !== undefined) {
      const chosen = actions[action];
      const { click, look, from } = chosen.points;
      if (action !== state.action || aimed || click || look || from) {
        const landsMs = atMs + busyMs;
        for (const { afterMs, input } of inputsFor(chosen, aimed)) {
          position.queue.push({ atMs: landsMs + afterMs, input });
          busyMs = landsMs + afterMs - atMs;
        }
      }
      if (action !== state.action) state.repeats = 0;
      state.action = action;
      state.actions[chosen.id] = (Object.hasOwn(state.actions, chosen.id) ? state.actions[chosen.id] : 0) + 1;
    }
    const tickMs = policy.onChange ? subStepMs(timing.tickMs) : timing.tickMs;
    position.nextMs = atMs + Math.max(tickMs, busyMs) + this.#timing.overhead(state.steps);
    state.decidedMs = atMs;
    state.steps++;
  }
}
