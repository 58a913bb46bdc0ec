/** @typedef {{pixels: Int32Array, width: number, height: number, bottomUp: boolean}} Picture */
/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} WebGL */

/**
 * Has the page's canvases made so that they read back quickly, and the same way every time.
 */
export function watchContexts() {
  /** @type {WeakMap<object, unknown>} */
  const contexts = new WeakMap();
  for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
    prototype.getContext = new Proxy(prototype.getContext, {
      apply(getContext, canvas, args) {
        const context = Reflect.apply(getContext, canvas, withReadableOptions(args));
        if (context) contexts.set(canvas, context);
        return context;
      },
    });
  }

  let buffer = new Int32Array(0);
  /** @param {HTMLCanvasElement} canvas @returns {Picture | null} null for an empty or tainted canvas */
  function read(canvas) {
    if (!canvas.width || !canvas.height) return null;
    const context = contexts.get(canvas);
    if (isWebGL(context)) {
      const size = context.drawingBufferWidth * context.drawingBufferHeight;
      if (buffer.length !== size) buffer = new Int32Array(size);
      return context.isContextLost() ? null : readWebGL(context, buffer);
    }
    try {
      return read2d(context instanceof CanvasRenderingContext2D ? context : copyOf(canvas));
    } catch (error) {
      if (error instanceof DOMException) return null;
      throw error;
    }
  }
  return { read, isWebGL: (/** @type {object} */ canvas) => isWebGL(contexts.get(canvas)) };
}

/** @param {unknown} context @returns {context is WebGL} */
function isWebGL(context) {
  return context instanceof WebGLRenderingContext || context instanceof WebGL2RenderingContext;
}

/**
 * A 2D canvas would start on the GPU and change rasteriser after a few reads. WebGL would clear its
 * buffer whenever the browser had shown it.
 * @param {any[]} args of `getContext`
 */
function withReadableOptions(args) {
  const [kind, options] = args;
  if (kind === "2d") return [kind, { ...options, willReadFrequently: true }];
  return String(kind).includes("webgl") ? [kind, { ...options, preserveDrawingBuffer: true }] : args;
}

/**
 * For a canvas with no context that we can read; asking it for one would take the game's choice away.
 * @param {HTMLCanvasElement} canvas
 */
function copyOf(canvas) {
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy?.drawImage(canvas, 0, 0);
  return copy;
}

/**
 * @param {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D | null} context
 * @returns {Picture | null}
 */
function read2d(context) {
  if (!context) return null;
  const { width, height } = context.canvas;
  const pixels = new Int32Array(context.getImageData(0, 0, width, height).data.buffer);
  return { pixels, width, height, bottomUp: false };
}

/**
 * Over ten times faster than drawing the canvas on a 2D one.
 * @param {WebGL} gl
 * @param {Int32Array} pixels
 * @returns {Picture}
 */
function readWebGL(gl, pixels) {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  const restore = aimAtScreen(gl);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(pixels.buffer));
  for (const undo of restore) undo();
  const attributes = gl.getContextAttributes();
  if (attributes?.alpha && attributes.premultipliedAlpha) unpremultiply(pixels);
  return { pixels, width, height, bottomUp: true };
}

/**
 * Puts aside whatever the game has set that would redirect or reshape a read.
 * @param {WebGL} gl
 * @returns {(() => void)[]} the steps that put it back
 */
function aimAtScreen(gl) {
  /** @type {(() => void)[]} */
  const restore = [];
  /** @type {(name: number, wanted: unknown, set: (value: any) => void) => void} */
  const swap = (name, wanted, set) => {
    const held = gl.getParameter(name);
    if (held === wanted) return;
    set(wanted);
    restore.push(() => set(held));
  };
  swap(gl.PACK_ALIGNMENT, 4, (value) => gl.pixelStorei(gl.PACK_ALIGNMENT, value));
  if (gl instanceof WebGL2RenderingContext) {
    swap(gl.READ_FRAMEBUFFER_BINDING, null, (value) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, value));
    swap(gl.PIXEL_PACK_BUFFER_BINDING, null, (value) => gl.bindBuffer(gl.PIXEL_PACK_BUFFER, value));
    for (const name of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS]) {
      swap(name, 0, (value) => gl.pixelStorei(name, value));
    }
  } else {
    swap(gl.FRAMEBUFFER_BINDING, null, (value) => gl.bindFramebuffer(gl.FRAMEBUFFER, value));
  }
  return restore;
}

/**
 * Gives translucent pixels the colours that a 2D canvas reports for them.
 * @param {Int32Array} pixels
 */
function unpremultiply(pixels) {
  const channels = new Uint8ClampedArray(pixels.buffer);
  for (let i = 0; i < pixels.length; i++) {
    const alpha = pixels[i] >>> 24;
    if (alpha === 255) continue;
    if (alpha === 0) pixels[i] = 0;
    else for (let j = i * 4; j < i * 4 + 3; j++) channels[j] = (channels[j] * 255) / alpha;
  }
}
