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
  for (const name of ["setPointerCapture", "releasePointerCapture"]) {
    wrap(
      Element.prototype,
      name,
      (original) =>
        function (id) {
          dispatcher.captured = name === "setPointerCapture" ? this : null;
          try {
            original.call(this, id);
          } catch {
            // The browser knows no pointer of ours.
          }
        },
    );
  }
}
