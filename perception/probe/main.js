// Runs in each document of a page that is being probed, after the runtime.
import { scope } from "../runtime/native.js";
import { Activity } from "./activity.js";
import { playBeats } from "./beats.js";
import { findButtons } from "./buttons.js";
import { scoreCandidates } from "./scores.js";
import { survey } from "./survey.js";

export function main() {
  const activity = new Activity();
  const builtIn = new Set(Object.getOwnPropertyNames(scope));
  // As one of the driver's calls, it reports a halted clock as they do.
  scope.__ibgamerRuntime.driver.playBeats = playBeats.bind(null, activity);
  Object.defineProperty(scope, "__ibgamerProbe", {
    configurable: true,
    value: {
      take: () => activity.take(),
      buttons: findButtons,
      survey: (/** @type {string | null} */ target) => survey(activity, target),
      scores: () => scoreCandidates(builtIn),
    },
  });
}
