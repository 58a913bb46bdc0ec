import { largestCanvas } from "./canvases.js";

const MIN_ROWS = 4;
// Red and blue are summed together in the halves of one 32-bit integer, which holds this many pixels.
const PACKED_RUN = 128;
const HEX_DIGITS = new TextEncoder().encode("0123456789abcdef");

export function installPixels() {
  keepDrawingBuffer(HTMLCanvasElement.prototype);
  keepDrawingBuffer(OffscreenCanvas.prototype);
  const decoder = new TextDecoder();
  /** @type {OffscreenCanvasRenderingContext2D | null} */
  let copy = null;

  /**
   * Reading the game's own context could move it to another rasteriser, so a copy is read.
   * @param {HTMLCanvasElement} canvas
   */
  function readPixels(canvas) {
    const { width, height } = canvas;
    if (copy?.canvas.width !== width || copy.canvas.height !== height) {
      copy = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    }
    if (!copy) return null;
    try {
      copy.clearRect(0, 0, width, height);
      copy.drawImage(canvas, 0, 0);
      return new Int32Array(copy.getImageData(0, 0, width, height).data.buffer);
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
      // A tainted canvas taints the copy for good.
      copy = null;
      return null;
    }
  }

  return {
    /**
     * @param {number} [w] columns
     * @param {number | null} [h] rows; by default, as many as keep the cells square
     */
    grab(w = 64, h = null) {
      const canvas = largestCanvas();
      const pixels = canvas?.width && canvas.height ? readPixels(canvas) : null;
      if (!canvas || !pixels) return null;
      const rows = h ?? Math.max(MIN_ROWS, Math.round((w * canvas.height) / canvas.width));
      const { x, y, width, height } = canvas.getBoundingClientRect();
      return {
        w,
        h: rows,
        box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
        px: decoder.decode(averageCells(pixels, canvas.width, canvas.height, w, rows)),
      };
    },
  };
}

/**
 * WebGL clears its buffer once it has been shown, so it would read back blank at unpredictable times.
 * @param {any} prototype
 */
function keepDrawingBuffer(prototype) {
  prototype.getContext = new Proxy(prototype.getContext, {
    apply(getContext, canvas, args) {
      const [kind, options] = args;
      if (!String(kind).includes("webgl")) return Reflect.apply(getContext, canvas, args);
      return getContext.call(canvas, kind, { ...options, preserveDrawingBuffer: true });
    },
  });
}

/**
 * @param {Int32Array} pixels
 * @param {number} width
 * @param {number} height
 * @param {number} columns
 * @param {number} rows
 * @returns {Uint8Array} three hex digits a cell
 */
function averageCells(pixels, width, height, columns, rows) {
  const digits = new Uint8Array(columns * rows * 3);
  let next = 0;
  for (let row = 0; row < rows; row++) {
    const top = Math.floor((row * height) / rows);
    const bottom = Math.max(top + 1, Math.floor(((row + 1) * height) / rows));
    for (let column = 0; column < columns; column++) {
      const left = Math.floor((column * width) / columns);
      const right = Math.max(left + 1, Math.floor(((column + 1) * width) / columns));
      const count = (right - left) * (bottom - top);
      let red = count >> 1;
      let green = red;
      let blue = red;
      for (let start = left; start < right; start += PACKED_RUN) {
        const run = Math.min(PACKED_RUN, right - start);
        for (let line = top * width + start; line < bottom * width; line += width) {
          let redAndBlue = 0;
          let greens = 0;
          for (let i = line, end = line + run; i < end; i++) {
            const pixel = pixels[i];
            redAndBlue = (redAndBlue + (pixel & 0xff00ff)) | 0;
            greens = (greens + (pixel & 0xff00)) | 0;
          }
          red += redAndBlue & 0xffff;
          green += greens >> 8;
          blue += redAndBlue >> 16;
        }
      }
      digits[next++] = HEX_DIGITS[(red / count) >> 4];
      digits[next++] = HEX_DIGITS[(green / count) >> 4];
      digits[next++] = HEX_DIGITS[(blue / count) >> 4];
    }
  }
  return digits;
}
