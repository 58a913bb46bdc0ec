import { listen, scope } from "./native.js";

/**
 * Halts the clock instead of leaving the document. The driver takes over the episode's state and then
 * navigates, so a navigation happens at the same moment in every play.
 */
export class Navigation {
  /** @type {"held" | "leaving" | "forbidden"} */
  #mode = "held";
  #clock;

  /** @param {import("./clock/clock.js").Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    if (!scope.navigation) return;
    listen(scope.navigation, ["navigate"], (event) => {
      if (this.#mode === "leaving" || event.destination.sameDocument || !event.cancelable) return;
      event.preventDefault();
      const { url } = event.destination;
      if (this.#mode === "held" && event.downloadRequest === null && /^https?:/.test(url))
        clock.halted ??= { need: "navigation", url };
    });
  }

  /** @param {string} url */
  leave(url) {
    this.#mode = "leaving";
    this.#clock.halted = null;
    const { location } = scope;
    if (url === location.href) location.reload();
    else location.assign(url);
  }

  stay() {
    this.#mode = "held";
  }

  forbid() {
    this.#mode = "forbidden";
  }
}
