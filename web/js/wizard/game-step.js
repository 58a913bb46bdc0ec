// Step 3: the game's name, how it is played and how it is scored.
import { isRunning } from "../lib/activity.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { field } from "../parts/controls.js";

/** @import { Definition, Draft } from "../types.js" */
/** @import { Desk, Sheet } from "./wizard.js" */

/** What the person has typed. The rest stays as the probe or the trainer finds it. @param {Draft} draft @returns {Record<string, string>} */
export const detailsOf = (draft) => ({
  id: draft.definition?.id ?? "",
  ...recall(`details/${draft.id}`, {}),
});

/** @param {Desk} desk @returns {Sheet} */
export function gameStep(desk) {
  const draft = () => /** @type {Draft} */ (desk.draft);
  const key = `details/${draft().id}`;
  const code = { class: "mono", spellcheck: "false" };
  const fields = {
    name: h("input", { maxlength: 80, autofocus: true }),
    id: h("input", { ...code, maxlength: 63 }),
    goal: h("textarea", { rows: 4, maxlength: 4000 }),
    score: h("textarea", {
      ...code,
      rows: 2,
      maxlength: 4000,
      placeholder: "({ score: game.score, over: game.lives === 0 })",
    }),
    scoreLabel: h("input", { maxlength: 40 }),
  };
  for (const [name, control] of Object.entries(fields))
    control.addEventListener("input", () => remember(key, { ...recall(key, {}), [name]: control.value }));
  desk.watch(() => {
    const { name, id, goal, score } = /** @type {Definition} */ (draft().definition);
    /** @type {Record<string, string>} */
    const values = {
      name,
      id,
      goal,
      score: score.expression ?? "",
      scoreLabel: score.label,
      ...recall(key, {}),
    };
    for (const [which, control] of Object.entries(fields))
      if (control.value !== values[which]) control.value = values[which];
  });
  return {
    body: [
      h(
        "div",
        "halves",
        field("Name", fields.name),
        field("Id", fields.id, "Names its folder, and the game in commands."),
      ),
      field(
        "How to play",
        fields.goal,
        "The goal and the controls, in a sentence or two. The trainer reads it.",
      ),
      h("div", "wide-and-narrow", [
        field(
          "Score",
          fields.score,
          "A JavaScript expression in the game's page: a number, or `{score, over}`. Left as it is, the trainer may correct it.",
        ),
        field("Counted in", fields.scoreLabel),
      ]),
    ],
    waitingFor() {
      if (!fields.name.value.trim()) return "Waiting for a name.";
      if (!fields.id.value.trim()) return "Waiting for an id.";
      if (["failed", "stopped"].includes(draft().probing.state))
        return "Waiting for a start that the probe has tried. Go back a step.";
      return isRunning(draft().probing) && "Waiting for the probe to try the new start.";
    },
    next: () => post(`/drafts/${draft().id}/check`, detailsOf(draft())),
  };
}
