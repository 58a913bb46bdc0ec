// Pointer lock, pointer capture and full screen, which a browser grants on real time or to real input only.
import { define, fire, override, wrap } from "../native.js";

/** @param {import("../clock/clock.js").Clock} clock @param {import("./dispatch.js").Dispatcher} dispatcher */
export function installGrants(clock, dispatcher) {
  /** @type {Element | null} */
  let locked = null;

  /** @param {Element | null} element @returns {Promise<void>} */
  function lock(element) {
    return new Promise((resolve) => {
      clock.defer(() => {
        const changed = locked !== element;
        locked = element;
        if (changed) fire(document, new Event("pointerlockchange", { bubbles: true }));
        resolve();
      });
    });
  }

  override(Document.prototype, "pointerLockElement", { get: () => locked });
  define(Document.prototype, "exitPointerLock", () => void lock(null));
  wrap(
    Element.prototype,
    "requestPointerLock",
    () =>
      function () {
        return lock(this);
      },
  );
  for (const name of ["requestFullscreen", "webkitRequestFullscreen", "webkitRequestFullScreen"]) {
    wrap(Element.prototype, name, () => async () => {});
  }
  installCapture(dispatcher);
}

/** The browser knows no pointer of ours. @param {import("./dispatch.js").Dispatcher} dispatcher */
function installCapture(dispatcher) {
  /** @type {Record<string, (element: Element) => unknown>} */
  const ours = {
    setPointerCapture(element) {
      dispatcher.capturing = element;
    },
    releasePointerCapture(element) {
      if (dispatcher.capturing === element) dispatcher.capturing = null;
    },
    hasPointerCapture: (element) => dispatcher.capturing === element,
  };
  for (const [name, method] of Object.entries(ours)) {
    wrap(
      Element.prototype,
      name,
      (original) =>
        function (id) {
          if (dispatcher.pressed) return method(this);
          try {
            return original.call(this, id);
          } catch {
            // It was one of ours, and has been lifted since.
          }
        },
    );
  }
}
