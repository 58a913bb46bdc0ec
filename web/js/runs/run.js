// One run: what it was, its downloads, and its scrubber.
import { activity, isRunning } from "../lib/activity.js";
import { h, redraw } from "../lib/dom.js";
import { ending, engineName, number, when } from "../lib/format.js";
import { button, linkButton, note, spinner, tag } from "../parts/controls.js";
import { scrubber } from "./scrubber.js";

/** @import { Place } from "../game/page.js" */
/** @import { Run } from "../types.js" */

/** @param {string} ended */
export function endingTag(ended) {
  return tag(ending(ended), { won: "good", "time-up": "good", "game-over": "warn", error: "bad" }[ended]);
}

/** @param {Place} place @param {Run} run @param {string} path @param {HTMLElement} errors */
function videoButton({ game, signal }, run, path, errors) {
  const element = h("div", "row");
  activity.watch(() => {
    const job = activity.jobs.findLast((it) => it.game === game.id && it.order.of === run.id);
    const { done = 0, total = null } = job?.progress ?? {};
    const percent = Math.floor((100 * done) / (total ?? 1));
    redraw(errors, job?.error, () => job?.error && note("bad", job.error));
    const attributes = { "data-key": "video" };
    redraw(element, [job?.state, percent], () => {
      if (job && isRunning(job)) {
        const stop = () => activity.order(`/jobs/${job.id}/stop`);
        return button([spinner(), `Filming, ${percent} %. Stop`], stop, { kind: "small", attributes });
      }
      if (run.hasVideo || job?.state === "done")
        return linkButton("Download video", `/api${path}/video`, {
          kind: "small",
          icon: "download",
          attributes,
        });
      return button("Make a video", () => activity.order(`${path}/video`), {
        kind: "small",
        icon: "film",
        attributes,
      });
    });
  }, signal);
  return element;
}

/** @param {Place} place @param {Run} run */
export function runView(place, run) {
  const { game, signal } = place;
  const path = `/games/${game.id}/runs/${run.id}`;
  const errors = h("div", "errors");
  const who = `${engineName(run.engine)}${run.version ? ` v${run.version}` : ""}`;
  // A finding's or a flag's, whose last moment is the one that matters.
  const evidence = !run.id.includes(".seed-");
  const heading = h("div", "row run-heading", [
    linkButton(evidence ? "Playtest" : "Runs", `#/games/${game.id}/${evidence ? "playtest" : "runs"}`, {
      kind: "quiet small",
      icon: "left",
    }),
    h("h2", "", `${number(run.score)} ${game.scoreLabel}`),
    endingTag(run.ended),
    h("span", "hint grow", `${who} · seed ${run.seed} · ${when(run.at)}`),
    linkButton("Download replay", `/api${path}/replay`, { kind: "small", icon: "download" }),
    videoButton(place, run, path, errors),
  ]);
  return scrubber(path, game, [heading, run.finding && note("bad", run.finding), errors], signal, evidence);
}
