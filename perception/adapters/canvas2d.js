// Records what a game draws on its 2D canvases, one batch of calls at a time.
import { microtask, scope } from "../runtime/native.js";
import { followPaths } from "./paths.js";
import { afterCall, followTransforms, Transform } from "./transforms.js";

/** @import { Box } from "./transforms.js" */
/** @typedef {Box & {k: string, cv?: string, s?: string, c?: string, t?: string, [more: string]: unknown}} Item */

const MAX_ITEMS = 20000;
// Only a game that makes new images as it goes has more, and those are no sprites.
const MAX_IMAGES = 4096;
// A buffer that covers less of its target is a sprite, and stays one item.
const BUFFER_SHARE = 0.25;

/** What is known of one canvas. */
export class Sheet {
  transform = new Transform();
  /** An off-screen canvas's last batch. @type {Item[]} */
  items = [];
  /** The path being built. @type {import("./paths.js").Path | null} */
  path = null;
  batch = -1;
  visible = false;
  name = "";

  /** @param {any} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }
}

class Recorder {
  /** @type {Item[]} */
  last = [];
  /** @type {Item[]} */
  #current = [];
  #batch = 0;
  #open = false;
  /** By context and by canvas. @type {WeakMap<object, Sheet>} */
  sheets = new WeakMap();
  /** @type {WeakMap<object, string>} */
  #sources = new WeakMap();
  #sourceCount = 0;
  /** @type {Map<string, WeakRef<object>>} */
  images = new Map();
  #offscreen;

  /** @param {boolean} offscreen */
  constructor(offscreen) {
    this.#offscreen = offscreen;
  }

  /** @param {any} context */
  sheet(context) {
    let sheet = this.sheets.get(context);
    if (!sheet) {
      sheet = new Sheet(context.canvas);
      this.sheets.set(context, sheet).set(context.canvas, sheet);
    }
    return sheet;
  }

  /** The context's sheet, if its draws are recorded. @param {any} context */
  recording(context) {
    const sheet = this.sheet(context);
    if (!this.#open) {
      this.#open = true;
      microtask(this.#close);
    }
    if (sheet.batch !== this.#batch) {
      const { canvas } = sheet;
      sheet.batch = this.#batch;
      sheet.visible = canvas.isConnected === true;
      sheet.name = canvas.id || canvas.className || "canvas";
      sheet.items = sheet.visible ? this.#current : [];
    }
    return (sheet.visible || this.#offscreen) && sheet.items.length < MAX_ITEMS ? sheet : null;
  }

  #close = () => {
    if (this.#current.length) this.last = this.#current;
    this.#current = [];
    this.#batch++;
    this.#open = false;
  };

  /** @param {any} context @param {any[]} args of `drawImage` */
  image(context, args) {
    const sheet = this.recording(context);
    if (!sheet) return;
    const image = args[0];
    const whole = args.length < 9;
    const sx = whole ? 0 : args[1];
    const sy = whole ? 0 : args[2];
    const sw = whole ? (image.naturalWidth ?? image.videoWidth ?? image.width) : args[3];
    const sh = whole ? (image.naturalHeight ?? image.videoHeight ?? image.height) : args[4];
    const at = whole ? 1 : 5;
    const sized = args.length > 3;
    const box = sheet.transform.bounds(
      +args[at],
      +args[at + 1],
      sized ? +args[at + 2] : sw,
      sized ? +args[at + 3] : sh,
    );
    if (this.#offscreen && this.#unfold(sheet, image, { x: sx, y: sy, w: sw, h: sh }, box)) return;
    let id = this.#sources.get(image);
    if (!id) {
      id = `i${++this.#sourceCount}`;
      this.#sources.set(image, id);
      this.#remember(id, image);
    }
    const { round } = Math;
    add(sheet, "img", box).s = `${id}:${round(sx)},${round(sy)},${round(sw)},${round(sh)}`;
  }

  /** @param {string} id @param {object} image */
  #remember(id, image) {
    if (this.images.size < MAX_IMAGES) this.images.set(id, new WeakRef(image));
  }

  /** Records a buffer's own items in place of the buffer. @param {Sheet} sheet @param {any} image */
  #unfold(sheet, image, /** @type {Box} */ from, /** @type {Box} */ to) {
    const buffer = this.sheets.get(image);
    if (!buffer?.items.length || buffer.visible || buffer === sheet) return false;
    if (to.w * to.h < BUFFER_SHARE * sheet.canvas.width * sheet.canvas.height) return false;
    const [across, down] = [to.w / from.w, to.h / from.h];
    for (const { k, x, y, w, h, cv: _, ...rest } of buffer.items) {
      if (x + w < from.x || y + h < from.y || x > from.x + from.w || y > from.y + from.h) continue;
      const box = {
        x: to.x + (x - from.x) * across,
        y: to.y + (y - from.y) * down,
        w: w * across,
        h: h * down,
      };
      Object.assign(add(sheet, k, box), rest);
    }
    return true;
  }
}

/** @param {Sheet} sheet @param {string} k @param {Box} box */
function add(sheet, k, { x, y, w, h }) {
  const { round } = Math;
  /** @type {Item} */
  const item = { k, x: round(x), y: round(y), w: round(w), h: round(h), cv: sheet.name };
  sheet.items.push(item);
  return item;
}

/** @param {{paths: boolean, offscreen: boolean}} options */
export function installCanvas2d({ paths, offscreen }) {
  const recorder = new Recorder(offscreen);
  const prototypes = [scope.CanvasRenderingContext2D.prototype];
  if (offscreen) prototypes.push(scope.OffscreenCanvasRenderingContext2D.prototype);

  /** @param {any} context @param {string} k @param {number[]} rectangle @returns {Item | undefined} */
  function record(context, k, [x, y, w, h]) {
    const sheet = recorder.recording(context);
    return sheet ? add(sheet, k, sheet.transform.bounds(+x, +y, +w, +h)) : undefined;
  }

  /** @param {any} context @param {any[]} args */
  function text(context, [t, x, y]) {
    const item = record(context, "text", [x, y, 0, 0]);
    if (item) item.t = `${t}`;
  }

  for (const prototype of prototypes) {
    afterCall(prototype, "drawImage", (context, args) => recorder.image(context, args));
    afterCall(prototype, "fillText", text);
    afterCall(prototype, "fillRect", (context, args) => {
      const item = record(context, "rect", args);
      if (item) item.c = `${context.fillStyle}`;
    });
    if (!paths) continue;
    afterCall(prototype, "strokeText", text);
    afterCall(prototype, "strokeRect", (context, args) => {
      const item = record(context, "path", args);
      if (item) Object.assign(item, { c: `${context.strokeStyle}`, shape: "rect", stroke: true });
    });
  }
  const sheetOf = (/** @type {any} */ context) => recorder.sheet(context);
  followTransforms(prototypes, sheetOf, (canvas) => recorder.sheets.get(canvas));
  if (paths) {
    followPaths(prototypes, sheetOf, (context, box, fields) => {
      const sheet = recorder.recording(context);
      if (sheet) Object.assign(add(sheet, "path", box), fields);
    });
  }
  return {
    get last() {
      return recorder.last;
    },
    /** The image behind an id such as `i1`, while the game still holds it. @param {string} id */
    source: (id) => recorder.images.get(id)?.deref(),
  };
}
