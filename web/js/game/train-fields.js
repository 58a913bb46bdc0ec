// What Train can be asked for, on a game's page and in the wizard.
import { h } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { checkbox, choices, field } from "../parts/controls.js";

const MAX_SEEDS = 1000;
/** @type {[string, string, string][]} */
const ENGINES = [
  ["rules", "Rules", "Code that the trainer writes. Exact and instant."],
  ["mlp", "MLP", "A small network, taught by the rules in minutes."],
  ["laya", "Laya", "A text model, fine-tuned on the rules' games."],
  ["jev", "Jev", "A hosted model that follows the rules in words."],
];

/** As the command line's `--seeds`. @param {string} text such as 1-20,33 */
export function parseSeeds(text) {
  const parts = text.split(",").filter((part) => part.trim());
  const seeds = parts.flatMap((part) => {
    const [, from, to = from] = part.match(/^\s*(\d{1,10})\s*(?:[-–]\s*(\d{1,10})\s*)?$/) ?? [];
    const length = Number(to) - Number(from) + 1;
    if (!(length >= 1))
      throw new Error(`"${part.trim()}" is not a seed or a range. Write seeds like 1-20, 33.`);
    return Array.from({ length: Math.min(length, MAX_SEEDS + 1) }, (_, index) => Number(from) + index);
  });
  if (seeds.length > MAX_SEEDS) throw new Error(`That is more than the limit of ${MAX_SEEDS} seeds.`);
  return [...new Set(seeds)];
}

/** @param {HTMLInputElement} input */
export const numberIn = (input) => (input.value === "" ? null : input.valueAsNumber);

/** @param {string} key under which the note is kept until it is sent @param {string} [preferred] */
export function trainFields(key, preferred = "rules") {
  const engine = choices("Engine", ENGINES, preferred);
  const placeholder = "Such as: it jumps too early at night. Go for the gems.";
  const note = h("textarea", { rows: 3, maxlength: 2000, placeholder }, recall(`note/${key}`, ""));
  note.addEventListener("input", () => remember(`note/${key}`, note.value));
  const realtime = checkbox("Train for real time", "For a game that does not wait while the engine decides.");
  const iterations = h("input", { type: "number", min: 0, max: 50, value: 3, required: true });
  const seeds = h("input", { placeholder: "16 of its own" });
  const seconds = h("input", { type: "number", min: 0.1, max: 86400, step: "any", placeholder: "Its own" });
  const more = h("details", "", [
    h("summary", "", "More options"),
    h(
      "div",
      "thirds",
      field("Attempts, at most", iterations),
      field("Seeds", seeds),
      field("Seconds a game", seconds),
    ),
  ]);
  more.addEventListener("invalid", () => more.setAttribute("open", ""), true);
  return {
    elements: [engine.element, field("Notes for the trainer", note), realtime.element, more],
    order: () => ({
      engine: engine.value(),
      note: note.value,
      realtime: realtime.input.checked,
      iterations: iterations.valueAsNumber,
      seeds: parseSeeds(seeds.value),
      seconds: numberIn(seconds),
    }),
  };
}
