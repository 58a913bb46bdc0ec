// Watches each step of a playtest's game, and keeps what the oracles need.
import { compileExpression } from "../loop/reader.js";
import { parse, stringify } from "../native.js";
import { fnv1a } from "../random.js";
import { withoutCounters } from "../sandbox/guard.js";
import { Census } from "./census.js";
import { follow, newTally, readCheck } from "./monitor.js";
import { notFinite } from "./numbers.js";

/** @import { Position } from "../loop/loop.js" */
/** @import { Observation } from "../loop/reader.js" */
/** @import { Outcome } from "../sandbox/policy.js" */

/**
 * @typedef {object} InspectionOptions
 * @property {string[]} actions their ids
 * @property {boolean} census
 * @property {boolean} signatures
 * @property {number} stillMs a part of the state that has not moved for this long is still
 * @property {number} curveEveryMs
 * @property {number | null} carefulFrom the loop returns at each step from here on, because the page may hang
 * @typedef {import("./witness.js").WitnessConfig & InspectionOptions} InspectionConfig
 */

const MAX_SHOWN = 20000;
const RAW_EVERY_MS = 1000;
const MAX_SIGHTINGS = 20;

function emptyBatch() {
  return {
    /** @type {object[]} */
    sightings: [],
    /** @type {number[]} */
    signatures: [],
    /** @type {[number, number][]} */
    curve: [],
    transcript: "",
  };
}

export class Inspector {
  #batch = emptyBatch();
  #census = new Census();
  #text = "null";
  #score = 0;
  #step = 0;
  #nowMs = 0;
  /** The transcript's last line, which lacks its action until the driver has answered. */
  #line = "";
  /** @type {number | undefined} */
  #action;
  #config;
  #journal;
  #pageChecks;

  /** @param {InspectionConfig} config @param {import("../journal.js").Journal} journal @param {any} carried */
  constructor(config, journal, carried) {
    this.#config = config;
    this.#journal = journal;
    /** What must outlive the document. */
    this.state = {
      tallies: config.checks.map(newTally),
      /** Paths that have been NaN or infinite, and whether others may have caught it there. @type {[string, boolean][]} */
      odd: [],
      curveMs: 0,
      rawMs: 0,
    };
    Object.assign(this.state, carried);
    this.#pageChecks = config.checks.map(({ page, test, when }) => {
      if (!page) return null;
      return [compileExpression("invariant", test), when ? compileExpression("invariant", when) : null];
    });
  }

  get isCareful() {
    return this.#step >= (this.#config.carefulFrom ?? Infinity);
  }

  /** Before anything else has a turn. @param {Observation} seen */
  lookAtPage({ given, raw, scored, reading }) {
    return {
      odd: [...notFinite(given, raw, "raw"), ...notFinite(scored, reading, "score")],
      readings: this.#pageChecks.map((check) => check && readCheck(/** @type {any} */ (check[0]), check[1])),
    };
  }

  /**
   * @param {Observation} seen @param {ReturnType<Inspector["lookAtPage"]>} page
   * @param {Outcome} outcome @param {Position} position
   */
  see(seen, page, { testimony = {}, action }, { observations: step, observedMs: nowMs }) {
    const { blind, census, signatures, curveEveryMs, checks } = this.#config;
    const text = blind ? seen.raw : (testimony.state ?? "null");
    const changed = text !== this.#text || seen.score !== this.#score || step === 1;
    [this.#text, this.#score, this.#step, this.#nowMs] = [text, seen.score, step, nowMs];
    this.#journal.step = step + 1;

    this.#seeNumbers([...page.odd, ...(testimony.notFinite ?? [])]);
    for (const [index, check] of checks.entries()) {
      const reading = page.readings[index] ?? testimony.readings?.[index];
      const happens = reading && follow(check, this.state.tallies[index], reading, step, nowMs);
      if (happens && check.mode !== "reached") this.#sight({ check: index });
    }
    if (census && changed) this.#census.count(parse(text), seen.score, step, nowMs);
    if (signatures)
      this.#batch.signatures.push(fnv1a(`${seen.score} ${stringify(parse(text), withoutCounters)}`));
    if (nowMs >= this.state.curveMs) {
      this.#batch.curve.push([nowMs, seen.score]);
      this.state.curveMs = nowMs + curveEveryMs;
    }
    if (this.#config.transcribe) this.#transcribe(testimony, action);
  }

  /** @param {number | null} action */
  answered(action) {
    this.#action = action ?? undefined;
  }

  /** @param {boolean} awaitsAnswer @param {Position} position */
  take(awaitsAnswer, { queue, nextMs }) {
    if (!awaitsAnswer) this.#endLine();
    const batch = this.#batch;
    this.#batch = emptyBatch();
    return {
      ...batch,
      traits: this.#census.takeNews(),
      movement: this.#census.movement(this.#nowMs - this.#config.stillMs),
      tallies: this.state.tallies,
      state: this.#shown,
      ahead: { queue, nextMs },
    };
  }

  get #shown() {
    return this.#text.length <= MAX_SHOWN ? this.#text : null;
  }

  /** NaN spreads, so only the first path is reported, until it has gone again. @param {[string, string][]} found */
  #seeNumbers(found) {
    const { odd } = this.state;
    if (!found.length || odd.length > MAX_SIGHTINGS) return;
    let explained = odd.some(([path, spreads]) => spreads && found.some(([other]) => other === path));
    for (const [path, value] of found) {
      if (odd.some(([known]) => known === path)) continue;
      // What is infinite from the start is likely to be meant, and must not hide anything.
      const spreads = this.#step > 1 || value.includes("NaN");
      odd.push([path, spreads]);
      if (!explained) this.#sight({ path, value: value.toWellFormed() });
      explained ||= spreads;
    }
  }

  /** @param {object} what */
  #sight(what) {
    this.#batch.sightings.push({ ...what, step: this.#step, state: this.#shown });
  }

  /** @param {import("./witness.js").Testimony} testimony @param {number | undefined} action */
  #transcribe({ state, memory }, action) {
    this.#endLine();
    if (this.#config.blind && this.#nowMs >= this.state.rawMs) {
      this.state.rawMs = this.#nowMs + RAW_EVERY_MS;
      state = this.#shown ?? undefined;
    }
    this.#line = `{"gameMs":${this.#nowMs},"score":${this.#score}`;
    if (state) this.#line += `,"state":${state}`;
    if (memory) this.#line += `,"memory":${memory}`;
    this.#action = action;
  }

  #endLine() {
    if (!this.#line) return;
    const action =
      this.#action === undefined ? "" : `,"action":${stringify(this.#config.actions[this.#action])}`;
    this.#batch.transcript += `${this.#line}${action}}\n`;
    this.#line = "";
  }
}
