// What a document and a worker both need in order to run on game time.
import { installMessages } from "./clock/messages.js";
import { installTime } from "./clock/time.js";
import { installTimers } from "./clock/timers.js";
import { installImports, installJobs } from "./loads/jobs.js";
import { installRequests } from "./loads/requests.js";
import { installWorkers } from "./loads/workers.js";
import { listen, scope } from "./native.js";
import { seedRandomness } from "./seeding.js";

/** @import { Clock } from "./clock/clock.js" */
/** @import { Journal } from "./journal.js" */

/**
 * @typedef {object} RealmConfig
 * @property {number | null} seed
 * @property {number} stream the first of this realm's two random streams
 * @property {number} startAt the clock's time as the realm starts
 * @property {string} workerRuntime the bundled source of worker.js
 */

/** @param {Clock} clock @param {Journal} journal @param {RealmConfig} config @param {number} origin */
export function installRealm(clock, journal, config, origin) {
  // The browser is started with shared memory for our sandbox; a plain one has it on isolated pages only.
  if (!scope.crossOriginIsolated) delete scope.SharedArrayBuffer;
  if (config.seed !== null) seedRandomness(config.seed, config.stream);
  installTime(clock, origin);
  installTimers(clock, origin);
  installMessages(clock);
  installJobs(clock.loads);
  installImports(clock.loads, () => clock.timersSet);
  installRequests(clock, journal);
  installWorkers(clock, journal, config);
  if (scope.frameElement) listen(scope, ["pagehide"], (event) => event.isTrusted && leave(clock));
}

/** Takes a frame's document off the clock that it shares with its parent. @param {Clock} clock */
function leave(clock) {
  // Its functions and objects are told from other frames' by their prototypes.
  const isOurs = (/** @type {any} */ thing) => thing instanceof Object;
  if (scope.location.href !== "about:blank") return clock.forget(isOurs);
  // A frame that starts blank hands its window, and so this runtime, to a page of the same origin.
  const runtime = scope.__ibgamerRuntime;
  const frame = scope.frameElement;
  clock.forget(
    (/** @type {any} */ thing) => isOurs(thing) && !clock.onFrame.has(thing) && !clock.onCommit.has(thing),
  );
  clock.at(
    clock.now,
    () => frame?.contentDocument?.defaultView.__ibgamerRuntime === runtime || clock.forget(isOurs),
  );
}
