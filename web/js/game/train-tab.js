// The Train tab: new rules, better params, a student, and removing the game.
import { activity } from "../lib/activity.js";
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { engineName, number } from "../lib/format.js";
import {
  button,
  errorPlace,
  field,
  form,
  note,
  panel,
  setOptions,
  submitButton,
  table,
} from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";
import { openTrainer } from "../shell/trainer.js";
import { jobRow } from "./gate.js";
import { trainFields } from "./train-fields.js";

/** @import { Place } from "./page.js" */

/** @param {Place} place @param {string} job @param {unknown} order */
async function start({ game }, job, order) {
  await activity.order(`/games/${game.id}/${job}`, order);
  scrollTo({ top: 0, behavior: "smooth" });
}

/** Shown only while the trainer is not ready. @param {AbortSignal} signal */
export function trainerWarning(signal) {
  const element = h("div", "errors");
  activity.watch(() => {
    const problem = activity.trainer?.problem;
    const choose = () => button("Choose a trainer", openTrainer, { kind: "small" });
    redraw(element, problem, () => problem && note("warn", `The trainer is not ready. ${problem}`, choose()));
  }, signal);
  return element;
}

/** @param {Place} place */
function training(place) {
  const [fields, errors] = [trainFields(place.game.id, place.game.definition.preferredEngine), errorPlace()];
  return panel("Train", [
    h(
      "p",
      "lead",
      "The trainer studies how the game goes and writes better rules. A new version is kept only if it wins.",
    ),
    form("stack", () => start(place, "train", fields.order()), errors, [
      ...fields.elements,
      trainerWarning(place.signal),
      errors,
      jobRow(submitButton("Train", "spark"), place),
    ]),
  ]);
}

/** @param {Place} place */
function tuning(place) {
  const errors = errorPlace();
  const minutes = h("input", { type: "number", min: 0.1, max: 1440, step: "any", value: 5, required: true });
  const obstacle = !place.game.canTune && "Waiting for rules that have `params`.";
  return panel("Tune", [
    h("p", "lead", "Searches for better values of the rules' numbers, with no language model."),
    form("inline-form", () => start(place, "tune", { budgetSeconds: minutes.valueAsNumber * 60 }), errors, [
      field("Minutes", minutes),
      jobRow(submitButton("Tune", undefined, ""), place, obstacle),
    ]),
    errors,
  ]);
}

/** @param {Place} place */
function teaching(place) {
  const { students, checklist } = place.game;
  const errors = errorPlace();
  const student = setOptions(
    h("select"),
    [
      ["mlp", "MLP"],
      ["laya", "Laya"],
    ],
    "mlp",
  );
  const rows = Object.entries(students).map(([name, taught]) => [
    engineName(name),
    number(taught.student?.mean),
    number(taught.reference?.mean),
    `${number(taught.bytes / 1024)} KB`,
  ]);
  return panel("Teach a student", [
    h("p", "lead", "A model learns to play as the active version's rules do."),
    rows.length > 0 && table(["Student", "#Score", "#Teacher's", "#Size"], rows),
    form("inline-form", () => start(place, "teach", { student: student.value }), errors, [
      field("Student", student),
      jobRow(submitButton("Teach", undefined, ""), place, !checklist.trained && "Waiting for trained rules."),
    ]),
    errors,
  ]);
}

/** @param {Place} place */
function removing({ game }) {
  const { builtIn } = game;
  const what = builtIn ? "Your versions and students move" : "Its folder moves";
  const confirm = () =>
    openDialog(builtIn ? `Reset ${game.name}?` : `Remove ${game.name}?`, (close) => {
      const errors = errorPlace();
      const remove = async () => {
        const { movedTo } = await call("DELETE", `/games/${game.id}`);
        location.hash = "#/";
        toast(`Moved to \`${movedTo}\`.`);
      };
      return [
        h("p", "lead", `${what} to the trash folder, from where you can move it all back.`),
        errors,
        h(
          "div",
          "row end",
          button("Keep", close),
          button("Move to the trash", remove, { kind: "danger", errors }),
        ),
      ];
    });
  const label = builtIn ? "Reset to the built-in game…" : "Remove this game…";
  return h("div", "row", button(label, confirm, { kind: "quiet small" }));
}

/** @param {Place} place */
export function trainTab(place) {
  const own = place.game.source.includes("yours");
  return h(
    "div",
    "columns",
    training(place),
    h("div", "stack", tuning(place), teaching(place), own && removing(place)),
  );
}
