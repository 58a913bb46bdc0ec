// Saves the moment on view with a note, for a playtest's judge to read.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { errorPlace, field, form, submitButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";

/** @param {string} job */
export function openFlag(job) {
  const note = h("input", {
    maxlength: 2000,
    autofocus: true,
    placeholder: "Such as: the fox went through the rock",
  });
  const errors = errorPlace();
  return openDialog(
    "Flag this moment",
    (close) => {
      async function save() {
        await post(`/plays/${job}/flags`, { note: note.value });
        close();
        toast("Flagged. It is in the Playtest tab.");
      }
      const asking = field(
        "What looks wrong?",
        note,
        "It is saved with the picture, the state and a replay up to here.",
      );
      return form(
        "stack",
        save,
        errors,
        asking,
        errors,
        h("div", "row end", submitButton("Save the flag", "flag")),
      );
    },
    "narrow",
  );
}
