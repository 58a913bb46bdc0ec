// Looks at what a page has made, for the trainer that reads it and for the check on what the trainer wrote.
import { scope } from "../runtime/native.js";

const MAX_LEAVES = 8000;
const MAX_DEPTH = 5;
const MAX_CHILDREN = 100;
const MAX_GLOBALS = 150;
const MAX_ELEMENTS = 120;

/** @param {{job: "describe" | "witness" | "motion", lexical: string[]}} config */
export function main({ job, lexical }) {
  if (job === "motion") return { styles: movingStyles() };
  const globals = pageGlobals(lexical);
  return job === "witness" ? witness(globals) : { globals: describeAll(globals), outline: outline() };
}

/** @param {string[]} lexical @returns {[string, any][]} */
function pageGlobals(lexical) {
  // Names are listed in the order they were made, and our runtime comes ahead of every script.
  const names = Object.getOwnPropertyNames(scope);
  const made = names.slice(names.indexOf("__ibgamerRuntime") + 1);
  return [...made, ...lexical]
    .filter((name) => /^(?!__)[A-Za-z_$][\w$]*$/.test(name))
    .flatMap((name) => {
      try {
        return [/** @type {[string, any]} */ ([name, scope.eval(name)])];
      } catch {
        return [];
      }
    });
}

/** Without getters, which could run the game's code. @param {any} value @returns {[string, any][]} */
function fields(value) {
  if (value instanceof Node || value === scope || ArrayBuffer.isView(value)) return [];
  try {
    return Object.keys(value)
      .slice(0, MAX_CHILDREN)
      .map((key) => [key, Object.getOwnPropertyDescriptor(value, key)?.value]);
  } catch {
    return []; // A window of another origin.
  }
}

/** Every plain value within reach, by path. @param {[string, any][]} globals */
function witness(globals) {
  /** @type {Map<string, unknown>} */
  const leaves = new Map();
  leaves.set("the next random number", Math.random());
  leaves.set("the page's text", document.body?.textContent?.slice(0, 20000));
  const seen = new Set();
  let level = globals;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    /** @type {[string, any][]} */
    const next = [];
    for (const [path, value] of level.slice(0, MAX_LEAVES)) {
      if (Object(value) !== value) leaves.set(path, String(value).slice(0, 200));
      else if (!seen.has(value)) {
        seen.add(value);
        if (Array.isArray(value)) leaves.set(`${path}.length`, value.length);
        // Libraries count calls in fields of their functions, and cache in those that start with `_`.
        const own = fields(value).filter(
          ([key, item]) => key[0] !== "_" && (typeof value !== "function" || Object(item) === item),
        );
        for (const [key, item] of own) next.push([`${path}.${key}`, item]);
      }
    }
    level = next;
  }
  return Object.fromEntries(leaves);
}

/** @param {any} value @param {number} depth @returns {string} */
function describe(value, depth) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 30));
  if (Object(value) !== value) return String(value);
  if (value instanceof Node) return `<${value.nodeName.toLowerCase()}>`;
  if (Array.isArray(value))
    return `[${value.length}${depth && value.length ? ` of ${describe(value[0], depth - 1)}` : ""}]`;
  const data = fields(value).filter(([, item]) => typeof item !== "function");
  if (!depth || !data.length) return typeof value === "function" ? "function" : "{...}";
  return `{${data.map(([key, item]) => `${key}: ${describe(item, depth - 1)}`).join(", ")}}`;
}

/** @param {[string, any][]} globals */
function describeAll(globals) {
  return globals
    .slice(-MAX_GLOBALS)
    .map(([name, value]) => `${name} = ${describe(value, 2).slice(0, 700)}`)
    .join("\n");
}

function outline() {
  const elements = [...document.querySelectorAll("body [id], body [class], canvas, button")];
  return elements
    .slice(0, MAX_ELEMENTS)
    .map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const name =
        element.localName +
        (element.id && `#${element.id}`) +
        [...element.classList].map((c) => `.${c}`).join("");
      const place = element.checkVisibility() ? [x, y, width, height].map(Math.round).join(",") : "hidden";
      return `${name} (${place}) ${element.firstElementChild ? "" : element.textContent?.trim().slice(0, 40)}`;
    })
    .join("\n");
}

/** The CSS rules that move things, which in a game of elements are part of its physics. */
function movingStyles() {
  const rules = [...document.styleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map((rule) => rule.cssText.replace(/\s+/g, " "));
    } catch {
      return []; // A sheet from another origin.
    }
  });
  return rules.filter((text) => /^@keyframes|[ {](animation|transition)/.test(text)).join("\n");
}
