// Skips drawing that nobody looks at, and halts the game if it reads back pixels that were not drawn.
import { afterSet, scope, wrap } from "./native.js";

/** @import { Clock } from "./clock/clock.js" */

/**
 * `all` skips whatever is redrawn frame after frame. `visible` leaves off-screen buffers and all state alone,
 * so that drawing can resume at any frame.
 * @typedef {"all" | "visible" | "none"} Skipping
 */
/** @typedef {{canvas: any, frame: number, streak: number, skipped: boolean, stale: boolean}} Surface */

// A canvas that is painted once, or now and then, is a cache or a texture: cheap, and likely to be read.
const STREAK_FRAMES = 4;
const STREAK_GAP_MS = 64;
const DRAIN_FRAMES = 32;

const PAINTS = [
  "fillRect",
  "strokeRect",
  "clearRect",
  "fillText",
  "strokeText",
  "fill",
  "stroke",
  "putImageData",
];
const PATHS = [
  "beginPath",
  "closePath",
  "moveTo",
  "lineTo",
  "rect",
  "quadraticCurveTo",
  "bezierCurveTo",
  "clip",
];
const GL_PAINTS = ["clear", "drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced"];
const GL_FEEDS = /^(uniform(Matrix)?\d|bufferSubData|blitFramebuffer|generateMipmap)/;

export class Drawing {
  /** Whether frames are being skipped just now. */
  resting = true;
  /** By canvas and by context. @type {WeakMap<object, Surface>} */
  #surfaces = new WeakMap();
  #clock;
  #blind;

  /** @param {Clock} clock @param {Skipping} skipping */
  constructor(clock, skipping) {
    this.#clock = clock;
    this.#blind = skipping === "all";
    if (skipping === "none") return;
    for (const name of ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D"]) {
      this.#skip2d(scope[name].prototype);
    }
    for (const name of ["WebGLRenderingContext", "WebGL2RenderingContext"]) {
      if (scope[name]) this.#skipGl(scope[name].prototype);
    }
    this.#watchCanvases();
  }

  /** @param {any} context @returns {Surface} */
  #surface(context) {
    let surface = this.#surfaces.get(context);
    if (!surface) {
      surface = { canvas: context.canvas, frame: 0, streak: 0, skipped: false, stale: false };
      this.#surfaces.set(context, surface).set(context.canvas, surface);
    }
    return surface;
  }

  /** @param {Surface} surface @param {number} streak how many frames in a row are drawn first */
  #decide(surface, streak) {
    const frame = this.#clock.nextFrame;
    surface.streak = frame - surface.frame > STREAK_GAP_MS ? 1 : surface.streak + 1;
    surface.frame = frame;
    surface.skipped = this.resting && surface.streak > streak && (this.#blind || surface.canvas.isConnected);
    surface.stale ||= surface.skipped;
  }

  /**
   * A test for "is this context skipped in this frame?".
   * @param {number} streak @param {(context: any) => void} [drain] called now and then while it is
   */
  #skipTest(streak, drain) {
    const clock = this.#clock;
    /** @type {any} */
    let last = null;
    /** @type {Surface} */
    let surface;
    return (/** @type {any} */ context) => {
      if (context !== last) {
        last = context;
        surface = this.#surface(context);
      }
      if (surface.frame !== clock.nextFrame) {
        this.#decide(surface, streak);
        if (surface.skipped && surface.streak % DRAIN_FRAMES === 0) drain?.(context);
      }
      return surface.skipped;
    };
  }

  /** @param {any} prototype */
  #skip2d(prototype) {
    const skips = this.#skipTest(STREAK_FRAMES, drainer(prototype));
    for (const name of this.#blind ? [...PAINTS, ...PATHS] : PAINTS) skipWhen(prototype, name, skips);
    if (this.#blind) {
      // A call that would throw is never skipped: the game may depend on that.
      skipWhen(prototype, "arc", (context, args) => args[2] >= 0 && skips(context));
      skipWhen(prototype, "ellipse", (context, args) => args[2] >= 0 && args[3] >= 0 && skips(context));
      skipWhen(prototype, "arcTo", (context, args) => args[4] >= 0 && skips(context));
      skipWhen(prototype, "roundRect", skips);
      for (const name of ["isPointInPath", "isPointInStroke"]) {
        this.#guard(prototype, name, (context, [path]) => (typeof path === "number" ? context : null));
      }
    }
    skipWhen(prototype, "drawImage", (context, [image]) => {
      if (skips(context) && (image?.naturalWidth ?? image?.width) > 0) return true;
      return this.#inherit(context, image);
    });
    this.#guard(prototype, "getImageData", (context) => context);
    this.#guard(prototype, "createPattern", (_, [image]) => image);
  }

  /** @param {any} prototype */
  #skipGl(prototype) {
    const skips = this.#skipTest(this.#blind ? 0 : STREAK_FRAMES);
    const onScreen = (/** @type {any} */ gl) => skips(gl) && !gl.getParameter(gl.FRAMEBUFFER_BINDING);
    for (const name of GL_PAINTS) skipWhen(prototype, name, this.#blind ? skips : onScreen);
    for (const name of ["texImage2D", "texSubImage2D"]) {
      skipWhen(prototype, name, (context, args) => this.#inherit(context, args[args.length - 1]));
    }
    this.#guard(prototype, "readPixels", (context) => context);
    if (!this.#blind) return;
    for (const name of Object.keys(prototype)) if (GL_FEEDS.test(name)) skipWhen(prototype, name, skips);
    for (const name of ["getUniform", "getBufferSubData", "getQueryParameter"]) {
      this.#guard(prototype, name, (context) => context);
    }
  }

  #watchCanvases() {
    const { HTMLCanvasElement: element, OffscreenCanvas: offscreen } = scope;
    for (const name of ["toDataURL", "toBlob", "captureStream", "convertToBlob", "transferToImageBitmap"]) {
      for (const kind of [element, offscreen]) this.#guard(kind.prototype, name, (canvas) => canvas);
    }
    this.#guard(scope, "createImageBitmap", (_, [image]) => image);
    onCanvasReset((canvas) => {
      const surface = this.#surfaces.get(canvas);
      // What is drawn next in this frame is skipped or not as before, and a WebGL context keeps its textures.
      if (surface && !surface.skipped && canvas.getContext("2d")) surface.stale = false;
    });
  }

  /** What is drawn from a stale canvas is stale. @param {any} context @param {any} source @returns {false} */
  #inherit(context, source) {
    if (this.#surfaces.get(source)?.stale) this.#surface(context).stale = true;
    return false;
  }

  /** @param {any} target @param {string} name @param {(self: any, args: any[]) => any} sourceOf */
  #guard(target, name, sourceOf) {
    skipWhen(target, name, (self, args) => {
      if (this.#surfaces.get(sourceOf(self, args))?.stale)
        this.#clock.halted ??= { need: "drawing", call: name };
      return false;
    });
  }
}

/**
 * The browser records each `save`, `translate` and the like, and lets go of them only when something is painted.
 * @param {any} prototype @returns {(context: any) => void} paints a pixel too faintly to change it
 */
function drainer({ save, resetTransform, fillRect, restore }) {
  return (context) => {
    save.call(context);
    resetTransform.call(context);
    Object.assign(context, { globalAlpha: 1e-6, globalCompositeOperation: "source-over", fillStyle: "#000" });
    fillRect.call(context, 0, 0, 1, 1);
    restore.call(context);
  };
}

/** @param {any} target @param {string} name @param {(self: any, args: any[]) => boolean} skips */
function skipWhen(target, name, skips) {
  wrap(
    target,
    name,
    (original) =>
      function (...args) {
        if (!skips(this, args)) return original.apply(this, args);
      },
  );
}

/** Setting a canvas's size clears it and its state. @param {(canvas: any) => void} reset */
export function onCanvasReset(reset) {
  for (const kind of [scope.HTMLCanvasElement, scope.OffscreenCanvas]) {
    afterSet(kind.prototype, ["width", "height"], reset);
  }
}
