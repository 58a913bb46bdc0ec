// Game time waits for a socket to open or to fail. Once it is open, its messages come on real time.
import { afterConstruct, define, fire, listen, override } from "../native.js";
import { endpoint } from "./loads.js";

/** @import { Journal } from "../journal.js" */
/** @import { Loads } from "./loads.js" */

const CONNECTING = 0;
const ABNORMAL_CLOSURE = 1006;

/** @param {Loads} loads @param {Journal} journal */
export function installSockets(loads, journal) {
  // The browser delays each further attempt, by seconds in the end, so a failure is taken as final.
  const refused = new Set();

  /** @param {WebSocket | EventSource} socket @param {() => Event[]} failure */
  function hold(socket, failure) {
    const address = endpoint(socket.url);
    const load = loads.add("a socket", { url: socket.url });
    const close = socket.close.bind(socket);
    let withdrawn = false;
    let opened = false;
    let told = false;

    function fail() {
      close();
      load.finish(() => {
        told = true;
        for (const event of failure()) fire(socket, event);
      });
    }

    define(socket, "close", (/** @type {[]} */ ...args) => {
      withdrawn = true;
      close(...args);
      if (socket instanceof EventSource) load.finish();
    });
    override(socket, "readyState", {
      get() {
        if (opened || load.late || !load.done)
          return Reflect.get(Object.getPrototypeOf(this), "readyState", this);
        return told ? socket.CLOSED : CONNECTING;
      },
    });
    listen(socket, ["open"], () => {
      opened = true;
      journal.note("socket", address);
      load.finish();
    });
    listen(socket, ["error", "close"], (event) => {
      if (opened || !event.isTrusted || load.late) return;
      event.stopImmediatePropagation();
      if (!withdrawn) refused.add(address);
      fail();
    });
    if (refused.has(address)) fail();
  }

  afterConstruct("EventSource", (source) => hold(source, () => [new Event("error")]));
  afterConstruct("WebSocket", (socket) => {
    hold(socket, () => [new Event("error"), new CloseEvent("close", { code: ABNORMAL_CLOSURE })]);
  });
}
