import { boxOf, IDENTITY, place, wrapAngle } from "./affine.js";
import { assetName, DEGREES, hexColour, hundredths, MAX_OBJECTS, tenths, WHITE } from "./values.js";

/** @import { Affine, Bounds } from "./affine.js" */
/**
 * @typedef {object} PixiObject
 * @property {string} type
 * @property {number} x
 * @property {number} y
 * @property {string} [tex]
 * @property {number} [w]
 * @property {number} [h]
 * @property {number} [a]
 * @property {string} [fill]
 * @property {string} [tint]
 * @property {number} [alpha]
 * @property {string} [text]
 * @property {string} [name]
 */

// Version 8 labels its objects with their class unless the game names them.
const DEFAULT_LABELS = new Set(["Sprite", "Graphics", "Mesh", "TilingSprite"]);
/** @type {WeakMap<object, string>} */
const classNames = new WeakMap();
/** @type {WeakMap<object, string>} */
const unnamedImages = new WeakMap();
let unnamedCount = 0;

/** @param {Iterable<any>} roots */
export function listPixiObjects(roots) {
  /** @type {PixiObject[]} */
  const objects = [];
  for (const root of roots) visit(root, IDENTITY, 0, 1, objects);
  return objects;
}

/** Where each shown texture lies in its image, by the name that a dump gives it. @param {any[]} roots */
export function listPixiTextures(roots) {
  const cuts = new Map();
  /** @param {any} node */
  function collect(node) {
    if (node.destroyed || node._destroyed || !node.visible) return;
    const { texture } = node;
    if (texture?.orig && typeof node.text !== "string") {
      const base = texture._source ?? texture.baseTexture;
      const image = base?.source?.nodeName ? base.source : (base?.resource?.source ?? base?.resource);
      const [x, y, width, height] = ["x", "y", "width", "height"].map(
        (side) => texture.frame[side] * (base?.resolution ?? 1),
      );
      cuts.set(textureName(texture), { image, x, y, width, height });
    }
    node.children?.forEach(collect);
  }
  roots.forEach(collect);
  return cuts;
}

/**
 * @param {any} node
 * @param {Affine} parent
 * @param {number} parentTurn
 * @param {number} parentAlpha
 * @param {PixiObject[]} objects
 */
function visit(node, parent, parentTurn, parentAlpha, objects) {
  if (objects.length > MAX_OBJECTS || node.destroyed || node._destroyed) return;
  if (!node.visible || !node.renderable || node.includeInBuild === false || !(node.alpha > 0)) return;
  const world = worldOf(node, parent);
  const turn = parentTurn + (parent.a * parent.d < parent.b * parent.c ? -node.rotation : node.rotation);
  const alpha = parentAlpha * node.alpha;
  const isText = typeof node.text === "string" && (node.style ?? node._textWidth) !== undefined;
  const object = describe(node, world, isText);
  if (object) objects.push(finish(object, node, turn, alpha, isText));
  // Before version 8, a bitmap text's children are its glyphs.
  if (isText && node._textWidth !== undefined) return;
  for (const child of node.children ?? []) visit(child, world, turn, alpha, objects);
}

/**
 * @param {any} node
 * @param {Affine} parent
 */
function worldOf(node, parent) {
  // Version 8 makes a node's scale, pivot and skew when they are first asked for, so read its fields.
  const modern = isVersion8(node);
  const scale = modern ? node._scale : node.scale;
  const pivot = modern ? node._pivot : node.pivot;
  const skew = modern ? node._skew : node.skew;
  const originX = modern ? (node._origin?.x ?? 0) : 0;
  const originY = modern ? (node._origin?.y ?? 0) : 0;
  return place(parent, {
    x: node.x + originX,
    y: node.y + originY,
    scaleX: scale.x,
    scaleY: scale.y,
    turnX: node.rotation + skew.y,
    turnY: node.rotation - skew.x,
    pivotX: pivot.x + originX,
    pivotY: pivot.y + originY,
  });
}

/** @param {any} node */
function isVersion8(node) {
  return node.groupTransform !== undefined;
}

/** @param {any} node */
function isGraphics(node) {
  return typeof node.lineTo === "function";
}

/**
 * @param {any} node
 * @param {Affine} world
 * @param {boolean} isText
 * @returns {PixiObject | null}
 */
function describe(node, world, isText) {
  const texture = node.texture?.orig ? node.texture : null;
  if (texture) {
    /** @type {PixiObject} */
    const object = { type: className(node, isText), x: Math.round(world.tx), y: Math.round(world.ty) };
    if (!isText) object.tex = textureName(texture);
    const size = node.tileScale || node.leftWidth !== undefined ? node : texture.orig;
    object.w = Math.round(size.width * Math.hypot(world.a, world.b));
    object.h = Math.round(size.height * Math.hypot(world.c, world.d));
    return object;
  }
  if (!isText && !isGraphics(node)) return null;
  const bounds = localBounds(node, isText);
  if (!(bounds.maxX > bounds.minX || bounds.maxY > bounds.minY)) return null;
  const { x, y, w, h } = boxOf(world, bounds);
  const type = className(node, isText);
  return { type, x: Math.round(x), y: Math.round(y), w: Math.round(w), h: Math.round(h) };
}

/**
 * @param {any} node
 * @param {boolean} isText
 * @returns {Bounds}
 */
function localBounds(node, isText) {
  if (isVersion8(node)) return node.bounds;
  if (isText) {
    const minX = -node._textWidth * (node._anchor?.x ?? 0);
    const minY = -node._textHeight * (node._anchor?.y ?? 0);
    return { minX, minY, maxX: minX + node._textWidth, maxY: minY + node._textHeight };
  }
  if (node.geometry) return node.geometry.bounds;
  if (node.boundsDirty !== node.dirty) node.updateLocalBounds();
  return node._localBounds;
}

/**
 * @param {PixiObject} object
 * @param {any} node
 * @param {number} turn
 * @param {number} alpha
 * @param {boolean} isText
 */
function finish(object, node, turn, alpha, isText) {
  const angle = tenths(wrapAngle(turn * DEGREES));
  if (angle) object.a = angle;
  const fill = isGraphics(node) ? firstFill(node) : undefined;
  if (typeof fill === "number") object.fill = hexColour(fill);
  const tint = node.tintValue ?? node.tint;
  if (typeof tint === "number" && tint !== WHITE) object.tint = hexColour(tint);
  if (hundredths(alpha) < 1) object.alpha = hundredths(alpha);
  if (isText) object.text = node.text;
  const name = isVersion8(node) ? !DEFAULT_LABELS.has(node.label) && node.label : node.name;
  if (name && typeof name === "string") object.name = name;
  return object;
}

/**
 * @param {any} graphics
 * @returns {unknown}
 */
function firstFill(graphics) {
  if (isVersion8(graphics)) {
    for (const step of graphics.context.instructions) {
      if (step.action === "fill") return step.data.style.color;
    }
    return undefined;
  }
  for (const shape of (graphics.geometry ?? graphics).graphicsData) {
    if (shape.fillStyle?.visible) return shape.fillStyle.color;
    if (shape.fill) return shape.fillColor;
  }
  return undefined;
}

/**
 * The class's own name, such as `Duck`; what kind of object it is when a minifier took that name.
 * @param {any} node
 * @param {boolean} isText
 */
function className(node, isText) {
  let name = classNames.get(node.constructor);
  if (name === undefined) {
    name = String(node.constructor.name).replace(/^_+|\$?\d+$/g, "");
    if (!/^[A-Z]([a-z]{2}|\w{3,})$/.test(name)) name = kindOf(node, isText);
    classNames.set(node.constructor, name);
  }
  return name;
}

/**
 * @param {any} node
 * @param {boolean} isText
 */
function kindOf(node, isText) {
  if (isText)
    return node._textWidth !== undefined || node.renderPipeId === "bitmapText" ? "BitmapText" : "Text";
  if (isGraphics(node)) return "Graphics";
  if (node.gotoAndPlay) return "AnimatedSprite";
  if (node.tileScale) return "TilingSprite";
  return node.anchor ? "Sprite" : "Mesh";
}

/**
 * Its name in an atlas or cache; else its image's name, with the part of the image that it shows.
 * @param {any} texture
 */
function textureName(texture) {
  const own = stableName(texture.label ?? texture.textureCacheIds?.[0]);
  if (own) return own;
  const image = texture._source ?? texture.baseTexture;
  if (!image) return "";
  const name = stableName(image.label ?? image.textureCacheIds?.[0]) || unnamedImage(image);
  const { x, y, width, height } = texture.frame;
  return width === image.width && height === image.height ? name : `${name}:${x},${y},${width},${height}`;
}

/** @param {unknown} id */
function stableName(id) {
  return typeof id === "string" && !id.startsWith("pixiid_") ? assetName(id) : "";
}

/** @param {object} image */
function unnamedImage(image) {
  let name = unnamedImages.get(image);
  if (name === undefined) {
    unnamedCount += 1;
    name = `i${unnamedCount}`;
    unnamedImages.set(image, name);
  }
  return name;
}
