// Messages that a page sends to itself, which libraries use as timers without a delay.
import { afterConstruct, afterSet, define, fire, listen, override, scope, wrap } from "../native.js";

/** @import { Clock } from "./clock.js" */
/** @typedef {{peer: MessagePort | null, started: boolean, held: MessageEvent[]}} PortState */

const clone = scope.structuredClone.bind(scope);
const END_MARK = "ibgamer: no more messages";

/** @type {WeakMap<object, PortState>} */
const ports = new WeakMap();

/** @param {any} options the last argument of a `postMessage` @returns {any[]} */
export function transferList(options) {
  return Array.isArray(options) ? options : (options?.transfer ?? []);
}

/**
 * Leaves to the browser each channel that has an end among `transfers`.
 * @param {any[]} transfers @returns {boolean} whether there was a port
 */
export function releasePorts(transfers) {
  for (const item of transfers) {
    const peer = ports.get(item)?.peer;
    ports.delete(item);
    if (peer) ports.delete(peer);
  }
  return transfers.some((item) => item instanceof MessagePort);
}

/** @param {Clock} clock */
export function installMessages(clock) {
  /** @param {MessagePort} port */
  function flush(port) {
    const state = ports.get(port);
    if (!state?.started) return;
    for (const event of state.held.splice(0)) clock.defer(() => state.peer && fire(port, event));
  }

  /** @param {MessagePort} port */
  function started(port) {
    const state = ports.get(port);
    if (state) state.started = true;
    flush(port);
  }

  afterConstruct("MessageChannel", ({ port1, port2 }) => {
    ports.set(port1, { peer: port2, started: false, held: [] });
    ports.set(port2, { peer: port1, started: false, held: [] });
  });
  afterSet(MessagePort.prototype, ["onmessage"], started);
  wrap(
    MessagePort.prototype,
    "start",
    (original) =>
      function () {
        original.call(this);
        started(this);
      },
  );
  wrap(
    MessagePort.prototype,
    "close",
    (original) =>
      function () {
        original.call(this);
        const state = ports.get(this);
        if (state) state.peer = null;
      },
  );
  wrap(
    MessagePort.prototype,
    "postMessage",
    (original) =>
      function (data, options) {
        const transfer = transferList(options);
        const peer = releasePorts(transfer) ? null : ports.get(this)?.peer;
        if (!peer) return original.call(this, data, options);
        ports.get(peer)?.held.push(new MessageEvent("message", { data: clone(data, { transfer }) }));
        flush(peer);
      },
  );

  if (scope.document) installWindowMessages(clock);
}

/** @param {Clock} clock */
function installWindowMessages(clock) {
  const real = scope.postMessage;
  /** Each waits for its own end mark, and holds the messages that come ahead of it. @type {(() => void)[]} */
  const waits = [];
  /** @type {MessageEvent[]} */
  const held = [];
  let expecting = 0;

  function expect() {
    expecting++;
    const begin = () => {
      waits.push(() => {
        expecting--;
        const events = held.splice(0);
        load.finish(() => {
          for (const event of events) clock.at(clock.now, () => fire(scope, event), clock.depth);
        });
      });
      real.call(scope, END_MARK, "*");
    };
    const load = clock.loads.add("a message", { begin });
  }

  listen(scope, ["message"], (event) => {
    if (!event.isTrusted || !expecting || event.origin !== scope.origin) return;
    event.stopImmediatePropagation();
    const { data, origin, source, ports } = event;
    if (data === END_MARK) waits.shift()?.();
    else held.push(new MessageEvent("message", { data, origin, source, ports: [...ports] }));
  });

  /** @param {unknown} data @param {any} target @param {any} transfers */
  function postMessage(data, target, transfers) {
    const transfer = transferList(transfers ?? target);
    if (releasePorts(transfer)) {
      expect();
      return real.call(scope, data, transfers ? { targetOrigin: target, transfer } : target);
    }
    const init = { data: clone(data, { transfer }), origin: scope.origin, source: scope };
    clock.defer(() => fire(scope, new MessageEvent("message", init)));
  }

  // Only the browser's own function can tell which of several windows called it.
  override(scope, "postMessage", {
    get() {
      if (scope.length === 0 && scope.parent === scope) return postMessage;
      expect();
      return real;
    },
    set: (value) => define(scope, "postMessage", value),
  });
}
