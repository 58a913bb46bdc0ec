// Looks for the page's own score and its sign of game over, by their names.
import { scope, stringify } from "../runtime/native.js";
import { readHook } from "./activity.js";

/** @typedef {{expression: string, value: number | boolean, source: string}} Candidate */

const SCORE = /^_?((current|player|total|game)_?)?(score|points)$/i;
const OVER = /^_?(is_?)?(game_?over|over|crashed)$/i;
const ENDED = "/^(game[-_ ]?over|over|lost|lose|dead)$/i";
const RECORD = /best|hi(gh)?[-_ ]?score|top|record|last/i;
const LABELLED = "/^\\W*(?:score|points)\\W*(\\d[\\d,]*)/i";
// `let` and `const` at the top of a script are not among the window's keys.
const LEXICAL = "score points gameOver isGameOver game state gameState player world app".split(" ");
const MAX_DEPTH = 3;
const MAX_VISITED = 3000;
const MAX_CANDIDATES = 40;

const HOOK = "(s => typeof s === 'string' ? JSON.parse(s) : s)(render_game_to_text())";
const PHASER = "__ibgamer.phaser.game()";
const DRAWN_TEXTS = {
  phaser: "__ibgamer.phaser.dump().objects.map(o => o.text)",
  pixi: "__ibgamer.pixi.dump().objects.map(o => o.text)",
  cocos: "__ibgamer.cocos.dump().objects.map(o => o.text)",
  canvas2d: "__ibgamer.canvas2d.last.map(o => o.t)",
};

/** @param {Set<string>} builtIn the window's own names @returns {Candidate[]} the likeliest first */
export function scoreCandidates(builtIn) {
  const hook = readHook();
  const fromHook = typeof hook === "object" ? named([HOOK]) : [];
  if (typeof hook?.mode === "string") fromHook.push(`${ENDED}.test(${HOOK}.mode)`);
  const globals = Object.keys(scope).filter((name) => !builtIn.has(name) && /^[A-Za-z$][\w$]*$/.test(name));
  const roots = [...new Set([...LEXICAL, ...globals]), ...phaserRoots()];
  /** @type {[string, string[]][]} */
  const sources = [
    ["hook", fromHook],
    ["variable", named(roots)],
    ["element", inElements()],
  ];
  for (const [adapter, texts] of Object.entries(DRAWN_TEXTS)) {
    sources.push([
      adapter,
      [`Number(${texts}.map(t => ${LABELLED}.exec(t)).find(Boolean)?.[1].replaceAll(",", ""))`],
    ]);
  }
  return sources
    .flatMap(([source, all]) => all.map((expression) => ({ expression, source, value: read(expression) })))
    .filter(({ value }) => typeof value === "boolean" || Number.isFinite(value))
    .slice(0, MAX_CANDIDATES);
}

/** @param {string} expression */
function read(expression) {
  try {
    return scope.eval(expression);
  } catch {
    return undefined;
  }
}

function phaserRoots() {
  const game = scope.__ibgamer.phaser.game();
  if (!game) return [];
  if (!game.scene) return [`${PHASER}.state.getCurrentState()`, PHASER];
  return game.scene.scenes
    .filter((/** @type {any} */ scene) => scene.sys.isActive())
    .map((/** @type {any} */ scene) => `${PHASER}.scene.getScene(${stringify(scene.sys.settings.key)})`);
}

/** Paths to values with a fitting name, the shortest first. No other getter is called. @param {string[]} roots */
function named(roots) {
  /** @type {string[]} */
  const found = [];
  const seen = new Set([scope]);
  const queue = roots.map((path) => ({ path, key: path, value: read(path), depth: 0 }));
  for (const { path, key, value, depth } of queue) {
    if (typeof value === "number" ? SCORE.test(key) : typeof value === "boolean" && OVER.test(key)) {
      found.push(path);
    }
    if (Object(value) !== value || depth === MAX_DEPTH || seen.has(value) || seen.size > MAX_VISITED)
      continue;
    if (Array.isArray(value) || ArrayBuffer.isView(value) || isForeign(value)) continue;
    seen.add(value);
    const inherited = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value) ?? {});
    const getters = Object.entries(inherited).filter(([, property]) => property.get);
    for (const [name, property] of [...Object.entries(Object.getOwnPropertyDescriptors(value)), ...getters]) {
      const inner = SCORE.test(name) || OVER.test(name) ? read(`${path}.${name}`) : property.value;
      if (/^[A-Za-z_$][\w$]*$/.test(name) && name !== "prototype" && !RECORD.test(name)) {
        queue.push({ path: `${path}.${name}`, key: name, value: inner, depth: depth + 1 });
      }
    }
  }
  return found;
}

/** An element, or another frame's window. @param {any} value */
function isForeign(value) {
  try {
    return value instanceof Node || value.window === value;
  } catch {
    return true;
  }
}

function inElements() {
  const selectors = [...document.querySelectorAll("[id*=score i], [class*=score i]")].flatMap((element) => {
    const names = [
      `#${CSS.escape(element.id)}`,
      ...[...element.classList].map((name) => `.${CSS.escape(name)}`),
    ];
    const selector = names.find((name) => /score/i.test(name));
    const text = element.textContent ?? "";
    const fits = /^\D*\d[\d,]*\D*$/.test(text) || /^\d+\+\d+$/.test(text);
    return selector && fits && !RECORD.test(`${names} ${text}`) && element.checkVisibility()
      ? [selector]
      : [];
  });
  return [...new Set(selectors)].map(
    (selector) =>
      `parseInt(document.querySelector(${stringify(selector)}).textContent.replace(/^\\D*|,/g, ""), 10)`,
  );
}
