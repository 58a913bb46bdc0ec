// The tick loop: send the inputs that are due, pass time, observe, and let a player say what follows.
//
// It returns whenever it needs the driver, and carries on from `position` when it is called again, in this
// document or the next.
import { realNow, realSleep } from "../native.js";
import { absorb, hex, newDigest } from "./digest.js";
import { Remote } from "./remote.js";
import { Trace } from "./trace.js";

/** @import { Input } from "../input/controls.js" */
/** @import { Verbs } from "../input/verbs.js" */
/** @import { Inspector } from "../playtest/inspector.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Player } from "./player.js" */
/** @import { Replayer } from "./replayer.js" */
/** @import { Observation, Reader } from "./reader.js" */
/** @typedef {{atMs: number, input?: Input, resume?: true}} Scheduled */
/** @typedef {{need: string, [detail: string]: unknown}} Need */
/** @typedef {ReturnType<typeof startingPosition>} Position */

/**
 * @typedef {object} Answer
 * @property {number} question its number
 * @property {number | null} action in plan mode, the first slot's
 * @property {number[]} [probabilities]
 * @property {number[]} [plan] an action for each slot
 * @property {number} tookMs the engine's own time
 */

/**
 * @typedef {object} LoopConfig
 * @property {boolean} trusted inputs go through the driver
 * @property {boolean} trace every observation goes to the driver
 * @property {boolean} traceRaw with its raw frame
 * @property {boolean} live time goes on while the driver decides
 * @property {boolean} remote each call brings the orders of a remote control
 * @property {number | null} pictureEveryMs stops for a picture this often
 * @property {number[]} picturesAtMs or at these times, drawing only the frames just before each
 */

const BATCH_MS = 200;
const AWAITING_BATCH_MS = 20;
const BATCH_CHARACTERS = 4_000_000;
const OBSERVATIONS_PER_MARK = 100;
const DRAWN_BEFORE_PICTURE_MS = 100;

/** @param {number} zero the clock's time at game time 0 */
export function startingPosition(zero) {
  return {
    zero,
    /** @type {Scheduled[]} */
    queue: [],
    nextMs: 0,
    observedMs: 0,
    observations: 0,
    pictures: 0,
    digest: newDigest(),
    score: 0,
    reading: "null",
    reads: 0,
    scores: 0,
  };
}

function emptyBatch() {
  return {
    /** @type {[number, number][]} */
    observed: [],
    /** @type {object[]} */
    inputs: [],
    /** @type {string[]} */
    marks: [],
  };
}

export class Loop {
  #batch = emptyBatch();
  #trace = new Trace();
  /** Lets time pass until the driver answers. @type {{stop: boolean, done: Promise<void>} | null} */
  #idling = null;
  #askedAt = 0;
  #stage;
  #reader;
  #verbs;
  #config;
  #remote;

  /**
   * @param {Stage} stage @param {{reader: Reader, verbs: Verbs, inspector: Inspector | null}} parts
   * @param {Player | Replayer} player @param {LoopConfig} config @param {Position} position
   */
  constructor(stage, { reader, verbs, inspector }, player, config, position) {
    this.#stage = stage;
    this.#reader = reader;
    this.#verbs = verbs;
    this.inspector = inspector;
    this.player = player;
    this.#config = config;
    this.position = position;
    this.#remote = config.remote ? new Remote(stage, /** @type {Player} */ (player), position) : null;
  }

  /**
   * @param {Answer[]} answers to questions that earlier calls stopped for
   * @param {import("./remote.js").Orders | null} orders
   */
  async run(answers, orders) {
    await this.stopIdling();
    for (const answer of answers) {
      await /** @type {Player} */ (this.player).answer(answer, Math.ceil(this.#nowMs), this.position);
      const { question, action, probabilities, plan, tookMs } = answer;
      this.#trace.answer(question, { action, probabilities, plan, tookMs: plan ? tookMs : this.#tookMs });
      this.inspector?.answered(action);
    }
    if (orders) this.#remote?.take(orders, Math.ceil(this.#nowMs));
    const batchMs = this.player.awaitsAnswers ? AWAITING_BATCH_MS : (this.#remote?.batchMs ?? BATCH_MS);
    const need = await this.#untilNeed(realNow() + batchMs);
    if (need.need === "decision" && this.#config.live) this.#idle();
    // The browser tells of a rejected promise in a later task.
    if (need.need === "end" && this.inspector) for (let i = 0; i < 2; i++) await realSleep(0);
    const inspection = this.inspector?.take(need.need === "decision", this.position);
    const trace = this.#trace.take(["end", "navigation"].includes(need.need));
    return { ...need, ...this.#report(), trace, inspection };
  }

  async stopIdling() {
    if (!this.#idling) return;
    this.#idling.stop = true;
    await this.#idling.done;
    this.#idling = null;
  }

  /** @param {number} deadline @returns {Promise<Need>} */
  async #untilNeed(deadline) {
    const { position } = this;
    const stage = this.#stage;
    const { pictureEveryMs, picturesAtMs } = this.#config;
    for (;;) {
      const paused = this.#remote?.attend(Math.ceil(this.#nowMs));
      if (paused) return paused;
      const scheduled = position.queue[0];
      const dueMs = scheduled ? scheduled.atMs : position.nextMs;
      const pictureMs = pictureEveryMs ? position.pictures * pictureEveryMs : picturesAtMs[position.pictures];
      const picture = pictureMs <= dueMs;
      if (picturesAtMs.length) stage.drawing.resting = !(pictureMs - DRAWN_BEFORE_PICTURE_MS <= dueMs);
      const due = position.zero + (picture ? pictureMs : dueMs);
      // A frame at a time when the driver may have news, which must not wait for a long tick.
      const target = this.#remote || this.player.awaitsAnswers ? Math.min(due, stage.clock.nextFrame) : due;
      if (!(await stage.runTo(target))) return /** @type {Need} */ (stage.clock.halted);
      let need;
      if (target < due) need = undefined;
      else if (picture) {
        need = { need: "picture", atMs: pictureMs };
        position.pictures++;
      } else need = await (scheduled ? this.#send(scheduled) : this.#observe());
      if (need) return need;
      if (realNow() > deadline || this.#trace.characters > BATCH_CHARACTERS) return { need: "nothing" };
    }
  }

  get #nowMs() {
    return this.#stage.clock.reached - this.position.zero;
  }

  get #tookMs() {
    return realNow() - this.#askedAt;
  }

  /** @param {Scheduled} scheduled @returns {Promise<Need | undefined>} */
  async #send({ input, resume }) {
    this.position.queue.shift();
    const strokes = input ? this.#stage.controls.plan(input) : [];
    if (!resume && !strokes.length && !input?.verbs) return;
    this.#batch.inputs.push({ after: this.position.observations, atMs: this.#nowMs, input, resume });
    if (resume) return { need: "resume" };
    if (input?.verbs) await this.#verbs.send(input.verbs);
    if (!strokes.length) return;
    if (this.#config.trusted && !document.pointerLockElement) {
      this.#stage.trusted.expect(strokes);
      return { need: "input", strokes };
    }
    await this.#stage.dispatch(strokes);
  }

  /** @returns {Promise<Need | undefined>} */
  async #observe() {
    const { position } = this;
    const seen = this.#reader.observe();
    if (this.#stage.clock.halted) return;
    const sinceMs = this.#nowMs - position.observedMs;
    const run = this.#batch.observed.at(-1);
    if (run?.[0] === sinceMs) run[1]++;
    else this.#batch.observed.push([sinceMs, 1]);
    position.observedMs += sinceMs;
    position.observations++;
    absorb(position.digest, seen.raw);
    absorb(position.digest, seen.reading);
    if (position.observations % OBSERVATIONS_PER_MARK === 0) this.#batch.marks.push(hex(position.digest));

    if (this.#config.trace) this.#askedAt = realNow();
    const { inspector } = this;
    const page = inspector?.lookAtPage(seen);
    const need = await this.player.follow(seen, position);
    this.#tally(seen);
    if (page) inspector?.see(seen, page, this.player.outcome, position);
    if (this.#config.trace) this.#addToTrace(seen, /** @type {number | undefined} */ (need?.question));
    return need ?? (inspector?.isCareful ? { need: "nothing" } : undefined);
  }

  /** @param {Observation} seen */
  #tally({ readError, scoreError, score, reading }) {
    const { position } = this;
    const { journal } = this.#stage;
    if (readError === undefined) position.reads++;
    else journal.note("read-error", readError);
    if (scoreError === undefined) position.scores++;
    else journal.note("score-error", scoreError);
    position.score = score;
    position.reading = reading;
  }

  /** @param {Observation} seen @param {number} [question] that the driver has yet to answer */
  #addToTrace(seen, question) {
    const { lagMs, info, outcome } = this.player;
    const { state, action, probabilities, plan } = /** @type {import("../sandbox/policy.js").Outcome} */ (
      outcome
    );
    const raw = this.#config.traceRaw ? seen.raw : "null";
    const byPerson = /** @type {Player["state"]} */ (this.player.state).person || undefined;
    const decision = {
      state,
      action,
      probabilities,
      plan: question === undefined ? plan : undefined,
      byPerson,
      tookMs: this.#tookMs,
    };
    const step = { gameMs: this.position.observedMs, lagMs, info, raw, reading: seen.reading, ...decision };
    this.#trace.add(step, question);
  }

  #idle() {
    const stage = this.#stage;
    const idling = { stop: false, done: Promise.resolve() };
    idling.done = (async () => {
      // Whole milliseconds at a time, so that the answer lands no later than it arrives.
      while (!idling.stop && (await stage.runTo(stage.clock.reached + 1)));
    })();
    this.#idling = idling;
  }

  #report() {
    const { observedMs, digest, score, reading, reads, scores } = this.position;
    const batch = this.#batch;
    this.#batch = emptyBatch();
    const { steps, asked, states, actions } = /** @type {Player["state"]} */ (this.player.state);
    const totals = { gameMs: observedMs, digest: hex(digest), score, reading, reads, scores };
    return { ...batch, totals: { ...totals, steps, asked, states, actions } };
  }
}
