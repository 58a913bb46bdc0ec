// Messages that a page sends to itself, which libraries use as timers without a delay.
import { afterConstruct, afterSet, fire, scope, wrap } from "../native.js";

/** @import { Clock } from "./clock.js" */
/** @typedef {{peer: MessagePort | null, started: boolean, held: MessageEvent[]}} PortState */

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
  const clone = scope.structuredClone.bind(scope);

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

  // A wrapper cannot tell which window called it, so pages with frames keep the browser's own messages.
  if (!scope.document) return;
  wrap(scope, "postMessage", (original) => (data, target, transfers) => {
    const transfer = transferList(transfers ?? target);
    if (releasePorts(transfer) || scope.length > 0) return original.call(scope, data, target, transfers);
    const init = { data: clone(data, { transfer }), origin: scope.origin, source: scope };
    clock.defer(() => fire(scope, new MessageEvent("message", init)));
  });
}
