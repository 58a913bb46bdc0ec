// Plan mode: one question asks about several moments ahead, and the next is asked while its answers play.
import { parse, stringify } from "../native.js";
import { firesAgain, releases } from "./actions.js";

/** @import { Sandbox } from "../sandbox/client.js" */
/** @import { Outcome } from "../sandbox/policy.js" */
/** @import { Position } from "./loop.js" */
/** @import { PlayerConfig } from "./player.js" */
/** @import { Timing } from "./timing.js" */

/**
 * @typedef {{slots: number, slotMs: number, everyMs: number | null}} PlanConfig
 * @typedef {{atMs: number, action: number, aimed?: Outcome["aimed"]}} Move
 * @typedef {object} Flight a question, until its answers have been taken
 * @property {number} atMs
 * @property {number} lagMs
 * @property {number} revision of the moves that its predictions assume
 * @property {string} state JSON
 * @property {(number | null)[]} plan an action for each slot, as in `Outcome`
 * @property {number} arrivesMs
 */

const MAX_UNREAD_MS = 100;
const MAX_FLIGHTS = 8;

export class Planner {
  /** Those still to be played, in order. @type {Move[]} */
  #moves = [];
  /** @type {Move} */
  #played = { atMs: -Infinity, action: -1 };
  /** By the number of their question. @type {Map<number, Flight>} */
  #flights = new Map();
  #revision = 0;
  #triedMs = -Infinity;
  #hasAsked = false;
  #config;
  #plan;
  #timing;
  #sandbox;
  #noteErrors;

  /**
   * @param {PlayerConfig} config @param {Timing} timing @param {Sandbox} sandbox
   * @param {(outcome: Outcome) => void} noteErrors
   */
  constructor(config, timing, sandbox, noteErrors) {
    this.#config = config;
    this.#plan = /** @type {PlanConfig} */ (config.plan);
    this.#timing = timing;
    this.#sandbox = sandbox;
    this.#noteErrors = noteErrors;
    this.reset();
  }

  get awaitsAnswers() {
    return this.#flights.size > 0;
  }

  /** The extractor's third argument. @param {number} nowMs @param {number} lagMs */
  info(nowMs, lagMs) {
    const { actions } = this.#config;
    const slots = Array.from({ length: this.#plan.slots }, (_, slot) => lagMs + slot * this.#plan.slotMs);
    const pending = this.#moves.map(({ atMs, action }) => ({
      inMs: Math.max(0, atMs - nowMs),
      action: actions[action].id,
    }));
    return { lagMs, nowMs, slots, pending, held: actions[this.#played.action]?.id ?? null };
  }

  /** Whether this frame is one to ask about. @param {number} nowMs */
  whenToDecide(nowMs) {
    if (nowMs < this.#nextQuestionMs) return "never";
    this.#triedMs = nowMs;
    return this.#hasAsked ? "due" : "first";
  }

  /** @param {number} question @param {number} atMs @param {number} lagMs @param {Outcome} outcome */
  ask(question, atMs, lagMs, { state = "null", plan = [] }) {
    this.#hasAsked = true;
    this.#flights.set(question, { atMs, lagMs, revision: this.#revision, state, plan, arrivesMs: Infinity });
  }

  /**
   * @param {number} question @param {number[] | null} answers the driver's, if it was asked
   * @param {number} tookMs @param {number} nowMs
   * @returns {(number | null)[]} the whole plan
   */
  answer(question, answers, tookMs, nowMs) {
    const flight = this.#flights.get(question);
    if (!flight) return [];
    flight.plan = flight.plan.map((own, slot) => (own === -1 ? (answers?.[slot] ?? null) : own));
    flight.arrivesMs =
      flight.atMs + this.#timing.landing(flight.lagMs, Math.max(tookMs, nowMs - flight.atMs));
    return flight.plan;
  }

  /** Takes up each plan that has arrived, unless the inputs that it assumed have changed. @param {number} nowMs */
  async receive(nowMs) {
    for (const [question, flight] of this.#flights) {
      if (flight.arrivesMs > nowMs) continue;
      this.#flights.delete(question);
      if (flight.revision === this.#revision) await this.#adopt(flight, nowMs);
    }
  }

  /** Gives the moves to play now, and says when to read the next frame. @param {number} nowMs @param {Position} position */
  async advance(nowMs, position) {
    await this.receive(nowMs);
    const due = this.#moves.filter(({ atMs }) => atMs <= nowMs);
    this.#moves = this.#moves.slice(due.length);
    this.#played = due.at(-1) ?? this.#played;
    const soonest = Math.min(
      position.observedMs + Math.min(MAX_UNREAD_MS, this.#config.timing.tickMs),
      this.#moves[0]?.atMs ?? Infinity,
      this.#nextQuestionMs,
      ...Array.from(this.#flights.values(), ({ arrivesMs }) => arrivesMs),
    );
    position.nextMs = Math.max(soonest, nowMs, position.observedMs + 1);
    return due;
  }

  /** Everything has been released, so what was planned or is in flight no longer holds. */
  reset() {
    this.#moves = [];
    this.#played = { atMs: -Infinity, action: this.#config.actions.findIndex((action) => releases(action)) };
    this.#hasAsked = false;
    this.#triedMs = -Infinity;
    this.#revision++;
  }

  /** As soon as the last is answered or void, or else in time for its slots to follow the last one's. */
  get #nextQuestionMs() {
    const { slots, slotMs, everyMs } = this.#plan;
    if (this.#flights.size >= MAX_FLIGHTS) return Infinity;
    if (everyMs) return this.#triedMs + everyMs;
    const waits = [...this.#flights.values()].some(({ revision }) => revision === this.#revision);
    return this.#triedMs + Math.min(slots * slotMs, waits ? Infinity : this.#config.timing.tickMs);
  }

  /**
   * One change, and its release: the later slots were predicted without that change, and would make it again.
   * @param {Flight} flight @param {number} nowMs
   */
  async #adopt(flight, nowMs) {
    const { actions } = this.#config;
    const wishes = flight.plan
      .map((action, slot) => ({
        action: action ?? -1,
        slot,
        atMs: flight.atMs + flight.lagMs + slot * this.#plan.slotMs,
      }))
      .filter(({ action, atMs }) => action >= 0 && atMs >= nowMs);
    const change = wishes.find((wish) => this.#isChange(wish));
    if (!change) return;
    this.#moves = this.#moves.filter(({ atMs }) => atMs < change.atMs);
    this.#moves.push({ ...change, aimed: await this.#aim(change, flight) });
    const next = wishes.find(({ atMs, action }) => atMs > change.atMs && action !== change.action);
    if (next && releases(actions[next.action], actions[change.action])) this.#moves.push(next);
    this.#revision++;
  }

  /** @param {Move} wish */
  #isChange({ atMs, action }) {
    const { actions } = this.#config;
    const before = this.#moves.findLast((move) => move.atMs <= atMs) ?? this.#played;
    // A move stays for a slot at least, or a game that polls its keys might never see it.
    if (atMs < before.atMs + this.#plan.slotMs) return false;
    if (action === before.action) return firesAgain(actions[action]);
    // A mere release is not worth the later moves, which a change cancels.
    const cancels = this.#moves.some((move) => move.atMs > atMs);
    return !(cancels && releases(actions[action], actions[before.action]));
  }

  /** @param {{action: number, slot: number}} wish @param {Flight} flight */
  async #aim({ action, slot }, flight) {
    if (!this.#config.actions[action].aims) return undefined;
    /** @type {Outcome} */
    const outcome = await this.#sandbox.call(
      stringify({ chosen: action, state: parse(flight.state).slots[slot] }),
    );
    this.#noteErrors(outcome);
    return outcome.aimed;
  }
}
