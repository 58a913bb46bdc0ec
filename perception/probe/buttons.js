// Finds what looks like a play button, among the page's elements and in its canvas.
import { largestCanvas } from "../adapters/canvases.js";
import { scope } from "../runtime/native.js";

/** @typedef {{label: string, x: number, y: number}} Button its centre, in the viewport's pixels */

const STARTS = /(?<![a-z])(play|start|begin|run game|new game|launch|continue|tap to|click to)(?![a-z])|▶|►/i;
const OTHER = /how to|google play|play ?store/i;
const MAX_LABEL = 40;
const MAX_BUTTONS = 3;
const MAX_MENU_ITEMS = 6;

/** @param {string | null} target the click target's selector @returns {Button[]} as fractions of it */
export function findButtons(target) {
  const box = targetBox(target);
  return [...elementButtons(), ...canvasButtons()]
    .map(({ label, x, y }) => ({ label, x: (x - box.x) / box.width, y: (y - box.y) / box.height }))
    .slice(0, MAX_BUTTONS);
}

/** The box that a click's fractions are of. @param {string | null} target */
export function targetBox(target) {
  const element = target ? document.querySelector(target) : largestCanvas();
  return element?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
}

/** @param {unknown[]} names */
function startingLabel(names) {
  return names
    .map((name) => (typeof name === "string" ? name.trim().replace(/\s+/g, " ") : ""))
    .find(
      (name) =>
        name.length <= MAX_LABEL &&
        STARTS.test(name.replace(/([a-z])([A-Z])/g, "$1 $2")) &&
        !OTHER.test(name),
    );
}

/** @returns {Button[]} */
function elementButtons() {
  const hasCanvas = largestCanvas() !== null;
  /** @type {(Button & {element: Element, pressable: boolean})[]} */
  const found = [];
  for (const element of /** @type {NodeListOf<any>} */ (document.querySelectorAll("body *"))) {
    const link = element.closest("a[href]");
    const leaves = link && link.pathname !== location.pathname && /^http/.test(link.protocol);
    if (leaves && (hasCanvas || link.origin !== location.origin)) continue;
    const pressable = element.matches("a, button, input, [role=button], [onclick]");
    const hints = pressable || getComputedStyle(element).cursor === "pointer" ? ["id", "class"] : [];
    const names = ["value", "aria-label", "alt", "title", ...hints].map((name) => element.getAttribute(name));
    const label = startingLabel([
      pressable || !element.firstElementChild ? element.textContent : "",
      ...names,
    ]);
    if (!label || found.some((button) => button.element.contains(element))) continue;
    if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const box = element.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    if (box.width && element.contains(document.elementFromPoint(x, y))) {
      found.push({ label, x, y, element, pressable });
    }
  }
  return found.sort((a, b) => Number(b.pressable) - Number(a.pressable));
}

/** @returns {Button[]} */
function canvasButtons() {
  const { phaser, pixi, cocos, canvas2d } = scope.__ibgamer;
  const canvas = largestCanvas();
  if (!canvas) return [];
  const game = phaser.game();
  if (game?.isBooted) return onCanvas(canvas, game.scale?.gameSize ?? game, phaserButtons(game));
  const boxes = cocos.dump();
  const objects = /** @type {any[]} */ ((boxes ?? pixi.dump())?.objects ?? canvas2d.last);
  const buttons = objects.flatMap((object) => {
    const label = startingLabel([object.text, object.t, object.name, object.tex]);
    // An anchor lies at the centre, at a corner or on a baseline: just right of it is inside in each case.
    const [dx, dy] = boxes ? [object.w / 2, object.h / 2] : [4, object.t ? -4 : 4];
    return label ? [{ label, x: object.x + dx, y: object.y + dy }] : [];
  });
  return onCanvas(canvas, boxes ? (scope.cc.winSize ?? canvas) : canvas, buttons);
}

/** @param {Element} canvas @param {{width: number, height: number}} size @param {Button[]} buttons */
function onCanvas(canvas, { width, height }, buttons) {
  const box = canvas.getBoundingClientRect();
  return buttons
    .filter(({ x, y }) => x >= 0 && x <= width && y >= 0 && y <= height)
    .map(({ label, x, y }) => ({
      label,
      x: box.x + (x / width) * box.width,
      y: box.y + (y / height) * box.height,
    }));
}

/** What takes clicks. Names often say nothing, so all of a short menu counts. @param {any} game */
function phaserButtons(game) {
  /** @type {any[]} */
  const items = game.scene
    ? game.scene.scenes.flatMap(
        (/** @type {any} */ scene) => (scene.sys.isActive() && scene.input?._list) || [],
      )
    : (game.input?.interactiveItems?.list ?? []).map((/** @type {any} */ handler) => handler.sprite);
  const shown = items.filter((item) => item?.visible && item.input?.enabled && item.getBounds);
  return shown
    .flatMap((item) => {
      const names = [item.text, item.name, item.frame?.name ?? item.frameName, item.key ?? item.texture?.key];
      const named = names.find((name) => typeof name === "string" && /play|start/i.test(name));
      const label = named ?? names.filter((name) => typeof name === "string").join(" ");
      return named || shown.length <= MAX_MENU_ITEMS
        ? placesOf(item).map((at) => ({ label, named, ...at }))
        : [];
    })
    .sort((a, b) => Number(!a.named) - Number(!b.named) || a.y - b.y);
}

/** Where each camera shows an object. @param {any} item @returns {{x: number, y: number}[]} */
function placesOf(item) {
  const { centerX, centerY } = item.getBounds();
  if (!item.scene) return [{ x: centerX, y: centerY }];
  return /** @type {any[]} */ (item.scene.cameras.cameras).flatMap((camera) => {
    const { width, height, zoom } = camera;
    const x = width / 2 + (centerX - camera.scrollX * item.scrollFactorX - width / 2) * zoom;
    const y = height / 2 + (centerY - camera.scrollY * item.scrollFactorY - height / 2) * zoom;
    return x >= 0 && x <= width && y >= 0 && y <= height ? [{ x: camera.x + x, y: camera.y + y }] : [];
  });
}
