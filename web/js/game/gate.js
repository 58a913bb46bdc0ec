// A button that says, while it is disabled, what it is waiting for.
import { activity, isRunning } from "../lib/activity.js";
import { h, prose, redraw } from "../lib/dom.js";
import { doing } from "../parts/job-words.js";

let serial = 0;

/** @param {HTMLButtonElement} control */
export function gate(control) {
  const reason = h("span", { class: "hint reason", role: "status", id: `reason-${++serial}` });
  control.setAttribute("aria-describedby", reason.id);
  /** @param {string | null | undefined | false} why */
  function block(why) {
    control.disabled = Boolean(why);
    redraw(reason, why, () => why && prose(why));
  }
  return { reason, block };
}

/** @param {string} id a game's */
export function busyReason(id) {
  const job = activity.jobs.find((job) => job.game === id && job.kind !== "video" && isRunning(job));
  return job && `Waiting for ${doing(job).toLowerCase()} to end.`;
}

/**
 * A row with the button that starts one of a game's jobs.
 * @param {HTMLButtonElement} control @param {import("./page.js").Place} place @param {string | false} [obstacle]
 */
export function jobRow(control, { game, signal }, obstacle) {
  const { reason, block } = gate(control);
  activity.watch(() => block(obstacle || busyReason(game.id)), signal);
  return h("div", "row", control, reason);
}
