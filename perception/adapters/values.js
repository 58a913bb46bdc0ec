/** A walk stops once it has listed more objects than this. */
export const MAX_OBJECTS = 400;
export const WHITE = 0xffffff;
export const DEGREES = 180 / Math.PI;

const MAX_NAMES = 2000;
/** @type {Map<string, string>} */
const names = new Map();

/** @param {number} value */
export function tenths(value) {
  return Math.round(value * 10) / 10;
}

/** @param {number} value */
export function hundredths(value) {
  return Math.round(value * 100) / 100;
}

/** @param {number} rgb */
export function hexColour(rgb) {
  return `#${((rgb & WHITE) | 0x1000000).toString(16).slice(1)}`;
}

/**
 * @param {number} red 0 to 255, as are the others
 * @param {number} green
 * @param {number} blue
 */
export function packColour(red, green, blue) {
  return (toByte(red) << 16) | (toByte(green) << 8) | toByte(blue);
}

/** @param {number} value */
function toByte(value) {
  return Math.max(0, Math.min(255, Math.round(value)));
}

/**
 * A name for an image that is the same in every run: an address holds a port, and a blob's is random.
 * Anything that is no address, such as an atlas's frame name, is kept whole.
 * @param {string} address
 * @returns {string} empty when there is no stable name
 */
export function assetName(address) {
  let name = names.get(address);
  if (name === undefined) {
    if (names.size >= MAX_NAMES) names.clear();
    name = shorten(address);
    names.set(address, name);
  }
  return name;
}

/** @param {string} address */
function shorten(address) {
  if (address.startsWith("blob:")) return "";
  if (address.startsWith("data:")) return `data:${fingerprint(address)}`;
  if (!address.includes("://")) return address;
  const path = address.split(/[?#]/, 1)[0];
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @param {string} text */
function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
