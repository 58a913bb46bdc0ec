// One step inside the sandbox: raw frame, extractor, guard, `askWhen`, engine, aim.
import { turn } from "../clock/turns.js";
import { describe, parse, stringify } from "../native.js";
import { fnv1a, Stream, streamStart } from "../random.js";
import { coordinates, filledIn, slotsOf, weightsOf } from "./answers.js";
import { guard, withoutCounters } from "./guard.js";
import { heaviest, Mlp, normalised } from "./mlp.js";
import { Scorer } from "./scorer.js";

/** @import { Scripts } from "./scripts.js" */

const MAX_STATE_CHARACTERS = 200_000;

/** @typedef {{name: string, args: unknown[], paths: string[][]}} Verb */

/**
 * @typedef {object} PolicyConfig
 * @property {"teacher" | "mlp" | "random" | "idle" | "host"} engine
 * @property {import("./mlp.js").Model | null} model
 * @property {number} wander the share of decisions that are made at random instead
 * @property {number | null} [wanderTo] the action that those decisions choose, instead of any
 * @property {string} extractor
 * @property {string | null} teacher
 * @property {string | null} askWhen
 * @property {Record<string, number>} params
 * @property {{id: string, aims: Record<string, string>, verbs?: Verb[]}[]} actions `aims` are expressions over the state
 * @property {number} seed for the scripts' randomness
 * @property {number} engineSeed for the random engine's
 * @property {boolean} onChange
 * @property {number | null} [slots] how many moments a question is about, in plan mode
 * @property {boolean} scoreFromState
 * @property {boolean} showState
 * @property {{extractor: string, params: Record<string, number>} | null} [scorer] see scorer.js
 */

/**
 * @typedef {object} Question
 * @property {unknown} raw
 * @property {string} [readError]
 * @property {{lagMs: number, nowMs: number}} info
 * @property {"first" | "due" | "changed" | "never"} decide
 */

/**
 * @typedef {object} Outcome
 * @property {boolean} [due] a decision was due, whether or not the engine was asked
 * @property {boolean} [unchanged] the state has the signature that it had at the last decision
 * @property {boolean} [asked]
 * @property {number} [action] an index into the actions
 * @property {number[]} [probabilities] of each action
 * @property {(number | null)[]} [plan] an action for each slot: -1 is for the driver to choose, null is no answer
 * @property {Record<string, any>} [aimed] what the action's expressions gave
 * @property {string} [state] JSON
 * @property {{over: boolean, score: unknown}} [reading]
 * @property {string[]} [stripped]
 * @property {import("../playtest/witness.js").Testimony} [testimony]
 * @property {[string, string][]} [errors] script and message
 */

export class Policy {
  /** What the extractor last gave, if it worked. @type {{given: unknown, text: string, memory: object} | null} */
  extraction = null;
  #config;
  #scripts;
  #actionIds;
  #streams;
  /** @type {Record<string, any>} */
  #compiled = {};
  /** @type {Record<string, (state: unknown) => any>[]} */
  #aims = [];
  #memory = {};
  /** @type {any} */
  #state = null;
  #text = "null";
  #signature = "";
  /** @type {Stream | null} */
  #stateStream = null;
  /** @type {Scorer | null} */
  #scorer = null;
  #mlp;

  /** @param {PolicyConfig} config @param {Scripts} scripts */
  constructor(config, scripts) {
    this.#config = config;
    this.#scripts = scripts;
    this.#mlp = config.model && new Mlp(config.model);
    this.#actionIds = new Set(config.actions.map(({ id }) => id.toLowerCase()));
    this.#streams = {
      extractor: new Stream(streamStart(config.seed, 1)),
      askWhen: new Stream(streamStart(config.seed, 1)),
      engine: new Stream(config.engineSeed ^ 0x5bd1e995 || 1),
    };
  }

  #extractorRandom = () => this.#streams.extractor.fraction();
  #askRandom = () => this.#streams.askWhen.fraction();
  /** The teacher must answer a state the same way every time, so the state seeds it. */
  #stateRandom = () => {
    this.#stateStream ??= new Stream(streamStart(fnv1a(this.#text), 1));
    return this.#stateStream.fraction();
  };

  /** @param {ReturnType<Policy["carry"]> | null} carried from the last document's sandbox */
  async compile(carried) {
    const { extractor, teacher, askWhen, actions, params, seed } = this.#config;
    const evaluate = (/** @type {string} */ name, /** @type {string} */ source) =>
      this.#scripts.evaluate(name, source, params);
    this.#scripts.random = this.#extractorRandom;
    this.#compiled.extractor = await evaluate("extractor", extractor);
    if (teacher) this.#compiled.teacher = await evaluate("teacher", teacher);
    if (askWhen) this.#compiled.askWhen = await evaluate("askWhen", `(state) => (${askWhen}\n)`);
    for (const action of actions) {
      /** @type {Record<string, any>} */
      const aims = {};
      for (const [field, source] of Object.entries(action.aims)) {
        aims[field] = await evaluate("aim", `(state) => (${source}\n)`);
      }
      this.#aims.push(aims);
    }
    const { scorer } = this.#config;
    if (scorer) this.#scorer = await Scorer.compile(scorer, this.#scripts, seed, carried?.scorer);
    this.#streams.extractor = new Stream(streamStart(seed, 1));
    if (!carried) return;
    this.#memory = carried.memory;
    this.#signature = carried.signature;
    for (const [index, stream] of Object.values(this.#streams).entries())
      stream.state = carried.streams[index];
  }

  carry() {
    const streams = Object.values(this.#streams).map((stream) => stream.state);
    return { memory: this.#memory, signature: this.#signature, streams, scorer: this.#scorer?.memory };
  }

  /** @param {Question} question @returns {Promise<Outcome>} */
  async step(question) {
    const { engine, onChange, scoreFromState, showState } = this.#config;
    /** @type {Outcome} */
    const outcome = {};
    const trusted = this.#scorer?.read(question);
    const extracted = this.#extract(question, outcome);
    await turn();
    if (showState) outcome.state = this.#text;
    if (scoreFromState && extracted)
      outcome.reading = { over: Boolean(this.#state?.over), score: this.#state?.score };
    if (trusted && extracted && stringify(trusted) !== stringify(outcome.reading)) {
      failed(outcome, "scorer", `it gave ${stringify(outcome.reading)} for ${stringify(trusted)}`);
    }
    if (this.#scorer) outcome.reading = trusted;
    const signature = onChange || engine === "host" ? stringify(this.#state, withoutCounters) : "";
    if (question.decide === "never" || outcome.reading?.over) return outcome;
    if (question.decide === "changed" && signature === this.#signature) return outcome;
    if (signature && signature === this.#signature) outcome.unchanged = true;
    this.#signature = signature;
    outcome.due = true;
    if (extracted && this.#config.slots) return this.#plan(this.#config.slots, question, outcome);
    if (
      !extracted ||
      (question.decide !== "first" && this.#compiled.askWhen && !(await this.#asks(outcome)))
    ) {
      return outcome;
    }
    outcome.asked = true;
    outcome.action = this.#choose(outcome);
    await turn();
    if (outcome.action === undefined) return outcome;
    return this.aim(outcome.action, outcome);
  }

  /** Decides each slot as if it were the whole state. @param {number} count @param {Question} question @param {Outcome} outcome */
  async #plan(count, { decide }, outcome) {
    let slots;
    try {
      slots = slotsOf(this.#state, count);
    } catch (error) {
      failed(outcome, "extractor", error);
      return outcome;
    }
    outcome.plan = [];
    for (const [slot, state] of slots.entries()) {
      this.recall(state);
      const { probabilities } = outcome;
      const asks = (decide === "first" && !slot) || !this.#compiled.askWhen || (await this.#asks(outcome));
      const unchosen = this.#config.engine === "host" ? -1 : null;
      outcome.plan.push(asks ? (this.#choose(outcome) ?? unchosen) : null);
      outcome.asked ||= asks;
      if (slot) outcome.probabilities = probabilities;
      await turn();
    }
    return outcome;
  }

  /** Makes a state that was guarded earlier the one that scripts are given. @param {unknown} state */
  recall(state) {
    this.#state = state;
    this.#text = stringify(state);
  }

  /** @param {Question} question @param {Outcome} outcome @returns {boolean} whether there is a state */
  #extract({ raw, readError, info }, outcome) {
    let problem = readError;
    if (problem === undefined) {
      try {
        this.#scripts.enter("extractor", this.#extractorRandom, info.nowMs);
        const state = this.#compiled.extractor(raw, this.#memory, info);
        if (state instanceof Promise) throw new TypeError("it returned a promise; it must not be async");
        const text = stringify(state) ?? "null";
        if (text.length > MAX_STATE_CHARACTERS) {
          throw new RangeError(
            `the state has ${text.length} characters of JSON; the limit is ${MAX_STATE_CHARACTERS}`,
          );
        }
        /** @type {string[]} */
        const stripped = [];
        this.#state = guard(parse(text), this.#actionIds, stripped);
        this.#text = stripped.length ? stringify(this.#state) : text;
        if (stripped.length) outcome.stripped = stripped.slice(0, 100);
        this.extraction = { given: state, text: this.#text, memory: this.#memory };
        return true;
      } catch (error) {
        problem = failed(outcome, "extractor", error);
      }
    }
    this.extraction = null;
    this.#state = { extractorError: problem };
    this.#text = stringify(this.#state);
    return false;
  }

  /** @param {Outcome} outcome */
  async #asks(outcome) {
    let asks = true;
    try {
      this.#scripts.enter("askWhen", this.#askRandom);
      asks = Boolean(this.#compiled.askWhen(this.#state));
    } catch (error) {
      failed(outcome, "askWhen", error);
    }
    await turn();
    return asks;
  }

  /** @param {Outcome} outcome @returns {number | undefined} */
  #choose(outcome) {
    const { engine, actions, wander, wanderTo, showState } = this.#config;
    const stream = this.#streams.engine;
    if (engine === "random" || (wander && stream.fraction() < wander)) {
      return wanderTo ?? Math.floor(stream.fraction() * actions.length);
    }
    const weights = this.#weigh(outcome);
    if (weights && showState) outcome.probabilities = normalised(weights);
    return weights && heaviest(weights);
  }

  /** @param {Outcome} outcome @returns {number[] | undefined} the engine's weight for each action */
  #weigh(outcome) {
    if (this.#mlp) return this.#mlp.probabilities(this.#state);
    if (this.#config.engine !== "teacher") return undefined;
    try {
      this.#stateStream = null;
      this.#scripts.enter("teacher", this.#stateRandom);
      return weightsOf(this.#compiled.teacher(this.#state), this.#config.actions);
    } catch (error) {
      failed(outcome, "teacher", error);
      return undefined;
    }
  }

  /** What the engine makes of states that were guarded earlier. @param {string[]} states JSON */
  async label(states) {
    const outcomes = [];
    for (const text of states) {
      /** @type {Outcome} */
      const outcome = {};
      this.recall(parse(text));
      const weights = this.#weigh(outcome);
      outcomes.push(weights ? normalised(weights) : outcome.errors?.[0][1]);
      await turn();
    }
    return outcomes;
  }

  /** A regression test's verdict on the last state. @param {string} source @param {string | null} choice */
  async expect(source, choice) {
    /** @type {Outcome & {holds?: boolean}} */
    const outcome = {};
    try {
      const wrapped = `(state, choice) => (${source.replace(/[\s;]+$/, "")}\n)`;
      this.#compiled[wrapped] ??= await this.#scripts.evaluate("expect", wrapped, this.#config.params);
      const stream = new Stream(streamStart(1, 1));
      this.#scripts.enter("expect", () => stream.fraction());
      outcome.holds = Boolean(this.#compiled[wrapped](parse(this.#text), choice));
    } catch (error) {
      failed(outcome, "expect", error);
    }
    await turn();
    return outcome;
  }

  /** Works out where an action points. @param {number} action @param {Outcome} outcome */
  async aim(action, outcome = { action }) {
    const { verbs } = this.#config.actions[action];
    const calls = verbs?.length ? filledIn(verbs, this.#state) : [];
    if (calls.length) outcome.aimed = { verbs: calls };
    for (const [field, expression] of Object.entries(this.#aims[action])) {
      outcome.aimed ??= {};
      try {
        this.#stateStream = null;
        this.#scripts.enter("aim", this.#stateRandom);
        outcome.aimed[field] = coordinates(
          expression(this.#state),
          field === "look" ? ["dx", "dy"] : ["x", "y"],
        );
      } catch (error) {
        failed(outcome, "aim", error);
      }
      await turn();
    }
    return outcome;
  }
}

/** @param {Outcome} outcome @param {string} script @param {unknown} error */
function failed(outcome, script, error) {
  const message = describe(error);
  outcome.errors = [...(outcome.errors ?? []), [script, message]];
  return message;
}
