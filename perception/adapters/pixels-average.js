/** @import { Picture } from "./pixels-read.js" */

const HEX_DIGITS = "0123456789abcdef";
// Two channels are summed in one 32-bit integer, where each has room for this many pixels.
const PACKED_LINES = 256;
const RED_AND_BLUE = 0xff00ff;

/**
 * Each cell's mean colour, in integers so that it is the same on every machine.
 * @param {Picture} picture
 * @param {number} columns
 * @param {number} rows
 * @returns {string} three hex digits a cell
 */
export function averageCells({ pixels, width, height, bottomUp }, columns, rows) {
  const [lefts, rights] = spans(width, columns);
  const [tops, bottoms] = spans(height, rows);
  const redAndBlue = new Int32Array(width);
  const whole = new Int32Array(width);
  const sums = new Float64Array(columns * 3);
  const digits = new Uint8Array(columns * rows * 3);
  for (let row = 0; row < rows; row++) {
    const lines = bottoms[row] - tops[row];
    const first = bottomUp ? height - bottoms[row] : tops[row];
    sums.fill(0);
    for (let done = 0; done < lines; done += PACKED_LINES) {
      sumLines(pixels, width, first + done, Math.min(PACKED_LINES, lines - done), redAndBlue, whole);
      sumCells(redAndBlue, whole, lefts, rights, sums);
    }
    for (let i = 0; i < sums.length; i++) {
      const column = (i / 3) | 0;
      const count = (rights[column] - lefts[column]) * lines;
      digits[row * sums.length + i] = HEX_DIGITS.charCodeAt(((sums[i] + (count >> 1)) / count) >> 4);
    }
  }
  return new TextDecoder().decode(digits);
}

/**
 * Where each of `parts` equal parts of a length starts and ends. None is empty.
 * @param {number} length
 * @param {number} parts
 */
function spans(length, parts) {
  const starts = new Int32Array(parts);
  const ends = new Int32Array(parts);
  for (let i = 0; i < parts; i++) {
    starts[i] = Math.floor((i * length) / parts);
    ends[i] = Math.max(starts[i] + 1, Math.floor(((i + 1) * length) / parts));
  }
  return [starts, ends];
}

/**
 * Sums each column of pixels over some lines, four lines at a time: most of a grab is spent here.
 * @param {Int32Array} pixels
 * @param {number} width
 * @param {number} first
 * @param {number} lines
 * @param {Int32Array} redAndBlue
 * @param {Int32Array} whole
 */
function sumLines(pixels, width, first, lines, redAndBlue, whole) {
  redAndBlue.fill(0);
  whole.fill(0);
  let line = first;
  for (; line + 4 <= first + lines; line += 4) {
    for (let x = 0, i = line * width; x < width; x++, i++) {
      const p = pixels[i];
      const q = pixels[i + width];
      const r = pixels[i + 2 * width];
      const s = pixels[i + 3 * width];
      redAndBlue[x] += (p & RED_AND_BLUE) + (q & RED_AND_BLUE) + (r & RED_AND_BLUE) + (s & RED_AND_BLUE);
      whole[x] += p + q + r + s;
    }
  }
  for (; line < first + lines; line++) {
    for (let x = 0, i = line * width; x < width; x++, i++) {
      redAndBlue[x] += pixels[i] & RED_AND_BLUE;
      whole[x] += pixels[i];
    }
  }
}

/**
 * @param {Int32Array} redAndBlue
 * @param {Int32Array} whole with red and blue taken away, this leaves green in its middle bits
 * @param {Int32Array} lefts
 * @param {Int32Array} rights
 * @param {Float64Array} sums red, green and blue of each cell
 */
function sumCells(redAndBlue, whole, lefts, rights, sums) {
  for (let column = 0; column < lefts.length; column++) {
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let x = lefts[column], end = rights[column]; x < end; x++) {
      const packed = redAndBlue[x];
      red += packed & 0xffff;
      green += ((whole[x] - packed) >> 8) & 0xffff;
      blue += packed >>> 16;
    }
    sums[column * 3] += red;
    sums[column * 3 + 1] += green;
    sums[column * 3 + 2] += blue;
  }
}
