import { assetName, DEGREES } from "./values.js";

/** @import { CocosNode, Look } from "./cocos.js" */

const FLOATS_PER_VERTEX = 5;
/** @type {WeakMap<object, Map<string, string>>} */
const frameNames = new WeakMap();

/**
 * @param {any} node of cocos2d-js
 * @param {any} cc
 * @returns {CocosNode | null}
 */
export function readCocos2dNode(node, cc) {
  if (!node._visible) return null;
  const pivotX = node._anchorPoint.x * node._contentSize.width;
  const pivotY = node._anchorPoint.y * node._contentSize.height;
  const fromCorner = node._ignoreAnchorPointForPosition;
  const look = lookOf(node, cc);
  return {
    name: node._name,
    placement: {
      x: node._position.x + (fromCorner ? pivotX : 0),
      y: node._position.y + (fromCorner ? pivotY : 0),
      scaleX: node._scaleX,
      scaleY: node._scaleY,
      turnX: -node._rotationY / DEGREES,
      turnY: -node._rotationX / DEGREES,
      pivotX,
      pivotY,
    },
    alpha: node._realOpacity / 255,
    look,
    children: childrenOf(node, look),
  };
}

/**
 * A widget draws through protected children, and a bitmap label's children are its glyphs.
 * @param {any} node
 * @param {Look | null} look
 */
function childrenOf(node, look) {
  if (look?.type === "Label") return node._initialString === undefined ? node._children : [];
  return node._protectedChildren ? [...node._protectedChildren, ...node._children] : node._children;
}

/**
 * @param {any} node
 * @param {any} cc
 * @returns {Look | null}
 */
function lookOf(node, cc) {
  const bounds = { minX: 0, minY: 0, maxX: node._contentSize.width, maxY: node._contentSize.height };
  const colour = node._realColor;
  if (typeof node.getString === "function") {
    return { type: "Label", bounds, colour, text: String(node.getString()) };
  }
  const image = node._spriteFrame ?? node;
  if (image._rect)
    return { type: "Sprite", bounds, colour, tex: textureName(image._texture, image._rect, cc) };
  if (node instanceof cc.LayerColor) return { type: "Graphics", bounds, colour };
  return typeof node.drawDot === "function" ? lookOfDrawing(node) : null;
}

/**
 * A draw node has no size. It keeps shapes under the canvas renderer and vertices under WebGL.
 * @param {any} node
 * @returns {Look | null}
 */
function lookOfDrawing(node) {
  const bounds = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  /** @type {(x: number, y: number, reach: number) => void} */
  const cover = (x, y, reach) => {
    bounds.minX = Math.min(bounds.minX, x - reach);
    bounds.minY = Math.min(bounds.minY, y - reach);
    bounds.maxX = Math.max(bounds.maxX, x + reach);
    bounds.maxY = Math.max(bounds.maxY, y + reach);
  };
  let colour;
  if (node._f32Buffer) {
    for (let i = 0; i < node._vertexCount * FLOATS_PER_VERTEX; i += FLOATS_PER_VERTEX) {
      cover(node._f32Buffer[i], node._f32Buffer[i + 1], 0);
    }
    const packed = node._ui32Buffer[2];
    colour = { r: packed & 0xff, g: (packed >> 8) & 0xff, b: (packed >> 16) & 0xff };
  } else {
    for (const shape of node._buffer ?? []) {
      const isDot = shape.verts.length === 1;
      for (const { x, y } of shape.verts) cover(x, y, isDot ? shape.lineWidth : shape.lineWidth / 2);
      colour ??= shape.fillColor ?? shape.lineColor;
    }
  }
  return bounds.minX <= bounds.maxX ? { type: "Graphics", bounds, colour } : null;
}

/**
 * A sprite forgets which atlas frame it was given, so the name is looked up by its rectangle.
 * @param {any} texture
 * @param {{x: number, y: number, width: number, height: number}} rect
 * @param {any} cc
 */
function textureName(texture, rect, cc) {
  if (!texture) return "";
  const known = frameNames.get(texture) ?? new Map();
  frameNames.set(texture, known);
  const part = `${rect.x},${rect.y},${rect.width},${rect.height}`;
  let name = known.get(part);
  if (name === undefined) {
    const file = assetName(texture.url ?? "");
    const whole = rect.width === texture.width && rect.height === texture.height;
    name = atlasName(texture, rect, cc) ?? (whole || !file ? file : `${file}:${part}`);
    known.set(part, name);
  }
  return name;
}

/**
 * @param {any} texture
 * @param {{x: number, y: number}} rect
 * @param {any} cc
 */
function atlasName(texture, rect, cc) {
  const frames = cc.spriteFrameCache?._spriteFrames ?? {};
  return Object.keys(frames).find((name) => {
    const frame = frames[name];
    return frame._texture === texture && frame._rect?.x === rect.x && frame._rect.y === rect.y;
  });
}
