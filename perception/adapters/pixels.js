import { largestCanvas } from "./canvases.js";
import { averageCells } from "./pixels-average.js";
import { watchContexts } from "./pixels-read.js";

const MIN_ROWS = 4;

export function installPixels() {
  const { read, isWebGL } = watchContexts();
  return {
    /**
     * @param {number} [w] columns
     * @param {number | null} [h] rows; by default, as many as keep the cells square
     */
    grab(w = 64, h = null) {
      const canvas = largestCanvas(isWebGL);
      const picture = canvas && read(canvas);
      if (!canvas || !picture) return null;
      const rows = h ?? Math.max(MIN_ROWS, Math.round((w * picture.height) / picture.width));
      const { x, y, width, height } = canvas.getBoundingClientRect();
      return {
        w,
        h: rows,
        box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
        px: averageCells(picture, w, rows),
      };
    },
  };
}
