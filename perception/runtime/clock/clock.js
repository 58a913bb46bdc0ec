import { Loads } from "../loads/loads.js";
import { realNow } from "../native.js";
import { TimerQueue } from "./queue.js";
import { realTurn, turn, turnsRunLow } from "./turns.js";

/** @import { Timer } from "./queue.js" */
/** @import { Journal } from "../journal.js" */
/** @typedef {{need: "navigation", url: string} | {need: "drawing", call: string}} Halt */

export const FRAME_MS = 16;

// Tasks that start each other without end would stop time, so past this depth each one takes some.
const INSTANT_DEPTH = 64;
// A callback that reads the time this often is waiting for it to pass.
const SPIN_READS = 5000;
const READS_PER_SPUN_MS = 200;
const REAL_TURN_MS = 100;

/** Game time: it moves only in `runTo`, which runs what falls due in a fixed order. */
export class Clock {
  #timers = new TimerQueue();
  #nextId = 1;
  #reads = 0;
  #touched = true;
  #yieldedAt = 0;
  /** @type {Halt | null} */
  halted = null;
  depth = 0;
  /**
   * Run as each frame begins. Each may give callbacks into the game, which run ahead of the frame's timers.
   * @type {Set<() => (() => void)[] | undefined>}
   */
  onFrame = new Set();
  /** Run after the last callback of a moment, where a browser could render. @type {Set<() => void>} */
  onCommit = new Set();

  /** @param {number} now @param {Journal} journal */
  constructor(now, journal) {
    this.now = now;
    /** How far `runTo` has gone; `now` is later only after a callback spun on the time. */
    this.reached = now;
    this.nextFrame = (Math.floor(now / FRAME_MS) + 1) * FRAME_MS;
    this.loads = new Loads(this, journal);
  }

  /** The time as the game reads it. */
  read() {
    if (++this.#reads > SPIN_READS && this.#reads % READS_PER_SPUN_MS === 0) this.now++;
    return this.now;
  }

  get nextTimerAt() {
    return this.#timers.first?.at ?? null;
  }

  get timersSet() {
    return this.#nextId - 1;
  }

  get chainIsLong() {
    return this.depth > INSTANT_DEPTH;
  }

  /** @param {number} at @param {() => void} run must not throw @returns {Timer} */
  at(at, run, depth = 0) {
    const timer = { at, id: this.#nextId++, depth, run, index: -1 };
    this.#timers.add(timer);
    return timer;
  }

  /** Queues a task, as a message does. @param {() => void} run */
  defer(run) {
    return this.at(this.now + (this.chainIsLong ? 1 : 0), run, this.depth + 1);
  }

  /** @param {Timer} timer @param {number} at */
  move(timer, at) {
    this.#timers.remove(timer);
    timer.at = at;
    this.#timers.add(timer);
  }

  /** @param {Timer | null | undefined} timer */
  cancel(timer) {
    if (timer) this.#timers.remove(timer);
  }

  /** Marks the start of a callback into the game. */
  enter(depth = 0) {
    this.depth = depth;
    this.#reads = 0;
    this.#touched = true;
  }

  /** @param {(() => void)[]} calls must not throw */
  async runEach(calls) {
    this.enter();
    await turn();
    for (const call of calls) {
      call();
      await turn();
    }
  }

  /** Drops what a frame that is gone has left. @param {(thing: object) => boolean} isItsOwn */
  forget(isItsOwn) {
    for (const timer of this.#timers.all) if (isItsOwn(timer.run)) this.cancel(timer);
    for (const hooks of [this.onFrame, this.onCommit]) {
      for (const hook of hooks) if (isItsOwn(hook)) hooks.delete(/** @type {any} */ (hook));
    }
    this.loads.forget(isItsOwn);
  }

  commit() {
    if (!this.#touched) return;
    this.#touched = false;
    for (const hook of this.onCommit) hook();
  }

  /** Runs everything due up to `target`. @param {number} target @returns {Promise<boolean>} false if halted */
  async runTo(target) {
    for (;;) {
      if (this.loads.busy) await this.loads.settle();
      if (this.halted) return false;
      const timer = this.#timers.first;
      const frameFirst = !timer || this.nextFrame <= timer.at;
      const at = frameFirst ? this.nextFrame : timer.at;
      if (at > this.reached) {
        this.commit();
        if (this.loads.busy) continue;
        if (at > target) break;
        if (turnsRunLow() || (frameFirst && realNow() - this.#yieldedAt > REAL_TURN_MS)) {
          await realTurn();
          this.#yieldedAt = realNow();
          this.#reach(at);
          continue;
        }
        this.#reach(at);
      }
      if (frameFirst) {
        this.nextFrame += FRAME_MS;
        for (const hook of this.onFrame) {
          const calls = hook();
          if (calls) await this.runEach(calls);
        }
      } else {
        this.#timers.remove(timer);
        this.enter(timer.depth);
        timer.run();
        await turn();
      }
    }
    this.#reach(target);
    this.#reads = 0;
    return true;
  }

  /** @param {number} time */
  #reach(time) {
    if (time > this.reached) this.reached = time;
    if (time > this.now) this.now = time;
  }
}
