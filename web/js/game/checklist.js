// How far along a game is, with the button for its next step.
import { activity } from "../lib/activity.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, linkButton } from "../parts/controls.js";
import { busyReason } from "./gate.js";

/** @import { Game } from "../types.js" */

const STEPS = /** @type {const} */ ([
  ["added", "Added"],
  ["trained", "Rules trained"],
  ["taught", "Student taught"],
  ["playable", "Playable"],
]);

/** Leads to a tab, and once there presses its button. @param {string} label @param {string} href @param {"play" | "spark"} name */
function toTab(label, href, name) {
  function onclick() {
    if (document.querySelector(".tabs [aria-current]")?.getAttribute("href") !== href) return;
    /** @type {HTMLElement | null} */ (document.querySelector(".tab-body form .primary"))?.click();
  }
  return linkButton(label, href, { kind: "small", icon: name, attributes: { onclick } });
}

/** @param {Game} game @param {AbortSignal} signal */
function nextStep({ id, checklist: done }, signal) {
  if (!done.trained) return toTab("Train the rules", `#/games/${id}/train`, "spark");
  if (done.taught) return toTab("Watch it play", `#/games/${id}/play`, "play");
  const teach = button("Teach a student", () => activity.order(`/games/${id}/teach`, {}), {
    kind: "small",
    icon: "spark",
  });
  activity.watch(() => {
    const reason = busyReason(id);
    teach.disabled = Boolean(reason);
    teach.title = reason ?? "A small network learns to play as the rules do.";
  }, signal);
  return teach;
}

/** @param {Game} game @param {AbortSignal} signal */
export function checklist(game, signal) {
  const steps = STEPS.map(([key, label]) => {
    const done = game.checklist[key];
    const mark = h(
      "span",
      { class: "mark", role: "img", "aria-label": done ? "Done" : "To do" },
      done && icon("check"),
    );
    return h("li", done ? "done" : "", mark, label);
  });
  return h("div", "checklist", h("ol", { "aria-label": "Checklist" }, steps), nextStep(game, signal));
}
