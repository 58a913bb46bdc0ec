// Step 1: where the game is, what the probe makes of it, and the offer to have its code read.
import { gate } from "../game/gate.js";
import { trainerWarning } from "../game/train-tab.js";
import { activity, isRunning } from "../lib/activity.js";
import { call } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { button, errorPlace, facts, field, form, keycap, note, submitButton } from "../parts/controls.js";
import { describe, movesOf } from "./moves.js";

/** @import { Draft } from "../types.js" */
/** @import { Desk, Sheet } from "./wizard.js" */

const MOST_ERRORS = 2;
/** @type {Record<string, string>} */
const PRESSES = { click: "Clicks", pointer: "A held button", drag: "Drags" };

/** @param {Desk} desk */
function addressForm({ draft }) {
  const placeholder = "https://example.com/game/, or a folder or HTML file";
  const target = h("input", {
    required: true,
    autofocus: !draft,
    value: draft?.target,
    placeholder,
    spellcheck: "false",
  });
  const errors = errorPlace();
  async function examine() {
    const { id } = await activity.order("/drafts", { target: target.value });
    if (draft) await call("DELETE", `/drafts/${draft.id}`);
    location.hash = `#/add/${id}/page`;
  }
  const examining = submitButton(draft ? "Examine again" : "Examine", undefined, draft ? "" : "primary");
  return form(
    "stack",
    examine,
    errors,
    h("div", "inline-form grown", field("Where is the game?", target), examining),
    errors,
  );
}

/** @param {Record<string, any>} report */
function findings({ title, url, engines, adapter, whyAdapter, start, keys, pointer, score }) {
  const drawnBy = engines.map(
    (/** @type {{name: string, version?: string}} */ it) => `${it.name} ${it.version ?? ""}`,
  );
  const press = pointer.press && `${PRESSES[pointer.press]}, ${pointer.aimed ? "by place" : "anywhere"}`;
  const caps = keys.map((/** @type {{key: string}} */ { key }) => keycap(key));
  return facts([
    ["Page", title || url],
    [
      "Seen through",
      [
        h("strong", "", adapter),
        drawnBy.length > 0 && ` (${drawnBy.join(", ").trim()})`,
        h("p", "hint", sentence(whyAdapter)),
      ],
    ],
    ["Start", start.length ? h("div", "row", movesOf(start).map(describe)) : "None needed, or none found"],
    ["Keys", caps.length ? h("div", "keys", caps) : "None"],
    ["Pointer", [press, pointer.follows && "Movement"].filter(Boolean).join(". ") || "None"],
    ["Score", score.expression ? h("code", "", score.expression) : "None found"],
  ]);
}

/** @param {Draft} draft @param {Record<string, any>} report */
function verdict({ id, problems, probing }, report) {
  const thrown = report.notes.filter((/** @type {{kind: string}} */ { kind }) => kind === "game-error");
  return [
    problems.length
      ? problems.map((problem) => note("warn", problem))
      : note("good", "This game can be played."),
    thrown
      .slice(0, MOST_ERRORS)
      .map((/** @type {{detail: string}} */ { detail }) => note("warn", `The game threw: ${detail}`)),
    h(
      "div",
      "halves",
      h("img", {
        class: "shot",
        src: `/api/drafts/${id}/screenshot?${probing.id}`,
        alt: "The page after its start",
      }),
      findings(report),
    ),
  ];
}

/** @param {Desk} desk */
function readingOffer(desk) {
  const read = button("Read the code", () => activity.order(`/drafts/${desk.draft?.id}/read`), {
    icon: "spark",
    errors: desk.errors,
  });
  const { reason, block } = gate(read);
  const words = h("div", "grow", [
    h("strong", "", "Have the trainer read the game's code"),
    h(
      "p",
      "hint",
      "Optional. It finds the state, the score and the controls, while you go on. Otherwise the first training does it.",
    ),
  ]);
  const element = h("div", "stack", h("div", "row offer", words, reason, read), trainerWarning(desk.signal));
  desk.watch(() => {
    const { report, reading } = desk.draft ?? {};
    element.hidden = !report || isRunning(reading) || reading?.report?.accepted;
    block(activity.trainer?.ready === false && "Waiting for a trainer.");
  });
  return element;
}

/** @param {Desk} desk @returns {Sheet} */
export function pageStep(desk) {
  const found = h("div", "stack");
  desk.watch(() => {
    const { draft } = desk;
    const idea =
      "The page is opened and tried with keys and clicks, to find what draws it, how it starts and what it answers to.";
    redraw(found, [draft?.report, draft?.problems], () =>
      draft?.report ? verdict(draft, draft.report) : h("p", "lead", idea),
    );
  });
  return {
    ahead: addressForm(desk),
    body: [found, readingOffer(desk)],
    waitingFor() {
      if (!desk.draft) return "Waiting for a page to examine.";
      if (desk.draft.report) return null;
      return isRunning(desk.draft.probing)
        ? "Waiting for the probe's verdict."
        : "Waiting for a page that can be examined.";
    },
  };
}
