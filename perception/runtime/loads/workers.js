// A game's workers, in lockstep with the page.
//
// Each runs our runtime ahead of its own script. It moves only when the page sends it a time, and the page's
// clock waits until it has caught up; see ../worker.js for its side.
import { releasePorts, transferList } from "../clock/messages.js";
import { fire, listen, scope, stringify, wrap } from "../native.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Timer } from "../clock/queue.js" */
/** @import { Journal, Note } from "../journal.js" */
/** @import { PendingLoad } from "./loads.js" */
/** @import { RealmConfig } from "../realm.js" */

const createUrl = URL.createObjectURL;

/** @param {string} source */
function scriptUrl(source) {
  return createUrl(new Blob([source], { type: "text/javascript" }));
}

/** @param {ErrorEvent} error */
function twinOf({ message, filename, lineno, colno }) {
  return new ErrorEvent("error", { message, filename, lineno, colno, cancelable: true });
}

/** The page's side of one worker. */
class Link {
  /** With the time at which the worker sent each. @type {{event: Event, at?: number}[]} */
  #inbox = [];
  #deliveredAt = 0;
  /** @type {PendingLoad | null} */
  #exchange = null;
  /** @type {Timer | null} */
  #alarm = null;
  #closed = false;
  #stillborn = false;
  #journal;
  #worker;
  #post;
  #clock;

  /** @param {Worker} worker @param {Worker["postMessage"]} post @param {Clock} clock @param {Journal} journal */
  constructor(worker, post, clock, journal) {
    this.#worker = worker;
    this.#post = post.bind(worker);
    this.#clock = clock;
    listen(worker, ["message"], (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      const { data, ports } = event;
      if (ports.length) journal.note("worker", "a worker that talks through a port of its own");
      if (data.caughtUp) return this.#caughtUp(data);
      const message = new MessageEvent("message", { data: data.message, ports: [...ports] });
      if (this.#exchange?.late) fire(worker, message);
      else this.#inbox.push({ event: message, at: data.at });
    });
    listen(worker, ["error"], (event) => {
      if (!event.isTrusted || this.#exchange?.late) return;
      event.stopImmediatePropagation();
      event.preventDefault();
      if (event.message !== undefined) return this.#inbox.push({ event: twinOf(event) });
      // The script never started, so it will never answer.
      this.#inbox.push({ event: new Event("error") });
      this.#stillborn = true;
      this.#bury();
    });
    this.#journal = journal;
    this.#wakeSoon();
  }

  /** @param {unknown} message @param {any[]} transfer */
  send(message, transfer) {
    this.#post({ message }, { transfer });
    this.#wakeSoon();
  }

  close() {
    this.#closed = true;
    this.#clock.cancel(this.#alarm);
    this.#exchange?.finish();
  }

  #wakeSoon() {
    if (this.#closed) return;
    this.#clock.cancel(this.#alarm);
    this.#alarm = this.#clock.defer(() => this.#wake());
  }

  #wake() {
    this.#post({ runTo: this.#clock.now });
    if (this.#exchange && !this.#exchange.done) return;
    this.#exchange = this.#clock.loads.add("a worker", { prompt: true });
    if (this.#stillborn) this.#bury();
  }

  #bury() {
    if (this.#exchange) this.#caughtUp({ nextAt: null, closed: true, notes: [] });
  }

  /** @param {Event} event */
  #deliver(event) {
    if (fire(this.#worker, event) && event instanceof ErrorEvent) fire(scope, twinOf(event));
  }

  /** @param {{nextAt: number | null, closed: boolean, notes: Note[]}} status */
  #caughtUp({ nextAt, closed, notes }) {
    for (const { kind, detail } of notes) this.#journal.note(kind, detail);
    const messages = this.#inbox.splice(0);
    const clock = this.#clock;
    this.#exchange?.finish(() => {
      if (nextAt !== null && this.#alarm?.index === -1) this.#alarm = clock.at(nextAt, () => this.#wake());
      for (const { event, at = 0 } of messages) {
        // A worker that spins on the time is ahead of the page, which has yet to live through that wait.
        this.#deliveredAt = Math.max(this.#deliveredAt, at, clock.now);
        const depth = this.#deliveredAt > clock.now ? 0 : clock.depth;
        clock.at(this.#deliveredAt, () => (!this.#closed || closed) && this.#deliver(event), depth);
      }
      if (closed) this.close();
    });
  }
}

/** @param {Clock} clock @param {Journal} journal @param {RealmConfig} config */
export function installWorkers(clock, journal, config) {
  /** Pages revoke a blob's URL right after `new Worker`, before our script gets to load it. */
  const blobs = new Map();
  let count = 0;
  wrap(URL, "createObjectURL", (original) => (blob) => {
    const url = original(blob);
    blobs.set(url, blob);
    return url;
  });
  wrap(URL, "revokeObjectURL", (original) => (url) => {
    blobs.delete(url);
    original(url);
  });

  /** @param {string | URL} script @param {WorkerOptions} [options] */
  function bootstrap(script, options) {
    const url = new URL(script, scope.document?.baseURI ?? scope.location.href).href;
    const { seed, workerRuntime } = config;
    const own = { seed, workerRuntime, url, stream: config.stream * 64 + 2 * count++, startAt: clock.now };
    const runtime = `(${workerRuntime})(${stringify(own)});`;
    const target = stringify(blobs.has(url) ? createUrl(blobs.get(url)) : url);
    if (options?.type !== "module") return scriptUrl(`${runtime}\nimportScripts(${target});`);
    return scriptUrl(`import ${stringify(scriptUrl(runtime))};\nimport ${target};`);
  }

  wrap(
    scope,
    "Worker",
    (RealWorker) =>
      class Worker extends RealWorker {
        #link;

        /** @param {string | URL} script @param {WorkerOptions} [options] */
        constructor(script, options) {
          super(bootstrap(script, options), options);
          this.#link = new Link(/** @type {any} */ (this), super.postMessage, clock, journal);
          if (scope.SharedArrayBuffer) journal.note("worker", "a worker that may share memory with the page");
        }

        /** @param {unknown} message @param {any} [options] */
        postMessage(message, options) {
          const transfer = transferList(options);
          if (releasePorts(transfer)) journal.note("worker", "a worker that talks through a port of its own");
          this.#link.send(message, transfer);
        }

        terminate() {
          this.#link.close();
          super.terminate();
        }
      },
  );
}
