// Follows each 2D context's transform. Asking the context costs more than the rest of a recorded draw.
import { onCanvasReset } from "../runtime/drawing.js";
import { wrap } from "../runtime/native.js";

/** @typedef {[number, number, number, number, number, number]} Matrix */
/** @typedef {{x: number, y: number, w: number, h: number}} Box */

/** @type {Matrix} */
const IDENTITY = [1, 0, 0, 1, 0, 0];

export class Transform {
  matrix = IDENTITY;
  /** @type {Matrix[]} */
  saved = [];

  /** @param {Matrix} by */
  multiply([a, b, c, d, e, f]) {
    if (!Number.isFinite(a + b + c + d + e + f)) return;
    const m = this.matrix;
    this.matrix = [
      m[0] * a + m[2] * b,
      m[1] * a + m[3] * b,
      m[0] * c + m[2] * d,
      m[1] * c + m[3] * d,
      m[0] * e + m[2] * f + m[4],
      m[1] * e + m[3] * f + m[5],
    ];
  }

  reset() {
    this.matrix = IDENTITY;
    this.saved = [];
  }

  /** The bounds of a rectangle after the transform. @returns {Box} */
  bounds(/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ w, /** @type {number} */ h) {
    const m = this.matrix;
    return {
      x: m[0] * x + m[2] * y + m[4] + Math.min(0, m[0] * w) + Math.min(0, m[2] * h),
      y: m[1] * x + m[3] * y + m[5] + Math.min(0, m[1] * w) + Math.min(0, m[3] * h),
      w: Math.abs(m[0] * w) + Math.abs(m[2] * h),
      h: Math.abs(m[1] * w) + Math.abs(m[3] * h),
    };
  }
}

/** @type {Record<string, (transform: Transform, args: any[], context: any) => void>} */
const EFFECTS = {
  save: (transform) => transform.saved.push(transform.matrix),
  restore(transform) {
    transform.matrix = transform.saved.pop() ?? transform.matrix;
  },
  translate: (transform, [x, y]) => transform.multiply([1, 0, 0, 1, +x, +y]),
  scale: (transform, [x, y]) => transform.multiply([+x, 0, 0, +y, 0, 0]),
  rotate(transform, [angle]) {
    transform.multiply([Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), 0, 0]);
  },
  transform: (transform, [a, b, c, d, e, f]) => transform.multiply([+a, +b, +c, +d, +e, +f]),
  setTransform(transform, args, context) {
    const { a, b, c, d, e, f } = args.length < 6 ? context.getTransform() : {};
    const matrix = /** @type {Matrix} */ (args.length < 6 ? [a, b, c, d, e, f] : args.map(Number));
    if (matrix.every(Number.isFinite)) transform.matrix = matrix;
  },
  resetTransform(transform) {
    transform.matrix = IDENTITY;
  },
  reset: (transform) => transform.reset(),
};

/** Calls `seen` after each call of a context's method. */
export function afterCall(
  /** @type {object} */ prototype,
  /** @type {string} */ name,
  /** @type {(context: any, args: any[]) => void} */ seen,
) {
  wrap(
    prototype,
    name,
    (original) =>
      function (...args) {
        original.apply(this, args);
        seen(this, args);
      },
  );
}

/**
 * @param {object[]} prototypes of 2D contexts
 * @param {(context: any) => {transform: Transform}} ofContext
 * @param {(canvas: any) => {transform: Transform} | undefined} ofCanvas
 */
export function followTransforms(prototypes, ofContext, ofCanvas) {
  for (const prototype of prototypes) {
    for (const [name, effect] of Object.entries(EFFECTS)) {
      afterCall(prototype, name, (context, args) => effect(ofContext(context).transform, args, context));
    }
  }
  onCanvasReset((canvas) => ofCanvas(canvas)?.transform.reset());
}
