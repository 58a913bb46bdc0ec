import { DEGREES } from "./values.js";

/** @import { CocosNode, Look } from "./cocos.js" */

/**
 * In Creator 2 a node has its own size, colour and opacity. Creator 3 moved them to components.
 * @param {any} node
 * @returns {CocosNode | null}
 */
export function readCreatorNode(node) {
  if (!node.active) return null;
  const isVersion2 = typeof node.scaleX === "number";
  const turn = (node.angle ?? -node.rotation) / DEGREES;
  const opacity = isVersion2 ? node.opacity : (component(node, "cc.UIOpacity")?.opacity ?? 255);
  return {
    name: node.name,
    placement: {
      x: isVersion2 ? node.x : node.position.x,
      y: isVersion2 ? node.y : node.position.y,
      scaleX: isVersion2 ? node.scaleX : node.scale.x,
      scaleY: isVersion2 ? node.scaleY : node.scale.y,
      turnX: turn,
      turnY: turn,
      pivotX: 0,
      pivotY: 0,
    },
    alpha: opacity / 255,
    look: lookOf(node, isVersion2),
    children: node.children,
  };
}

/**
 * @param {any} node
 * @param {string} name
 */
function component(node, name) {
  const found = node.getComponent(name);
  return found?.enabled ? found : null;
}

/**
 * @param {any} node
 * @param {boolean} isVersion2
 * @returns {Look | null}
 */
function lookOf(node, isVersion2) {
  const sprite = component(node, "cc.Sprite");
  const label = sprite ? null : component(node, "cc.Label");
  const drawer = sprite ?? label ?? component(node, "cc.Graphics");
  const size = drawer && (isVersion2 ? node : node.getComponent("cc.UITransform"));
  if (!size) return null;
  const minX = -size.anchorX * size.width;
  const minY = -size.anchorY * size.height;
  const bounds = { minX, minY, maxX: minX + size.width, maxY: minY + size.height };
  const colour = isVersion2 ? node.color : drawer.color;
  if (sprite) return { type: "Sprite", bounds, colour, tex: sprite.spriteFrame?.name };
  if (label) return { type: "Label", bounds, colour, text: String(label.string) };
  return { type: "Graphics", bounds, colour: drawer.fillColor };
}
