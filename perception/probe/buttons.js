// Finds what looks like a play button, among the page's elements and in its canvas.
import { largestCanvas } from "../adapters/canvases.js";
import { scope } from "../runtime/native.js";

/** @typedef {{label: string, x: number, y: number}} Button its centre, in the viewport's pixels */

const STARTS = /(?<![a-z])(play|start|begin|run game|new game|launch|continue|tap to|click to)(?![a-z])|▶|►/i;
const OTHER = /how to|google play|play ?store/i;
const MAX_LABEL = 40;
const MAX_BUTTONS = 3;
const MAX_MENU_ITEMS = 8;

/** @param {string | null} target the click target's selector @returns {Button[]} as fractions of it */
export function findButtons(target) {
  const box = targetBox(target);
  return [...elementButtons(), ...canvasButtons(), ...phaserButtons()]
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
  const canvas = largestCanvas();
  if (!canvas) return [];
  const { phaser, pixi, cocos, canvas2d } = scope.__ibgamer;
  const frame = phaser.dump() ?? pixi.dump();
  const boxes = frame ? null : cocos.dump();
  const box = canvas.getBoundingClientRect();
  const size = phaser.game()?.scale?.gameSize ?? scope.cc?.winSize ?? canvas;
  return /** @type {any[]} */ ((frame ?? boxes)?.objects ?? canvas2d.last).flatMap((object) => {
    const label = startingLabel([object.text, object.t, object.name, object.frame, object.tex]);
    // An anchor lies at the centre, at a corner or on a baseline: just right of it is inside in each case.
    const [dx, dy] = boxes ? [object.w / 2, object.h / 2] : [4, object.t ? -4 : 4];
    const [x, y] = [(object.x + dx) / size.width, (object.y + dy) / size.height];
    const shown = label && x >= 0 && x <= 1 && y >= 0 && y <= 1;
    return shown ? [{ label, x: box.x + x * box.width, y: box.y + y * box.height }] : [];
  });
}

/** What takes clicks on a Phaser menu, from the top: its names often say nothing. @returns {Button[]} */
function phaserButtons() {
  const game = scope.__ibgamer.phaser.game();
  if (!game?.isBooted || !game.canvas) return [];
  /** @type {any[]} */
  const items = game.scene
    ? game.scene.scenes.flatMap(
        (/** @type {any} */ scene) => (scene.sys.isActive() && scene.input?._list) || [],
      )
    : (game.input?.interactiveItems?.list ?? []).map((/** @type {any} */ handler) => handler.sprite);
  const shown = items.filter((item) => item?.visible && item.input?.enabled && item.getBounds);
  if (shown.length > MAX_MENU_ITEMS) return [];
  const box = game.canvas.getBoundingClientRect();
  const size = game.scale?.gameSize ?? game;
  return shown
    .map((item) => item.getBounds())
    .map(({ centerX, centerY }) => ({
      label: `the button at ${Math.round(centerX)}, ${Math.round(centerY)}`,
      x: box.x + (centerX / size.width) * box.width,
      y: box.y + (centerY / size.height) * box.height,
    }))
    .sort((a, b) => a.y - b.y);
}
