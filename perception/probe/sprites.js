// Cuts sprites out of their source images, so it needs nothing on screen.
import { scope } from "../runtime/native.js";

/** @typedef {{image: any, x: number, y: number, width: number, height: number}} Cut */

const MAX_SIDE = 512;

/** @param {{keys: string[] | null, limit: number, known: string[]}} config @returns {object} base64 by key */
export function main({ keys, limit, known }) {
  const { canvas2d, phaser, pixi } = scope.__ibgamer;
  /** @type {Map<string, Cut>} */
  const textures = pixi?.textures() ?? new Map();
  const ofPhaser = canvas2d && !scope.__ibgamerProbe ? [] : (phaser.dump()?.objects ?? []).map(phaserKey);
  const drawn = [...ofPhaser, ...textures.keys()].filter(Boolean);
  const wanted =
    keys ?? (drawn.length ? drawn : (canvas2d?.last ?? []).map((/** @type {any} */ item) => item.s));
  /** @type {Map<string, string>} */
  const pictures = new Map();
  for (const key of new Set(wanted)) {
    if (pictures.size >= limit) break;
    if (!key || known.includes(key)) continue;
    const cut = textures.get(key) ?? canvasCut(canvas2d, key) ?? phaserCut(phaser.game(), key);
    const picture = cut && encode(cut);
    if (picture) pictures.set(key, picture);
  }
  return Object.fromEntries(pictures);
}

/** @param {{tex?: string, frame?: string | number}} object */
function phaserKey({ tex, frame }) {
  return tex && (frame === undefined ? tex : `${tex}#${frame}`);
}

/** @param {any} canvas2d @param {string} key @returns {Cut | null} */
function canvasCut(canvas2d, key) {
  const [id, part] = key.split(":");
  const image = part && canvas2d?.source(id);
  if (!image) return null;
  const [x, y, width, height] = part.split(",").map(Number);
  return { image, x, y, width, height };
}

/** @param {any} game @param {string} key @returns {Cut | null} */
function phaserCut(game, key) {
  const [tex, name] = key.split(/#(.*)/s);
  if (game?.textures?.exists(tex)) {
    const texture = game.textures.get(tex);
    if (name !== undefined && !texture.has(name)) return null;
    const { source, cutX, cutY, cutWidth, cutHeight } = texture.get(name ?? "__BASE");
    return { image: source.image, x: cutX, y: cutY, width: cutWidth, height: cutHeight };
  }
  if (!game?.cache?.checkImageKey?.(tex)) return null;
  const image = game.cache.getImage(tex);
  if (name === undefined) return { image, x: 0, y: 0, width: image.width, height: image.height };
  /** @type {any[]} */
  const frames = game.cache.getFrameData(tex)?._frames ?? [];
  const frame = frames.find((each) => String(each.name || each.index) === name);
  return frame ? { image, x: frame.x, y: frame.y, width: frame.width, height: frame.height } : null;
}

/** @param {Cut} cut @returns {string | null} null for an image that is tainted, closed or was never drawn */
function encode({ image, x, y, width, height }) {
  const [w, h] = [Math.abs(width), Math.abs(height)];
  if (!(w >= 1 && h >= 1 && Number.isFinite(x + y))) return null;
  const scale = Math.min(1, MAX_SIDE / Math.max(w, h));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(w * scale);
  canvas.height = Math.ceil(h * scale);
  const { clock } = scope.__ibgamerRuntime.stage;
  const { halted } = clock;
  try {
    canvas.getContext("2d")?.drawImage(image, x, y, width, height, 0, 0, canvas.width, canvas.height);
    const address = canvas.toDataURL();
    return clock.halted === halted ? address.slice(address.indexOf(",") + 1) : null;
  } catch {
    return null;
  } finally {
    // Reading a canvas whose drawing was skipped asks for a restart, but this reader is not the game.
    clock.halted = halted;
  }
}
