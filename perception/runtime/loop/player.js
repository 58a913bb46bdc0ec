// Decides what follows each observation, by asking the sandbox or the driver.
import { realNow, stringify } from "../native.js";
import { Planner } from "./planner.js";
import { count, play, startingProgress } from "./progress.js";
import { readScore } from "./reader.js";
import { Replayer } from "./replayer.js";
import { subStepMs, timingFor } from "./timing.js";

/** @import { Journal } from "../journal.js" */
/** @import { Sandbox } from "../sandbox/client.js" */
/** @import { Outcome, PolicyConfig } from "../sandbox/policy.js" */
/** @import { Action } from "./actions.js" */
/** @import { Answer, Need, Position } from "./loop.js" */
/** @import { Observation } from "./reader.js" */

/**
 * @typedef {object} PlayerConfig
 * @property {PolicyConfig} policy
 * @property {Action[]} actions
 * @property {import("./timing.js").TimingConfig} timing
 * @property {import("./planner.js").PlanConfig | null} plan
 * @property {import("./replayer.js").Script | null} [lead] recorded inputs, from whose end it plays on
 * @property {number} maxHoldMs
 * @property {number} budgetMs
 * @property {number | null} maxScore
 */

const MAX_RESUMES = 3;

export class Player {
  state = startingProgress();
  /** The last observation's outcome, for a trace. @type {Outcome} */
  outcome = {};
  /** In plan mode, what the extractor was last told, as JSON. @type {string | undefined} */
  info;
  #question = { atMs: 0, lagMs: 0, realMs: 0 };
  #config;
  #sandbox;
  #journal;
  #timing;
  #planner;
  #lead;
  #leadSteps;

  /** @param {PlayerConfig} config @param {Sandbox} sandbox @param {Journal} journal @param {any} carried */
  constructor(config, sandbox, journal, carried) {
    this.#config = config;
    this.#sandbox = sandbox;
    this.#journal = journal;
    // A new document has seen no key go down, so no action is in force.
    Object.assign(this.state, carried, { action: -1 });
    this.#lead = config.lead && new Replayer(config.lead, this.state.lead);
    this.#leadSteps = config.lead?.observed.reduce((sum, [, count]) => sum + count, 0) ?? 0;
    this.state.lead = this.#lead?.state ?? null;
    this.#timing = timingFor(config.timing, this.state.recent);
    this.#planner =
      config.plan && new Planner(config, this.#timing, sandbox, (outcome) => this.#note(outcome));
  }

  /** Whether time passes while the driver works on its answers. */
  get awaitsAnswers() {
    return this.#config.timing.clock === "live" && this.#planner?.awaitsAnswers === true;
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
    const led = position.observations < this.#leadSteps;
    const resumes = seen.waiting && state.resumes < MAX_RESUMES;
    const stops = led || seen.over || nowMs >= budgetMs || resumes;
    const lagMs = this.#timing.lag(nowMs);
    this.#question = { atMs: nowMs, lagMs, realMs: timing.clock === "live" ? realNow() : 0 };
    const error = seen.readError === undefined ? "" : `"readError":${stringify(seen.readError)},`;
    if (this.#planner) {
      await this.#planner.receive(nowMs);
      this.info = stringify(this.#planner.info(nowMs, lagMs));
    }
    const info = this.info ?? `{"lagMs":${lagMs},"nowMs":${nowMs}}`;
    const decide = stops || state.person ? "never" : this.#whenToDecide(nowMs);
    const question = `{"decide":"${decide}","info":${info},"score":${seen.score},${error}"raw":${seen.raw}}`;
    /** @type {Outcome} */
    const outcome = await this.#sandbox.call(question);
    this.#record(outcome);
    // In plan mode, only a frame that is asked about is checked for its slots.
    if (!error && outcome.errors?.[0][0] !== "extractor" && (!this.#planner || outcome.due)) state.states++;
    if (outcome.reading) readScore({ over: outcome.reading.over, score: outcome.reading.score }, seen);

    const end = { need: "end", state: outcome.state };
    if (maxScore !== null && seen.score >= maxScore) return { ...end, ended: "won" };
    if (seen.over) return { ...end, ended: "game-over" };
    if (led) return this.#lead?.follow(seen, position);
    if (nowMs >= budgetMs) return { ...end, ended: "time-up" };
    if (!seen.waiting) state.resumes = 0;
    if (outcome.due) state.repeats = outcome.unchanged && state.action >= 0 ? state.repeats + 1 : 0;
    if (resumes) {
      state.resumes++;
      this.handOver(state.person);
      position.queue.push({ atMs: nowMs, input: { keys: [], pointer: null } }, { atMs: nowMs, resume: true });
    } else if (state.person) {
      position.nextMs = nowMs + timing.tickMs;
      state.steps++;
    } else if (this.#planner) return this.#plan(this.#planner, outcome, position);
    else if (!outcome.due) position.nextMs = nowMs + subStepMs(timing.tickMs);
    else if (outcome.asked && policy.engine === "host" && outcome.action === undefined) {
      const { steps, action, repeats } = state;
      const held = this.#config.actions[action]?.id;
      return { need: "decision", question: steps, state: outcome.state, lagMs, held, repeats };
    } else this.#act(outcome, position);
  }

  /** Takes the driver's answer. @param {Answer} answer @param {number} nowMs @param {Position} position */
  async answer({ question, action, plan, tookMs }, nowMs, position) {
    if (this.#planner) {
      const answers = this.#planner.answer(question, plan ?? null, Math.ceil(tookMs), nowMs);
      count(this.state, this.#config.actions, answers);
      return this.#playPlan(this.#planner, nowMs, position);
    }
    /** @type {Outcome} */
    let outcome = { ...this.outcome, errors: undefined, stripped: undefined, action: action ?? undefined };
    if (action !== null && this.#config.actions[action].aims) {
      outcome = { ...outcome, ...(await this.#sandbox.call(stringify({ chosen: action }))) };
    }
    this.#record(outcome);
    this.#act(outcome, position);
  }

  /** All keys are about to be released. @param {boolean} person */
  handOver(person) {
    Object.assign(this.state, { person, action: -1 });
    this.#planner?.reset();
  }

  /** @param {number} nowMs */
  #whenToDecide(nowMs) {
    const { action, decidedMs } = this.state;
    const { policy, maxHoldMs } = this.#config;
    if (this.#planner) return this.#planner.whenToDecide(nowMs);
    if (action < 0 && policy.engine !== "idle") return "first";
    return policy.onChange && this.state.steps && nowMs - decidedMs < maxHoldMs ? "changed" : "due";
  }

  /** @param {Outcome} outcome */
  #record(outcome) {
    this.outcome = outcome;
    this.#note(outcome);
  }

  /** @param {Outcome} outcome */
  #note(outcome) {
    for (const [script, message] of outcome.errors ?? []) this.#journal.note(`${script}-error`, message);
    for (const key of outcome.stripped ?? []) this.#journal.note("stripped", key);
  }

  /** @param {Planner} planner @param {Outcome} outcome @param {Position} position @returns {Promise<Need | undefined>} */
  async #plan(planner, outcome, position) {
    const { state } = this;
    const { atMs, lagMs, realMs } = this.#question;
    const question = state.steps;
    const forDriver = outcome.plan?.includes(-1);
    if (outcome.due) state.steps++;
    if (outcome.asked) {
      state.asked++;
      planner.ask(question, atMs, lagMs, outcome);
    }
    if (outcome.asked && !forDriver) {
      const plan = planner.answer(question, null, realMs && Math.ceil(realNow() - realMs), atMs);
      count(state, this.#config.actions, plan);
      outcome.action = plan[0] ?? undefined;
    }
    await this.#playPlan(planner, atMs, position);
    if (forDriver) return { need: "plan", question, state: outcome.state, lagMs };
  }

  /** @param {Planner} planner @param {number} nowMs @param {Position} position */
  async #playPlan(planner, nowMs, position) {
    for (const move of await planner.advance(nowMs, position)) {
      // Behind a drag that is still under way.
      const atMs = Math.max(nowMs, position.queue.at(-1)?.atMs ?? 0);
      play(this.state, this.#config.actions, { ...move, atMs }, position.queue);
    }
  }

  /** @param {Outcome} outcome @param {Position} position */
  #act({ asked, action, aimed }, position) {
    const { state } = this;
    const { actions, policy, timing } = this.#config;
    const { atMs, lagMs, realMs } = this.#question;
    let busyMs = asked ? this.#timing.landing(lagMs, realMs && Math.ceil(realNow() - realMs)) : 0;
    if (asked) state.asked++;
    if (action !== undefined) {
      busyMs = play(state, actions, { action, aimed, atMs: atMs + busyMs }, position.queue) - atMs;
      count(state, actions, [action]);
    }
    const tickMs = policy.onChange ? subStepMs(timing.tickMs) : timing.tickMs;
    position.nextMs = atMs + Math.max(tickMs, busyMs) + this.#timing.overhead(state.steps);
    state.decidedMs = atMs;
    state.steps++;
  }
}
