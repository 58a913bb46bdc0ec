// The sandbox's part of a playtest: what only it can see of a step.
import { turn } from "../clock/turns.js";
import { parse, stringify } from "../native.js";
import { readCheck } from "./monitor.js";
import { notFinite } from "./numbers.js";

/** @import { Check, Reading } from "./monitor.js" */

/**
 * @typedef {object} WitnessConfig
 * @property {Check[]} checks
 * @property {Record<string, number>} params
 * @property {boolean} blind there is no extractor, so the raw frame stands in for the state
 * @property {boolean} transcribe
 */

/**
 * @typedef {object} Testimony
 * @property {string} [state] JSON; left out when the extractor failed
 * @property {string} [memory] JSON of the keys that have changed
 * @property {[string, string][]} [notFinite]
 * @property {(Reading | null)[]} [readings] null for a check of the page
 */

/** @typedef {{state: unknown, score?: unknown, raw?: unknown}} View */

const PARAMETERS = "{ state, previous, score, previousScore, raw, previousRaw, seconds, memory }";
const SMALL_MEMORY = 4000;
const MAX_MEMORY = 100_000;
const LARGE_MEMORY_EVERY_MS = 2000;

/** @param {string} source */
export function asFunction(source) {
  return `(${PARAMETERS}) => (${source.replace(/[\s;]+$/, "")}\n)`;
}

export class Witness {
  /** @type {({test: Function, when: Function | null} | null)[]} */
  #checks = [];
  /** @type {View | undefined} */
  #last;
  /** @type {Map<string, string>} */
  #remembered = new Map();
  #memoryDueMs = 0;
  #config;
  #scripts;

  /** @param {WitnessConfig} config @param {import("../sandbox/scripts.js").Scripts} scripts */
  constructor(config, scripts) {
    this.#config = config;
    this.#scripts = scripts;
  }

  async compile() {
    const { checks, params } = this.#config;
    const compile = (/** @type {string} */ source) =>
      this.#scripts.evaluate("invariant", asFunction(source), params);
    for (const { page, test, when } of checks) {
      this.#checks.push(page ? null : { test: await compile(test), when: when ? await compile(when) : null });
    }
  }

  /**
   * @param {import("../sandbox/policy.js").Question & {score?: number}} question
   * @param {import("../sandbox/policy.js").Outcome} outcome
   * @param {{given: unknown, text: string, memory: object} | null} extraction
   * @returns {Promise<Testimony>}
   */
  async see({ raw, info, score }, outcome, extraction) {
    if (!extraction) return {};
    const { blind, transcribe } = this.#config;
    const { given, text, memory } = extraction;
    /** @type {Testimony} */
    const testimony = blind ? {} : { state: text };
    const odd = blind ? [] : notFinite(given, text, "state");
    if (odd.length) testimony.notFinite = odd;
    if (transcribe && !blind) testimony.memory = this.#changesOf(memory, info.nowMs);
    if (this.#checks.some(Boolean)) {
      const state = blind ? raw : parse(text);
      const view = { state, score: outcome.reading?.score ?? score, memory, raw };
      testimony.readings = await this.read(view, info.nowMs);
    }
    return testimony;
  }

  /** @param {View} view @param {number} nowMs */
  async read(view, nowMs) {
    const { state: previous, score: previousScore, raw: previousRaw } = this.#last ?? view;
    const all = { ...view, previous, previousScore, previousRaw, seconds: nowMs / 1000 };
    this.#last = view;
    this.#scripts.enter("invariant", () => 0.5, nowMs);
    const readings = this.#checks.map(
      (check) => check && readCheck(() => check.test(all), check.when && (() => check.when?.(all))),
    );
    await turn();
    return readings;
  }

  /** @param {Record<string, any>} memory @param {number} nowMs */
  #changesOf(memory, nowMs) {
    if (nowMs < this.#memoryDueMs) return undefined;
    const changes = [];
    let size = 0;
    for (const key of new Set([...Object.keys(memory), ...this.#remembered.keys()])) {
      const text = written(memory[key]);
      size += text.length;
      if (text === this.#remembered.get(key)) continue;
      const kept = text.length > MAX_MEMORY ? '"(too large)"' : text;
      this.#remembered.set(key, text);
      changes.push(`${stringify(key)}:${kept}`);
    }
    if (size > SMALL_MEMORY) this.#memoryDueMs = nowMs + LARGE_MEMORY_EVERY_MS;
    return changes.length ? `{${changes.join(",")}}` : undefined;
  }
}

/** @param {unknown} value */
function written(value) {
  try {
    return stringify(value instanceof Map || value instanceof Set ? [...value] : value) ?? "null";
  } catch {
    return '"(not JSON)"';
  }
}
