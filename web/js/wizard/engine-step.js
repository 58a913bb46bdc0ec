// Step 4: the engine, and adding the game.
import { trainFields } from "../game/train-fields.js";
import { trainerWarning } from "../game/train-tab.js";
import { activity, isRunning } from "../lib/activity.js";
import { messageOf, post } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { button, checkbox, note } from "../parts/controls.js";
import { toast } from "../parts/toast.js";
import { detailsOf } from "./game-step.js";

/** @import { Draft } from "../types.js" */
/** @import { Desk, Sheet } from "./wizard.js" */

/** @param {Desk} desk @returns {Sheet} */
export function engineStep(desk) {
  const draft = () => /** @type {Draft} */ (desk.draft);
  const fields = trainFields(draft().id);
  const [force, problems] = [checkbox("Add it all the same"), h("div", "stack errors")];

  function obstacle() {
    if (isRunning(draft().probing)) return "Waiting for the probe to finish.";
    if (isRunning(draft().reading)) return "Waiting for the trainer to read the code. You may stop that.";
    return (
      draft().problems.length > 0 && !force.input.checked && "Waiting for you to accept the probe's problems."
    );
  }

  /** @param {boolean} train */
  async function add(train) {
    const order = fields.order();
    const details = { ...detailsOf(draft()), engine: order.engine, force: force.input.checked };
    const { id } = await post(`/drafts/${draft().id}/add`, details);
    const untrained = (/** @type {unknown} */ error) =>
      toast(`It is added, but not trained. ${messageOf(error)}`, "bad");
    if (train) await activity.order(`/games/${id}/train`, order).catch(untrained);
    location.hash = `#/games/${id}/${train ? "versions" : "play"}`;
  }

  const other = button("Add without training", () => add(false), { errors: desk.errors });
  desk.watch(() => {
    const found = draft().problems;
    redraw(
      problems,
      found,
      () => found.length > 0 && [found.map((problem) => note("warn", problem)), force.element],
    );
  });
  return {
    body: [fields.elements, problems, trainerWarning(desk.signal)],
    last: { label: "Add and train", other },
    waitingFor() {
      other.disabled = Boolean(obstacle());
      return obstacle() || (activity.trainer?.ready === false && "Waiting for a trainer.");
    },
    next: () => add(true),
  };
}
