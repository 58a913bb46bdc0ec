import { listen, scope } from "./native.js";

/**
 * Halts the clock instead of leaving the document. The driver takes over the episode's state and then
 * navigates, so a navigation costs no game time and happens at the same moment in every play.
 * @param {import("./clock/clock.js").Clock} clock @returns {(url: string) => void} really leaves
 */
export function holdNavigation(clock) {
  let leaving = false;
  if (scope.navigation) {
    listen(scope.navigation, ["navigate"], (event) => {
      if (leaving || event.destination.sameDocument || !event.cancelable) return;
      event.preventDefault();
      const { url } = event.destination;
      if (event.downloadRequest === null && /^https?:/.test(url))
        clock.halted ??= { need: "navigation", url };
    });
  }
  return (url) => {
    leaving = true;
    const { location } = scope;
    if (url === location.href) location.reload();
    else location.assign(url);
  };
}
