// A state as rows of names and values, with what has just changed marked.
import { h, write } from "../lib/dom.js";

const MAX_ROWS = 200;
const MAX_DEPTH = 6;
const MAX_TEXT = 160;

/** @typedef {{path: string, name: string, depth: number, text: string, type: string}} Row */

/** @param {unknown} value */
const isLeaf = (value) => value === null || typeof value !== "object";

/** @param {unknown} value */
function brief(value) {
  const round = (/** @type {string} */ _, /** @type {unknown} */ item) =>
    typeof item === "number" ? Math.round(item * 1000) / 1000 : item;
  const text = typeof value === "string" ? value : JSON.stringify(value, round);
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
}

/** @param {unknown} value @param {string} path @param {number} depth @returns {Generator<Row>} */
function* rowsOf(value, path, depth) {
  for (const [name, item] of isLeaf(value) ? [["value", value]] : Object.entries(Object(value))) {
    const row = { path: `${path}/${name}`, name: String(name), depth };
    const inline = isLeaf(item) || !Object.keys(item).length || (Array.isArray(item) && item.every(isLeaf));
    if (inline || depth === MAX_DEPTH) {
      yield { ...row, text: brief(item), type: item === null ? "null" : typeof item };
    } else {
      yield { ...row, text: Array.isArray(item) ? `${item.length} in all` : "", type: "group" };
      yield* rowsOf(item, row.path, depth + 1);
    }
  }
}

export function stateTree() {
  const element = h("div", { class: "state", tabindex: 0, role: "group", "aria-label": "State" });
  /** @type {Map<string, HTMLElement>} */
  let lines = new Map();

  /** @param {Row} row */
  function line({ path, name, depth, text, type }) {
    const known = lines.get(path);
    const shown = known ?? h("div", { "--depth": depth }, h("span", "name", name), h("span", "value"));
    const value = /** @type {Element} */ (shown.lastElementChild);
    shown.className = `${type}${known && value.textContent !== text ? " changed" : ""}`;
    write(value, text);
    return shown;
  }

  /** @param {unknown} state undefined for none */
  function show(state) {
    const rows = state === undefined ? [] : [...rowsOf(state, "", 0).take(MAX_ROWS + 1)];
    if (rows.length > MAX_ROWS)
      rows[MAX_ROWS] = { path: "", name: "…", depth: 0, text: "more", type: "group" };
    lines = new Map(rows.map((row) => [row.path, line(row)]));
    const wanted = [...lines.values()];
    const same =
      wanted.length === element.children.length && wanted.every((it, n) => it === element.children[n]);
    if (!same) element.replaceChildren(...wanted);
  }

  return { element, show };
}
