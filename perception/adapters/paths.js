// Follows the paths that a 2D context fills and strokes, as one box for each separate part.
import { afterConstruct, scope } from "../runtime/native.js";
import { afterCall, Transform } from "./transforms.js";

/** @import { Sheet } from "./canvas2d.js" */
/** @import { Box } from "./transforms.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number, shape: string}} Part */
/** @typedef {Part[]} Path */

const MAX_PARTS = 5000;
const OUTLINE_POINTS = 256;

/**
 * For each call: the shape it adds, whether it starts a part, and the rectangles that bound it.
 * @type {Record<string, {shape: string, starts?: boolean, boxes: (args: number[]) => number[][]}>}
 */
const SEGMENTS = {
  moveTo: { shape: "", starts: true, boxes: ([x, y]) => [[x, y, 0, 0]] },
  lineTo: { shape: "line", boxes: ([x, y]) => [[x, y, 0, 0]] },
  rect: { shape: "rect", starts: true, boxes: (args) => [args] },
  roundRect: { shape: "rect", starts: true, boxes: (args) => [args] },
  arc: { shape: "arc", boxes: ([x, y, r]) => [[x - r, y - r, 2 * r, 2 * r]] },
  ellipse: { shape: "arc", boxes: ([x, y, rx, ry]) => [[x - rx, y - ry, 2 * rx, 2 * ry]] },
  arcTo: { shape: "curve", boxes: (args) => points(args.slice(0, 4)) },
  quadraticCurveTo: { shape: "curve", boxes: points },
  bezierCurveTo: { shape: "curve", boxes: points },
};

/** @param {number[]} coordinates */
function points(coordinates) {
  return coordinates.flatMap((x, index) => (index % 2 ? [] : [[x, coordinates[index + 1], 0, 0]]));
}

/** @param {Path} path @param {string} name @param {number[]} args @param {Transform} transform */
function extend(path, name, args, transform) {
  const { shape, starts, boxes } = SEGMENTS[name];
  if ((starts || !path.length) && path.length < MAX_PARTS) {
    path.push({ left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity, shape });
  }
  const part = path[path.length - 1];
  if (shape !== "line" || !part.shape) part.shape = shape;
  for (const [left, top, width, height] of boxes(args)) {
    const { x, y, w, h } = transform.bounds(+left, +top, +width, +height);
    part.left = Math.min(part.left, x);
    part.top = Math.min(part.top, y);
    part.right = Math.max(part.right, x + w);
    part.bottom = Math.max(part.bottom, y + h);
  }
}

/** @param {Path | undefined} path @param {Transform} transform @returns {Path} */
function moved(path, transform) {
  return (path ?? []).map(({ left, top, right, bottom, shape }) => {
    const { x, y, w, h } = transform.bounds(left, top, right - left, bottom - top);
    return { left: x, top: y, right: x + w, bottom: y + h, shape };
  });
}

/** @type {Map<string, Path>} */
const measured = new Map();

/** One box around a path in SVG's notation, which the browser reads for us. @param {string} text */
function measure(text) {
  if (measured.size >= MAX_PARTS) measured.clear();
  if (!measured.has(text)) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", "path");
    element.setAttribute("d", text);
    const length = element.getTotalLength();
    /** @type {Path} */
    const path = [];
    // `getBBox` would need the element in the document, where the game could see it.
    for (let i = 0; length && i <= OUTLINE_POINTS; i++) {
      const { x, y } = element.getPointAtLength((length * i) / OUTLINE_POINTS);
      extend(path, "quadraticCurveTo", [x, y], new Transform());
    }
    measured.set(text, path);
  }
  return moved(measured.get(text), new Transform());
}

/**
 * @param {object[]} prototypes of 2D contexts @param {(context: any) => Sheet} sheetOf
 * @param {(context: any, box: Box, fields: object) => void} record
 */
export function followPaths(prototypes, sheetOf, record) {
  const identity = new Transform();
  /** @type {WeakMap<object, Path>} */
  const objects = new WeakMap();
  afterConstruct("Path2D", (path, [source]) =>
    objects.set(path, typeof source === "string" ? measure(source) : moved(objects.get(source), identity)),
  );
  afterCall(scope.Path2D.prototype, "addPath", (path, [source, matrix]) => {
    const { a, b, c, d, e, f } = DOMMatrix.fromMatrix(matrix);
    const transform = new Transform();
    transform.multiply([a, b, c, d, e, f]);
    const parts = objects.get(path) ?? [];
    parts.push(...moved(objects.get(source), transform).slice(0, MAX_PARTS - parts.length));
  });
  for (const name of Object.keys(SEGMENTS)) {
    afterCall(scope.Path2D.prototype, name, (path, args) =>
      extend(objects.get(path) ?? [], name, args, identity),
    );
  }

  /** @param {any} context @param {any} object @param {boolean} stroke */
  function paint(context, object, stroke) {
    const sheet = sheetOf(context);
    const own = objects.get(object);
    const c = `${stroke ? context.strokeStyle : context.fillStyle}`;
    for (const { left, top, right, bottom, shape } of own ?? sheet.path ?? []) {
      const box = (own ? sheet.transform : identity).bounds(left, top, right - left, bottom - top);
      if (shape) record(context, box, stroke ? { c, shape, stroke } : { c, shape });
    }
  }

  for (const prototype of prototypes) {
    afterCall(prototype, "beginPath", (context) => {
      sheetOf(context).path = null;
    });
    for (const name of Object.keys(SEGMENTS)) {
      afterCall(prototype, name, (context, args) => {
        const sheet = sheetOf(context);
        sheet.path ??= [];
        extend(sheet.path, name, args, sheet.transform);
      });
    }
    afterCall(prototype, "fill", (context, [object]) => paint(context, object, false));
    afterCall(prototype, "stroke", (context, [object]) => paint(context, object, true));
  }
}
