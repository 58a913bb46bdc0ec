// A job's stage, progress and results so far, and at its end its outcome.
import { activity, isRunning } from "../lib/activity.js";
import { fill, h, prose, redraw, write } from "../lib/dom.js";
import { capital, count, ending, number, span } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { openRequest } from "../shell/request.js";
import { button, iconButton, spinner } from "./controls.js";
import { doing, outcome } from "./job-words.js";

/** @import { Job, Progress } from "../types.js" */

const LAST_NOTICES = 3;
const STATES = {
  running: "",
  stopping: ": stopping",
  done: ": done",
  stopped: ": stopped",
  failed: ": failed",
};

/** @param {Job} job */
function timing({ began, ended, progress }) {
  if (ended) return `after ${span(ended - began)}`;
  const { done, total, unit, secondsLeft } = progress;
  return [
    total &&
      (unit === "games"
        ? `${Math.floor(done)} of ${count(total, "game")}`
        : `${Math.floor((100 * done) / total)} %`),
    secondsLeft !== null && secondsLeft >= 1 && `about ${span(secondsLeft)} left in this stage`,
    `${span(activity.now - began)} so far`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Progress["scores"]} scores */
function scoreBars(scores) {
  const values = scores.map(({ score }) => score);
  const [low, high] = [Math.min(0, ...values), Math.max(1e-9, ...values)];
  const bars = scores.map(({ seed, score, ended }) =>
    h("i", {
      "--share": (score - low) / (high - low),
      title: `Seed ${seed}: ${number(score)}. ${ending(ended)}`,
    }),
  );
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return [
    h("div", "score-bars", bars),
    h("span", "hint", `Mean ${number(mean)} in the last ${count(scores.length, "game")}`),
  ];
}

/** @param {{onDismiss?: (job: Job) => void}} [options] */
export function jobCard({ onDismiss } = {}) {
  const [sign, title, stage, times] = [
    h("span", "sign"),
    h("strong", { role: "status" }),
    h("span", "stage"),
    h("span", "hint times"),
  ];
  const [actions, scores, notices] = [h("div", "row"), h("div", "job-scores"), h("ul", "notices")];
  const [summary, log] = [h("p", "summary"), h("ul", "notices")];
  const earlier = h("details", "", h("summary", "", "Earlier messages"), log);
  const bar = h("progress", { "aria-label": "Progress of this stage" });
  const heading = h("div", "job-title", title, stage);
  const body = h("div", "job-body", h("div", "", summary, notices, earlier), scores);
  const element = h("section", { "aria-label": "Job", hidden: true });
  fill(element, h("header", "", sign, heading, times, actions), bar, body);

  /** @param {Job | null | undefined} job @param {string} [game] whose requests are this job's */
  function show(job, game = job?.game) {
    element.hidden = !job;
    if (!job) return;
    const { progress, state } = job;
    const running = isRunning(job);
    const request = running && activity.requests.find((waiting) => waiting.game === game);
    const refused = job.report?.accepted === false;
    element.className = `job ${refused ? "failed" : state}`;
    redraw(sign, state, () =>
      running
        ? spinner()
        : icon(state === "done" && !refused ? "check" : state === "stopped" ? "stop" : "warning"),
    );
    write(title, doing(job) + STATES[state]);
    write(stage, running ? capital(progress.stage) : "");
    write(times, timing(job));
    bar.hidden = !running;
    if (progress.total) bar.value = progress.done / progress.total;
    else bar.removeAttribute("value");
    redraw(actions, [job.id, state, request], () => [
      request && button("Answer the request", () => openRequest(request.id), { kind: "primary small" }),
      state === "running" &&
        button("Stop", () => activity.order(`/jobs/${job.id}/stop`), { kind: "small", icon: "stop" }),
      !running && onDismiss && iconButton("close", "Dismiss", () => onDismiss(job)),
    ]);
    const said = running ? "" : outcome(job);
    redraw(summary, said, () => prose(said));
    const older = running ? progress.notices.slice(0, -LAST_NOTICES) : progress.notices;
    const newer = progress.notices.slice(older.length);
    redraw(notices, newer, () => newer.map((text) => h("li", "", prose(text))));
    redraw(log, older, () => older.map((text) => h("li", "", prose(text))));
    earlier.hidden = !older.length;
    const latest = running ? progress.scores : [];
    redraw(scores, latest, () => latest.length > 0 && scoreBars(latest));
    body.hidden = !(said || progress.notices.length || latest.length);
  }

  return { element, show };
}
