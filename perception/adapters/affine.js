// Engines update their own matrices lazily, and games read the stale ones. Asking an engine for a world
// position could therefore change the game, so the adapters work it out with these.

/** @typedef {{a: number, b: number, c: number, d: number, tx: number, ty: number}} Affine */
/** @typedef {{minX: number, minY: number, maxX: number, maxY: number}} Bounds */

/** @type {Affine} */
export const IDENTITY = { a: 1, b: 0, c: 0, d: 1, tx: 0, ty: 0 };

/**
 * The world transform of a child that is scaled and turned about its pivot, which then lies at (x, y).
 * @param {Affine} parent
 * @param {{x: number, y: number, scaleX: number, scaleY: number, turnX: number, turnY: number,
 *   pivotX: number, pivotY: number}} child `turnX` and `turnY` are the radians by which each axis turns
 * @returns {Affine}
 */
export function place(parent, { x, y, scaleX, scaleY, turnX, turnY, pivotX, pivotY }) {
  const a = turnX ? Math.cos(turnX) * scaleX : scaleX;
  const b = turnX ? Math.sin(turnX) * scaleX : 0;
  const c = turnY ? -Math.sin(turnY) * scaleY : 0;
  const d = turnY ? Math.cos(turnY) * scaleY : scaleY;
  const tx = x - pivotX * a - pivotY * c;
  const ty = y - pivotX * b - pivotY * d;
  return {
    a: a * parent.a + b * parent.c,
    b: a * parent.b + b * parent.d,
    c: c * parent.a + d * parent.c,
    d: c * parent.b + d * parent.d,
    tx: tx * parent.a + ty * parent.c + parent.tx,
    ty: tx * parent.b + ty * parent.d + parent.ty,
  };
}

/**
 * The upright box around transformed bounds.
 * @param {Affine} transform
 * @param {Bounds} bounds
 */
export function boxOf({ a, b, c, d, tx, ty }, { minX, minY, maxX, maxY }) {
  return {
    x: tx + Math.min(a * minX, a * maxX) + Math.min(c * minY, c * maxY),
    y: ty + Math.min(b * minX, b * maxX) + Math.min(d * minY, d * maxY),
    w: Math.abs(a) * (maxX - minX) + Math.abs(c) * (maxY - minY),
    h: Math.abs(b) * (maxX - minX) + Math.abs(d) * (maxY - minY),
  };
}

/**
 * Degrees from above -180 up to 180.
 * @param {number} degrees
 */
export function wrapAngle(degrees) {
  return degrees - 360 * Math.ceil((degrees - 180) / 360);
}
