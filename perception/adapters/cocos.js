import { boxOf, IDENTITY, place, wrapAngle } from "./affine.js";
import { readCreatorNode } from "./cocos-creator.js";
import { readCocos2dNode } from "./cocos2d.js";
import { pageGlobal } from "./hooks.js";
import { hexColour, hundredths, MAX_OBJECTS, packColour, tenths, WHITE } from "./values.js";

/** @import { Affine, Bounds } from "./affine.js" */
/**
 * What a node draws.
 * @typedef {object} Look
 * @property {"Sprite" | "Label" | "Graphics"} type
 * @property {Bounds} bounds in the node's own space
 * @property {{r: number, g: number, b: number}} [colour]
 * @property {string} [tex]
 * @property {string} [text]
 */
/**
 * A shown node of any generation of the engine.
 * @typedef {object} CocosNode
 * @property {string} name
 * @property {Parameters<typeof place>[1]} placement
 * @property {number} alpha
 * @property {Look | null} look
 * @property {any[]} children
 */
/** @typedef {Record<string, string | number>} CocosObject */

/** Every generation of Cocos keeps its director on the `cc` global, so no hook is needed. */
export function installCocos() {
  return {
    dump() {
      const cc = pageGlobal("cc");
      const version = versionOf(cc);
      const isCreator = typeof cc?.director?.getScene === "function";
      const scene = isCreator ? cc.director.getScene() : cc?.director?.getRunningScene?.();
      if (!version || !scene) return null;
      const { height } = isCreator ? cc.view.getVisibleSize() : cc.director.getWinSize();
      const read = isCreator ? readCreatorNode : readCocos2dNode;
      // Creator's scene has no transform, and a transition holds its scenes outside its children.
      const roots = isCreator ? scene.children : [scene._inScene ?? scene];
      return { version, objects: listObjects(roots, (node) => read(node, cc), height) };
    },
    detect() {
      const cc = pageGlobal("cc");
      const version = versionOf(cc);
      return version ? { version, canvas: cc.game?.canvas ?? cc._canvas } : null;
    },
  };
}

/** @param {any} cc */
function versionOf(cc) {
  return typeof cc?.ENGINE_VERSION === "string" ? cc.ENGINE_VERSION : null;
}

/**
 * @param {any[]} roots
 * @param {(node: any) => CocosNode | null} read
 * @param {number} height of the design resolution
 */
function listObjects(roots, read, height) {
  /** @type {CocosObject[]} */
  const objects = [];
  /**
   * @param {any} source
   * @param {Affine} parent
   * @param {number} parentTurn
   * @param {number} parentAlpha
   */
  function visit(source, parent, parentTurn, parentAlpha) {
    const node = objects.length > MAX_OBJECTS ? null : read(source);
    if (!node) return;
    const world = place(parent, node.placement);
    const mirrored = parent.a * parent.d > parent.b * parent.c;
    const turn = parentTurn + (mirrored ? node.placement.turnX : -node.placement.turnX);
    const alpha = parentAlpha * node.alpha;
    if (node.look && alpha > 0) objects.push(describe(node.name, node.look, world, turn, alpha));
    for (const child of node.children)
      visit(child, world, turn, source._cascadeOpacityEnabled === false ? 1 : alpha);
  }
  // Cocos has y up. Starting from a flip gives every box with y down.
  const flipped = { ...IDENTITY, d: -1, ty: height };
  for (const root of roots) visit(root, flipped, 0, 1);
  return objects;
}

/**
 * @param {string} name
 * @param {Look} look
 * @param {Affine} world
 * @param {number} turn clockwise radians
 * @param {number} alpha
 */
function describe(name, look, world, turn, alpha) {
  /** @type {CocosObject} */
  const object = { type: look.type };
  if (name) object.name = name;
  if (look.tex) object.tex = look.tex;
  const box = boxOf(world, look.bounds);
  object.x = tenths(box.x);
  object.y = tenths(box.y);
  if (box.w) object.w = tenths(box.w);
  if (box.h) object.h = tenths(box.h);
  const angle = tenths(wrapAngle((turn * 180) / Math.PI));
  if (angle) object.a = angle;
  const tint = look.colour ? packColour(look.colour.r, look.colour.g, look.colour.b) : WHITE;
  if (tint !== WHITE) object.tint = hexColour(tint);
  if (hundredths(alpha) < 1) object.alpha = hundredths(alpha);
  if (look.text !== undefined) object.text = look.text;
  return object;
}
