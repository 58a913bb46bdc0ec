// Lists what a document is made of.
import { scope, stringify } from "../runtime/native.js";
import { readHook } from "./activity.js";
import { findButtons, targetBox } from "./buttons.js";

const MAX_LISTED = 12;
const MAX_HOOK_SAMPLE = 600;

/** Engines that have no adapter: their version, or `true`. @type {Record<string, () => unknown>} */
const OTHER_ENGINES = {
  babylon: () => scope.BABYLON.Engine.Version,
  construct: () => Boolean(scope.cr_createRuntime ?? scope.C3),
  createjs: () => scope.createjs.EaselJS.version,
  gamemaker: () => Boolean(scope.GameMaker_Init),
  godot: () => Boolean(scope.Engine.isWebGLAvailable),
  littlejs: () => scope.eval("engineName === 'LittleJS' && engineVersion"),
  p5: () => scope.p5.VERSION ?? true,
  playcanvas: () => scope.pc.Application && scope.pc.version,
  unity: () => Boolean(scope.createUnityInstance ?? scope.UnityLoader),
};

/** @param {import("./activity.js").Activity} activity @param {string | null} target */
export function survey(activity, target) {
  const canvases = shown("canvas");
  const hook = readHook();
  return {
    url: location.href,
    title: document.title.slice(0, 200),
    canvases: canvases.map(({ element, ...place }) => ({
      ...place,
      context: activity.kinds.get(element) ?? null,
      width: element.width,
      height: element.height,
      painted: activity.painted.has(element),
    })),
    frames: shown("iframe").map(({ element, ...place }) => ({ ...place, url: element.src.slice(0, 500) })),
    engines: [...ownEngines(canvases), ...otherEngines()],
    target: plainBox(targetBox(target)),
    buttons: findButtons(target),
    elements: scope.__ibgamer.dom.dump()?.objects.length ?? 0,
    buffered: activity.buffered,
    hook: hook === undefined ? null : stringify(hook).slice(0, MAX_HOOK_SAMPLE),
  };
}

/** The visible elements of a kind, the largest first. @param {string} tag */
function shown(tag) {
  return [.../** @type {NodeListOf<any>} */ (document.querySelectorAll(tag))]
    .map((element) => ({ element, box: plainBox(element.getBoundingClientRect()) }))
    .filter(({ element, box }) => box.width * box.height > 1 && element.checkVisibility())
    .sort((a, b) => b.box.width * b.box.height - a.box.width * a.box.height)
    .slice(0, MAX_LISTED)
    .map((found) => ({ ...found, selector: selectorOf(found.element) }));
}

/** @param {DOMRect} box */
function plainBox({ x, y, width, height }) {
  return { x, y, width, height };
}

/** The plainest selector whose first match is this element. @param {Element} element @returns {string} */
function selectorOf(element) {
  const { localName: tag, id, parentElement: parent } = element;
  // An id with a long number in it was generated, and may not be there next time.
  const own = [id && !/\d{4}/.test(id) ? `#${CSS.escape(id)}` : tag, tag];
  const classes = [...element.classList].map((name) => `${tag}.${CSS.escape(name)}`);
  const plain = [...own, ...classes].find((selector) => document.querySelector(selector) === element);
  if (plain || !parent) return plain ?? tag;
  const place = [...parent.children].filter((child) => child.localName === tag).indexOf(element) + 1;
  return `${selectorOf(parent)} > ${tag}:nth-of-type(${place})`;
}

/** @param {{element: Element, selector: string}[]} canvases */
function ownEngines(canvases) {
  return ["phaser", "cocos", "pixi", "three"].flatMap((name) => {
    const adapter = scope.__ibgamer[name];
    const found = adapter.detect();
    if (!found) return [];
    const frame = attempt(() => adapter.dump(true));
    return {
      name,
      version: String(found.version),
      canvas: canvases.find(({ element }) => element === found.canvas)?.selector ?? null,
      objects: frame?.objects.length ?? 0,
      maps: frame?.maps?.length ?? 0,
    };
  });
}

function otherEngines() {
  return Object.entries(OTHER_ENGINES).flatMap(([name, detect]) => {
    const version = attempt(detect);
    return version ? { name, version: typeof version === "string" ? version : null } : [];
  });
}

/** @param {() => any} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return null;
  }
}
