// The rules of a version, as their differences from another's.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attempt, panel, setOptions } from "../parts/controls.js";

/** @import { Version } from "../types.js" */
/** @typedef {{sign: string, number: number, pieces: string[]}} Line */
/** @typedef {{part: string, hunks: Line[][]}} Part */

/** @type {Record<string, string>} */
const PARTS = {
  instructions: "Rules in words",
  teacher: "Rules as code",
  extractor: "Extractor",
  params: "Params",
  actions: "Actions",
  timing: "Timing",
};

/** @param {Line} line */
function line({ sign, number, pieces }) {
  const text = h("span", "", ...pieces.map((piece, index) => (index % 2 ? h("mark", "", piece) : piece)));
  return h(
    "div",
    { "+": "added", "-": "removed" }[sign] ?? "",
    h("span", "number", number),
    h("span", "sign", sign),
    text,
  );
}

/** @param {Part} part @param {boolean} compared @param {boolean} open */
function section({ part, hunks }, compared, open) {
  const signed = (/** @type {string} */ wanted) => hunks.flat().filter(({ sign }) => sign === wanted).length;
  const counts = compared && [h("span", "plus", `+${signed("+")}`), h("span", "minus", `−${signed("-")}`)];
  const lines = hunks.map((hunk) => h("div", "hunk", hunk.map(line)));
  return h("details", { class: "diff", open }, h("summary", "", PARTS[part] ?? part, counts), lines);
}

/** @param {string} game @param {Version} shown @param {Version[]} versions */
export async function diff(game, shown, versions) {
  const others = versions.filter((other) => other !== shown).map(({ version }) => version);
  const usual =
    others.find((version) => version === shown.parent) ??
    others.findLast((version) => version < shown.version);
  /** @type {[string, string][]} */
  const options = others.toReversed().map((version) => [`${version}`, `Changes from v${version}`]);
  const against = setOptions(
    h("select", { "aria-label": "Compare with" }),
    [["", "The whole of it"], ...options],
    `${usual ?? ""}`,
  );
  const body = h("div", "stack");

  async function load() {
    const query = against.value && `?against=${against.value}`;
    /** @type {{parts: Part[]}} */
    const { parts } = await get(`/games/${game}/versions/${shown.version}/diff${query}`);
    const changed = parts.filter(({ hunks }) => hunks.length);
    const same = parts.filter(({ hunks }) => !hunks.length).map(({ part }) => PARTS[part].toLowerCase());
    const rest = query && same.length > 0 && h("p", "hint", `The same in both: ${same.join(", ")}.`);
    fill(body, ...changed.map((part, index) => section(part, Boolean(query), index < 2)), rest);
  }

  against.addEventListener("change", () => attempt(against, load));
  await load();
  const element = panel(`Rules of v${shown.version}`, against, body);
  element.classList.add("with-tool");
  return element;
}
