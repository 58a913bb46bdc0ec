// The seeded generators. Their output is part of the file formats: see docs/clock.md.

/** splitmix32: where stream `n` of a seed starts. @param {number} seed @param {number} n */
export function streamStart(seed, n) {
  let x = (Math.abs(Math.floor(seed)) + Math.imul(n, 0x9e3779b9)) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (x ^ (x >>> 15)) >>> 0;
}

/** mulberry32. */
export class Stream {
  /** @param {number} state */
  constructor(state) {
    this.state = state | 0;
  }

  uint32() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let t = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return (t ^ (t >>> 14)) >>> 0;
  }

  fraction() {
    return this.uint32() / 2 ** 32;
  }
}

/** 32-bit FNV-1a over UTF-16 units. @param {string} text */
export function fnv1a(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
