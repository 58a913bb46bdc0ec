// Finds NaN and infinity, which JSON would turn into null.

const MAX_VALUES = 20000;
const MAX_DEPTH = 32;
const MAX_FOUND = 20;
// In a longer text, these words may be prose or code.
const MAX_TEXT = 80;
const IN_TEXT = /(?<![A-Za-z])NaN(?![A-Z]|[a-z]{3})/;

/**
 * @param {unknown} value @param {string} json the value's @param {string} name where paths start
 * @returns {[string, string][]} each path, with `[]` for any index, and what is there
 */
export function notFinite(value, json, name) {
  if (!json.includes("null") && !json.includes("NaN")) return [];
  /** @type {Map<string, string>} */
  const found = new Map();
  const path = [name];
  let left = MAX_VALUES;

  /** @param {any} item */
  function visit(item) {
    if (typeof item === "number") {
      if (!Number.isFinite(item)) note(String(item));
    } else if (typeof item === "string") {
      if (item.length <= MAX_TEXT && IN_TEXT.test(item)) note(`"${item}"`);
    } else if (typeof item === "object" && item && path.length < MAX_DEPTH) {
      if (typeof item.toJSON === "function") return;
      const listed = Array.isArray(item);
      for (const key of listed ? item.keys() : Object.keys(item)) {
        if (left-- <= 0) return;
        path.push(/** @type {string} */ (listed ? "" : key));
        visit(item[key]);
        path.pop();
      }
    }
  }

  /** @param {string} what */
  function note(what) {
    const keys = path.slice(1).map((key) => (/^\d*$/.test(key) ? "[]" : `.${key}`));
    if (found.size < MAX_FOUND) found.set((name + keys.join("")).slice(0, 200), what);
  }

  visit(value);
  return [...found];
}
