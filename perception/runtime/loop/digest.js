// A 64-bit digest of everything observed. It finds accidents, not forgeries, and costs a microsecond a kilobyte.

/** @typedef {[number, number]} Digest */

/** @returns {Digest} */
export function newDigest() {
  return [0x243f6a88, 0x13198a2e];
}

/** @param {Digest} digest @param {string} text */
export function absorb(digest, text) {
  let [a, b] = digest;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    a = Math.imul(a ^ unit, 0x9e3779b1);
    b = Math.imul(((b << 13) | (b >>> 19)) ^ unit, 0x85ebca77);
  }
  digest[0] = (a ^ (a >>> 15)) + text.length;
  digest[0] |= 0;
  digest[1] = (b + a) | 0;
}

/** @param {Digest} digest */
export function hex(digest) {
  return digest.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
