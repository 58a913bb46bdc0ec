// Sprite sheets, and the few brushes that all the art is painted with.

export const WIDTH = 960;
export const HEIGHT = 480;
export const GROUND_Y = 396;
/** Canvas pixels to a game pixel. */
export const SCALE = devicePixelRatio > 1 ? 2 : 1;
export const TURN = 2 * Math.PI;

/** Keeps a scaled sprite from picking up its neighbour's edge. */
const GUTTER = 2;

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {{w: number, h: number, frames?: number, paint: (pen: Pen, cycle: number) => void}} Art
 *   `paint` runs once a frame, with `cycle` going from 0 towards 1.
 * @typedef {{sheet: HTMLCanvasElement, top: number, w: number, h: number, frames: number}} Sprite
 */

/**
 * Paints each piece of art as a row of one off-screen sheet.
 * @template {string} Name
 * @param {Record<Name, Art>} pieces
 * @returns {Record<Name, Sprite>}
 */
export function paintSheet(pieces) {
  const rows = /** @type {[Name, Art][]} */ (Object.entries(pieces));
  const sheet = document.createElement("canvas");
  sheet.width = SCALE * Math.max(...rows.map(([, { w, frames = 1 }]) => frames * (w + GUTTER) - GUTTER));
  sheet.height = SCALE * rows.reduce((sum, [, { h }]) => sum + h + GUTTER, 0);
  const pen = /** @type {Pen} */ (sheet.getContext("2d"));
  pen.scale(SCALE, SCALE);
  pen.lineCap = pen.lineJoin = "round";

  const sprites = /** @type {Record<Name, Sprite>} */ ({});
  let top = 0;
  for (const [name, { w, h, frames = 1, paint }] of rows) {
    for (let frame = 0; frame < frames; frame++) {
      pen.save();
      pen.translate(frame * (w + GUTTER), top);
      pen.beginPath();
      pen.rect(0, 0, w, h);
      pen.clip();
      paint(pen, frame / frames);
      pen.restore();
    }
    sprites[name] = { sheet, top, w, h, frames };
    top += h + GUTTER;
  }
  return sprites;
}

/**
 * Draws a sprite with its top left corner at (x, y), on whole pixels.
 * @param {Pen} pen @param {Sprite} sprite @param {number} x @param {number} y
 * @param {number} frame wraps around
 */
export function blit(pen, sprite, x, y, frame = 0) {
  const { sheet, top, w, h, frames } = sprite;
  const left = (Math.floor(frame) % frames) * (w + GUTTER);
  const [dx, dy] = [Math.round(x), Math.round(y)];
  pen.drawImage(sheet, left * SCALE, top * SCALE, w * SCALE, h * SCALE, dx, dy, w, h);
}

/** @param {Pen} pen @param {string | CanvasGradient} colour @param {string} path SVG path data */
export function fill(pen, colour, path) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

/** @param {Pen} pen @param {string | CanvasGradient} colour @param {number} width @param {string} path */
export function line(pen, colour, width, path) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(new Path2D(path));
}

/** @param {Pen} pen @param {string | CanvasGradient} colour @param {number} x @param {number} y @param {number} rx */
export function dot(pen, colour, x, y, rx, ry = rx) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.ellipse(x, y, rx, ry, 0, 0, TURN);
  pen.fill();
}

/** @param {Pen} pen @param {string} colour `#rrggbbaa` @param {number} x @param {number} y @param {number} radius */
export function glow(pen, colour, x, y, radius) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, colour);
  light.addColorStop(1, `${colour.slice(0, 7)}00`);
  dot(pen, light, x, y, radius);
}

/** A vertical gradient. @param {Pen} pen @param {number} top @param {number} bottom @param {string[]} colours */
export function fade(pen, top, bottom, colours) {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  for (const [index, colour] of colours.entries())
    gradient.addColorStop(index / (colours.length - 1), colour);
  return gradient;
}

/**
 * Runs `paint` with the origin at (x, y), turned by `angle`.
 * @param {Pen} pen @param {number} x @param {number} y @param {number} angle @param {() => void} paint
 */
export function at(pen, x, y, angle, paint) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  paint();
  pen.restore();
}

/** A fixed scatter in 0-1, so that the art is the same in every game. @param {number} index @param {number} salt */
export function scatter(index, salt) {
  const value = Math.sin(index * 127.1 + salt * 311.7) * 43758.5453;
  return value - Math.floor(value);
}
