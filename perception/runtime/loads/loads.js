import { turn } from "../clock/turns.js";
import { realClearTimeout, realNow, realTimeout } from "../native.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Journal } from "../journal.js" */

// A request that brings no bytes for this long is a long poll.
const QUIET_MS = 5000;
// Work inside the browser is slow only when the machine is busy.
const JOB_MS = 20000;
const MAX_MS = 60000;
const POLL_MS = 2;
const LONG_CHAIN_PAUSE_MS = 16;

/**
 * @typedef {object} LoadOptions
 * @property {string} [url] set for a download
 * @property {boolean} [visible] the page can see it finish before it is told, so nothing is delivered meanwhile
 * @property {boolean} [prompt] time never passes before it is done, even in a long chain
 * @property {() => void} [begin] called when its turn comes
 * @property {() => void} [poll] called while we wait, when no event tells of the end
 */

/** One thing that the browser finishes on real time. */
class Load {
  done = false;
  late = false;
  depth = 0;
  /** @type {(() => void) | undefined} */
  deliver;

  /** @param {string} what @param {LoadOptions} options @param {(load: Load) => void} finished */
  constructor(what, options, finished) {
    this.what = what;
    this.options = options;
    this.finished = finished;
  }

  /** @param {() => void} [deliver] tells the page, when its turn comes; must not throw */
  finish(deliver) {
    if (this.done) return;
    this.done = true;
    this.deliver = deliver;
    this.finished(this);
  }
}

/** @typedef {Load} PendingLoad */

/** Downloads, decodes and the like: game time waits for them, and the page hears of them in the order it asked. */
export class Loads {
  /** @type {Load[]} */
  #queue = [];
  #longPolls = new Set();
  #wake = () => {};
  #clock;
  #journal;
  /** When the driver last saw bytes arrive, on real time. */
  bytesAt = 0;

  /** @param {Clock} clock @param {Journal} journal */
  constructor(clock, journal) {
    this.#clock = clock;
    this.#journal = journal;
  }

  get busy() {
    return this.#queue.length > 0;
  }

  get length() {
    return this.#queue.length;
  }

  /** @param {string} what @param {LoadOptions} options also tell `forget` which frame it belongs to */
  add(what, options) {
    const clock = this.#clock;
    const load = new Load(what, options, () => {
      if (load.late) this.#queue.push(load);
      this.#wake();
    });
    load.depth = clock.depth + 1;
    if (options.url && this.#longPolls.has(endpoint(options.url))) load.late = true;
    else if (clock.chainIsLong && !options.prompt)
      clock.at(clock.now + LONG_CHAIN_PAUSE_MS, () => this.#queue.push(load));
    else this.#queue.push(load);
    return load;
  }

  /** @param {(thing: object) => boolean} isGone */
  forget(isGone) {
    for (const load of this.#queue) if (isGone(load.options)) load.finish();
    this.#queue = this.#queue.filter((load) => !isGone(load.options));
  }

  async settle() {
    while (this.#queue.length && !this.#clock.halted) {
      const [first] = this.#queue;
      const awaited = this.#queue.find((load) => !load.done && load.options.visible) ?? first;
      if (awaited.done) {
        this.#queue.shift();
        this.#clock.enter(first.depth);
        first.deliver?.();
      } else {
        this.#clock.commit();
        await this.#waitFor(awaited);
      }
      await turn();
    }
  }

  /** Tells the page of its finished images now: they come ahead of a window's `load` event. */
  deliverVisible() {
    const ready = this.#queue.filter((load) => load.done && load.options.visible);
    this.#queue = this.#queue.filter((load) => !ready.includes(load));
    for (const load of ready) load.deliver?.();
  }

  /** @param {Load} load */
  async #waitFor(load) {
    const { url, begin, poll } = load.options;
    const since = realNow();
    begin?.();
    while (!load.done) {
      const deadline = url ? Math.max(since, this.bytesAt) + QUIET_MS : since + JOB_MS;
      const left = Math.min(deadline, since + MAX_MS) - realNow();
      if (left <= 0) return this.#giveUp(load);
      let timer = 0;
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        timer = realTimeout(this.#wake, poll ? POLL_MS : left);
      });
      realClearTimeout(timer);
      poll?.();
    }
  }

  /** @param {Load} load */
  #giveUp(load) {
    const { url } = load.options;
    load.late = true;
    this.#queue = this.#queue.filter((other) => other !== load);
    if (url) this.#longPolls.add(endpoint(url));
    this.#journal.note(
      load.what === "a worker" ? "worker" : "late-download",
      url ? endpoint(url) : load.what,
    );
  }
}

/**
 * A promise that settles as `promise` does, in its turn. It is no method, so that a frame gets its own kind.
 * @template T @param {Loads} loads @param {Promise<T>} promise @param {string} what @param {LoadOptions} [options]
 * @returns {Promise<T>}
 */
export function gate(loads, promise, what, options = {}) {
  const load = loads.add(what, options);
  return new Promise((resolve, reject) => {
    promise.then(
      (value) => load.finish(() => resolve(value)),
      (error) => load.finish(() => reject(error)),
    );
  });
}

/** @param {string} url */
export function endpoint(url) {
  return url.split("?")[0].slice(0, 300);
}
