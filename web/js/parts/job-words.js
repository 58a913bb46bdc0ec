// What a job is called while it runs, and what is said of it afterwards.
import { count, engineName, number, sentence } from "../lib/format.js";

/** @import { Job } from "../types.js" */

/** @type {Record<string, string>} */
const DOING = {
  play: "Playing",
  train: "Training",
  tune: "Tuning",
  teach: "Teaching",
  video: "Filming",
  probe: "Examining the page",
  read: "Reading the code",
  playtest: "Playtesting",
  pull: "Downloading",
};

/** @param {Job} job */
export const doing = (job) => DOING[job.kind] ?? job.kind;

/** @param {Record<string, any>} report */
function taught({ student, studentMean, teacherMean }) {
  return `The ${engineName(student)} student scores ${number(studentMean)}, and its teacher ${number(teacherMean)}.`;
}

/** @type {Record<string, (report: Record<string, any>) => string>} */
const OUTCOMES = {
  train: (report) =>
    [
      report.best && `The best version is v${report.best}.`,
      report.results && `It scores ${number(report.results.mean)} on the training seeds.`,
      report.stoppedBecause && sentence(`it stopped because ${report.stoppedBecause}`),
      report.taught && taught(report.taught),
      report.undone && "The change did not help, so it is undone.",
    ]
      .filter(Boolean)
      .join(" "),
  tune: ({ kept, best, before, after, reason }) =>
    kept
      ? `Kept as v${best}: ${number(before)} before, ${number(after)} now.`
      : `Nothing was kept: ${reason}.`,
  teach: taught,
  read: ({ accepted, changed, problems }) =>
    accepted
      ? `The trainer has set: ${changed.join(", ") || "nothing"}.`
      : `Its reply is refused. ${problems[0]}`,
  playtest: ({ findings, episodes }) => `${count(findings.length, "finding")} in ${count(episodes, "game")}.`,
};

/** Of a job that is over. @param {Job} job */
export function outcome(job) {
  if (job.error) return job.error;
  if (job.report && job.kind in OUTCOMES) return OUTCOMES[job.kind](job.report);
  return job.state === "stopped" ? "Whatever it had saved is kept." : "";
}
