// Every way to be called later.
import { define, report, scope, wrap } from "../native.js";
import { FRAME_MS } from "./clock.js";

/** @import { Clock } from "./clock.js" */
/** @import { Timer } from "./queue.js" */

// HTML: a timer nested deeper than this waits at least 4 ms.
const MAX_NESTING = 5;
const NESTED_MIN_MS = 4;
// It keeps a 1000/60 timer from falling due exactly at the end of a step, where rounding would decide.
const FRACTION_NUDGE_MS = 1e-6;

/** One numbering of callbacks: `clearTimeout` cannot cancel a frame that has the same id. @param {Clock} clock */
function register(clock) {
  /** @type {Map<number, Timer>} */
  const timers = new Map();
  let lastId = 0;

  /** @param {number} at @param {number} depth @param {() => void} call @param {() => number} [again] */
  function schedule(at, depth, call, again) {
    const id = ++lastId;
    const run = () => {
      if (scope.closed === true) return; // A frame can set a timer as it is removed.
      if (again) {
        timer.depth = Math.min(timer.depth + 1, MAX_NESTING + 1);
        clock.move(timer, Math.max(timer.at + again(), clock.now));
      } else timers.delete(id);
      try {
        call();
      } catch (error) {
        report(error);
      }
    };
    const timer = clock.at(at, run, depth);
    timers.set(id, timer);
    return id;
  }

  /** @param {any} id */
  function clear(id) {
    clock.cancel(timers.get(Number(id)));
    timers.delete(Number(id));
  }

  return { schedule, clear };
}

/** @param {Clock} clock @param {number} origin */
export function installTimers(clock, origin) {
  const [timers, frames, idlers] = [register(clock), register(clock), register(clock)];
  const evaluate = scope.eval;

  /** @param {any} asked */
  function delayOf(asked) {
    const ms = Number(asked);
    if (!(ms > 0 && ms < 2 ** 31)) return clock.depth > MAX_NESTING ? NESTED_MIN_MS : 0;
    if (ms < NESTED_MIN_MS && clock.depth > MAX_NESTING) return NESTED_MIN_MS;
    return Number.isInteger(ms) ? ms : ms + FRACTION_NUDGE_MS;
  }

  /** @param {boolean} repeats */
  function timerFunction(repeats) {
    return (/** @type {any} */ handler, /** @type {any} */ ms, /** @type {any[]} */ ...args) => {
      const call =
        typeof handler === "function" ? () => handler.apply(scope, args) : () => evaluate(`${handler}`);
      const depth = Math.min(clock.depth, MAX_NESTING) + 1;
      return timers.schedule(clock.now + delayOf(ms), depth, call, repeats ? () => delayOf(ms) : undefined);
    };
  }

  const nextFrame = () => (Math.floor(clock.now / FRAME_MS) + 1) * FRAME_MS;

  define(scope, "setTimeout", timerFunction(false));
  define(scope, "setInterval", timerFunction(true));
  for (const name of ["requestAnimationFrame", "webkitRequestAnimationFrame"]) {
    wrap(scope, name, () => (callback) => {
      if (typeof callback !== "function") throw new TypeError(`${name} needs a function`);
      const at = nextFrame();
      return frames.schedule(at, 0, () => callback(at - origin));
    });
  }
  wrap(scope, "requestIdleCallback", () => (callback) => {
    const at = nextFrame() + 1;
    const timeRemaining = () => Math.max(0, at + FRAME_MS - 2 - clock.read());
    return idlers.schedule(at, 0, () => callback({ didTimeout: false, timeRemaining }));
  });
  for (const name of ["clearTimeout", "clearInterval"]) define(scope, name, timers.clear);
  for (const name of ["cancelAnimationFrame", "webkitCancelAnimationFrame"])
    wrap(scope, name, () => frames.clear);
  wrap(scope, "cancelIdleCallback", () => idlers.clear);
  installScheduler(clock);
}

/** @param {Clock} clock */
function installScheduler(clock) {
  /** @param {number} ms @returns {Promise<void>} */
  const after = (ms) => new Promise((done) => (ms > 0 ? clock.at(clock.now + ms, done) : clock.defer(done)));

  wrap(scope.Scheduler?.prototype, "yield", () => () => after(0));
  wrap(scope.Scheduler?.prototype, "postTask", () => async (callback, options) => {
    await after(options?.delay ?? 0);
    options?.signal?.throwIfAborted();
    return callback();
  });
  wrap(AbortSignal, "timeout", () => (ms) => {
    const controller = new AbortController();
    after(ms).then(() => controller.abort(new DOMException("signal timed out", "TimeoutError")));
    return controller.signal;
  });
}
