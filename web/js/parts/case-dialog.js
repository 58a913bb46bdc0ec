// Saves a decision as a golden case. The person may correct the action first.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { checkbox, errorPlace, field, form, submitButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { toast } from "./toast.js";

/** @import { Action } from "../types.js" */

/** @param {string} game @param {string} route the decision's @param {Action[]} actions @param {string | null | undefined} chosen */
export function openCase(game, route, actions, chosen) {
  const boxes = actions.map(({ id, description }) => ({ id, ...checkbox(id, description) }));
  for (const { id, input } of boxes) input.checked = id === chosen;
  const name = h("input", { maxlength: 200, autofocus: true, placeholder: "Such as: ducks under a low bat" });
  const errors = errorPlace();
  const right = h(
    "fieldset",
    "",
    h("legend", "", "Any of these is right"),
    h("div", "options", ...boxes.map(({ element }) => element)),
  );
  return openDialog(
    "Save as a golden case",
    (close) => {
      async function save() {
        const ticked = boxes.filter(({ input }) => input.checked).map(({ id }) => id);
        if (!ticked.length) throw new Error("Tick at least one action.");
        await post(`${route}/case`, { actions: ticked, name: name.value });
        close();
        toast(`Saved. \`ibgamer golden ${game}\` runs it, and training must pass it.`);
      }
      return form(
        "stack",
        save,
        errors,
        field("Name", name),
        right,
        errors,
        h("div", "row end", submitButton("Save the case")),
      );
    },
    "narrow",
  );
}
