// Entry point in each of a game's workers; loads/workers.js has the page's side.
import { Clock } from "./clock/clock.js";
import { releasePorts, transferList } from "./clock/messages.js";
import { Journal } from "./journal.js";
import { define, fire, listen, microtask, scope, wrap } from "./native.js";
import { installRealm } from "./realm.js";

/** @param {import("./realm.js").RealmConfig & {url: string}} config */
export function main(config) {
  const journal = new Journal();
  const clock = new Clock(config.startAt, journal);
  const post = scope.postMessage.bind(scope);
  const close = scope.close.bind(scope);
  /** @type {MessageEvent[]} */
  const inbox = [];
  let closed = false;
  let running = Promise.resolve();

  /** @param {number} time @param {MessageEvent[]} messages */
  async function catchUp(time, messages) {
    await clock.runTo(time);
    for (const message of messages) clock.at(clock.now, () => closed || fire(scope, message));
    await clock.runTo(clock.now);
    post({ caughtUp: true, nextAt: clock.nextTimerAt, closed, notes: journal.take() });
    if (closed) close();
  }

  listen(scope, ["message"], (event) => {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    const { data, ports } = event;
    if (data.runTo === undefined) {
      inbox.push(new MessageEvent("message", { data: data.message, ports: [...ports] }));
    } else {
      const messages = inbox.splice(0);
      running = running.then(() => catchUp(data.runTo, messages));
    }
  });
  define(scope, "postMessage", (/** @type {unknown} */ message, /** @type {any} */ options) => {
    const transfer = transferList(options);
    releasePorts(transfer);
    post({ message, at: clock.now }, { transfer });
  });
  define(scope, "close", () => {
    closed = true;
    microtask(() => clock.forget(() => true));
  });
  restoreAddress(config.url);
  installRealm(clock, journal, config, config.startAt);
}

/** The worker was started from our blob, so relative addresses need its script's. @param {string} url */
function restoreAddress(url) {
  const resolve = (/** @type {any} */ address) =>
    typeof address === "string" && URL.canParse(address, url) ? new URL(address, url).href : address;
  define(scope, "location", new URL(url));
  wrap(
    scope,
    "importScripts",
    (original) =>
      (...scripts) =>
        original(...scripts.map(resolve)),
  );
  wrap(scope, "fetch", (original) => (input, options) => original(resolve(input), options));
  wrap(
    scope,
    "Request",
    (original) =>
      new Proxy(original, {
        construct: (target, [input, options], newTarget) =>
          Reflect.construct(target, [resolve(input), options], newTarget),
      }),
  );
  wrap(
    scope.XMLHttpRequest.prototype,
    "open",
    (original) =>
      function (method, address, ...rest) {
        return original.call(this, method, resolve(address), ...rest);
      },
  );
}
