import { hexColour, MAX_OBJECTS, tenths, WHITE } from "./values.js";

/**
 * @typedef {object} PhaserObject
 * @property {string} type
 * @property {string} [tex]
 * @property {number} [x]
 * @property {number} [y]
 * @property {string | number} [frame]
 * @property {number} [w]
 * @property {number} [h]
 * @property {string} [text]
 * @property {string} [fill]
 * @property {number} [a]
 * @property {string} [tint]
 * @property {[number, number]} [v]
 * @property {string} [name]
 */
/** @typedef {{objects: PhaserObject[], layers: any[]}} Found */

// Phaser names the textures it generates with a UUID, which says nothing and differs by seed.
const GENERATED_KEY = /^[0-9a-f]{8}-[0-9a-f]{4}-4/;

/** @param {any} game Phaser 2 or CE */
export function walkWorld(game) {
  /** @type {Found} */
  const found = { objects: [], layers: [] };
  collect(game.world?.children, "children", describe2, found);
  return found;
}

/**
 * @param {any} game Phaser 3 or 4
 * @param {boolean} shapes
 */
export function walkScenes(game, shapes) {
  /** @type {Found} */
  const found = { objects: [], layers: [] };
  for (const scene of game.scene.scenes) {
    if (!scene.sys.isActive()) continue;
    collect(scene.sys.displayList?.list, "list", (node) => describe3(node, shapes), found);
  }
  return found;
}

/**
 * @param {unknown} nodes
 * @param {string} childrenKey
 * @param {(node: any) => PhaserObject | null} describe
 * @param {Found} found
 */
function collect(nodes, childrenKey, describe, found) {
  if (!Array.isArray(nodes)) return;
  for (const node of nodes) {
    if (Array.isArray(node.layer?.data)) {
      found.layers.push(node);
      continue;
    }
    const shown = node.visible !== false && node.alive !== false && node.active !== false;
    const object = shown && found.objects.length <= MAX_OBJECTS ? describe(node) : null;
    if (object) found.objects.push(object);
    collect(node[childrenKey], childrenKey, describe, found);
  }
}

/** @param {any} node */
function describe2(node) {
  const { key, text } = node;
  const isText = typeof text === "string";
  if (!isText && !key) return null;
  const object = begin(node.type, isText ? null : (key.key ?? key), node.world ?? node);
  const frames = node.animations;
  if (frames?._frameData?.total > 1 && frames.currentFrame) {
    object.frame = frames.currentFrame.name || frames.currentFrame.index;
  }
  // The size getters of a text redraw it, and those of a bitmap text move its glyphs.
  if (!isText) setSize(object, node.width, node.height);
  else if (!node.texture) setSize(object, node.textWidth * node.scale.x, node.textHeight * node.scale.y);
  else setSize(object, node.texture.frame.width * node.scale.x, node.texture.frame.height * node.scale.y);
  if (isText) object.text = text;
  return finish(object, node, node.tint);
}

/**
 * @param {any} node
 * @param {boolean} shapes
 */
function describe3(node, shapes) {
  const isText = typeof node.text === "string";
  const texture = node.displayTexture ?? node.texture;
  const isShape = shapes && typeof node.isFilled === "boolean";
  if (!isText && !texture && !isShape) return null;
  const object = begin(node.type, isText ? null : texture?.key, node);
  const frame = (node.displayFrame ?? node.frame)?.name;
  if (!isText && frame !== undefined && frame !== "__BASE") object.frame = frame;
  // The size getters of a bitmap text lay it out again.
  if (node.fontData) setSize(object, node._bounds?.global.width, node._bounds?.global.height);
  // Early releases give a circle its radius as its size.
  else if (node.type === "Arc") setSize(object, 2 * node.radius * node.scaleX, 2 * node.radius * node.scaleY);
  else setSize(object, node.displayWidth, node.displayHeight);
  if (isText) object.text = node.text;
  if (isShape && node.isFilled) object.fill = hexColour(node.fillColor);
  return finish(object, node, node._tintTL === undefined ? node.tintTopLeft : swapRedAndBlue(node._tintTL));
}

/**
 * Before 3.50 a tint is stored blue first.
 * @param {number} colour
 */
function swapRedAndBlue(colour) {
  return ((colour & 0xff) << 16) | (colour & 0xff00) | ((colour >> 16) & 0xff);
}

/**
 * @param {unknown} type
 * @param {unknown} key
 * @param {{x?: number, y?: number}} position
 */
function begin(type, key, position) {
  /** @type {PhaserObject} */
  const object = { type: String(type) };
  if (typeof key === "string" && !(key.length === 36 && GENERATED_KEY.test(key))) object.tex = key;
  object.x = Math.round(position.x ?? 0);
  object.y = Math.round(position.y ?? 0);
  return object;
}

/**
 * @param {PhaserObject} object
 * @param {number} width
 * @param {number} height
 */
function setSize(object, width, height) {
  if (width) object.w = Math.round(Math.abs(width));
  if (height) object.h = Math.round(Math.abs(height));
}

/**
 * @param {PhaserObject} object
 * @param {any} node
 * @param {unknown} tint
 */
function finish(object, node, tint) {
  const angle = tenths(node.angle);
  if (angle) object.a = angle;
  if (typeof tint === "number" && tint !== WHITE) object.tint = hexColour(tint);
  const velocity = node.body?.velocity;
  if (velocity) object.v = [Math.round(velocity.x), Math.round(velocity.y)];
  if (node.name && typeof node.name === "string") object.name = node.name;
  return object;
}
