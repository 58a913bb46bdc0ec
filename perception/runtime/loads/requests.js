// Requests that scripts make, and the connections that no clock can hold.
import { afterConstruct, define, fire, listen, override, scope, wrap } from "../native.js";
import { holdProgress, streamOf } from "./jobs.js";
import { gate } from "./loads.js";
import { installSockets } from "./sockets.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { PendingLoad } from "./loads.js" */
/** @import { Journal } from "../journal.js" */

const readAll = Response.prototype.arrayBuffer;

/** @param {Clock} clock @param {Journal} journal */
export function installRequests(clock, journal) {
  const { loads } = clock;
  wrap(scope, "fetch", (original) => (input, options) => {
    const whole = original.call(scope, input, options).then(download);
    return gate(loads, whole, "fetch", { url: `${input?.url ?? input}` });
  });
  installXhr(clock);
  installSockets(loads, journal);
  afterConstruct("RTCPeerConnection", () => journal.note("socket", "a WebRTC connection"));
  afterConstruct("SharedWorker", (_, [url]) => journal.note("worker", `the shared worker ${url}`));
  // A service worker would answer requests from outside game time. Its registration never completes.
  wrap(scope.ServiceWorkerContainer?.prototype, "register", () => () => new Promise(() => {}));
}

/** Waits for the body too, so that reading it takes no download. @param {Response} response */
async function download(response) {
  if (!response.body || response.headers.get("content-type")?.includes("event-stream")) return response;
  const bytes = readAll.call(response.clone());
  await bytes;
  override(response, "body", {
    get() {
      define(this, "body", streamOf(bytes));
      return this.body;
    },
  });
  return response;
}

/** @param {Clock} clock */
function installXhr(clock) {
  /** @type {WeakMap<object, {url: string, waits: boolean, load?: PendingLoad}>} */
  const requests = new WeakMap();
  /** @type {WeakMap<object, number>} */
  const timeouts = new WeakMap();
  const prototype = scope.XMLHttpRequest.prototype;
  const { abort } = prototype;

  /** @param {object} request */
  function abandon(request) {
    requests.get(request)?.load?.finish();
    requests.delete(request);
  }

  /** Ends a request that game time has gone on without. @param {XMLHttpRequest} request */
  function timeOut(request) {
    abandon(request);
    /** @param {Event} event */
    const rename = (event) => {
      if (!aborting) return;
      event.stopImmediatePropagation();
      fire(request, new ProgressEvent("timeout"));
    };
    let aborting = true;
    listen(request, ["abort"], rename);
    abort.call(request);
    aborting = false;
  }

  override(prototype, "timeout", {
    get() {
      return timeouts.get(this) ?? 0;
    },
    set(ms) {
      timeouts.set(this, ms >>> 0);
    },
  });
  afterConstruct("XMLHttpRequest", (request) => holdProgress(request, () => requests.get(request)?.load));
  wrap(
    prototype,
    "open",
    (original) =>
      function (...args) {
        abandon(this);
        requests.set(this, { url: `${args[1]}`, waits: args.length < 3 || Boolean(args[2]) });
        original.apply(this, args);
      },
  );
  wrap(
    prototype,
    "send",
    (original) =>
      function (body) {
        const request = requests.get(this);
        original.call(this, body);
        if (!request?.waits) return;
        request.load = clock.loads.add("XMLHttpRequest", { url: request.url });
        const isPending = () => requests.get(this) === request && request.load?.late && this.readyState < 4;
        if (this.timeout) clock.at(clock.now + this.timeout, () => isPending() && timeOut(this));
      },
  );
  wrap(
    prototype,
    "abort",
    (original) =>
      function () {
        abandon(this);
        original.call(this);
      },
  );
}
