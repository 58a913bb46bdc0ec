// Requests that scripts make, and the connections that no clock can hold.
import { afterConstruct, define, listen, override, scope, wrap } from "../native.js";
import { holdProgress, streamOf } from "./jobs.js";

/** @import { Loads, PendingLoad } from "./loads.js" */
/** @import { Journal } from "../journal.js" */

const readAll = Response.prototype.arrayBuffer;

/** @param {Loads} loads @param {Journal} journal */
export function installRequests(loads, journal) {
  wrap(scope, "fetch", (original) => (input, options) => {
    const whole = original.call(scope, input, options).then(download);
    return loads.gate(whole, "fetch", { url: `${input?.url ?? input}` });
  });
  installXhr(loads);
  for (const name of ["WebSocket", "EventSource"]) {
    afterConstruct(name, (socket) => {
      listen(socket, ["open", "message"], () => journal.note("socket", socket.url));
    });
  }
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

/** @param {Loads} loads */
function installXhr(loads) {
  /** @type {WeakMap<object, {url: string, waits: boolean, load?: PendingLoad}>} */
  const requests = new WeakMap();
  const prototype = scope.XMLHttpRequest.prototype;

  /** @param {object} request */
  function abandon(request) {
    requests.get(request)?.load?.finish();
    requests.delete(request);
  }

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
        if (request?.waits) request.load = loads.add("XMLHttpRequest", { url: request.url });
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
