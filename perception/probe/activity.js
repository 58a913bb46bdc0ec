// Fingerprints what a page shows from its draw calls, so that two plays compare with drawing skipped.
import { absorb, newDigest } from "../runtime/loop/digest.js";
import { microtask, scope, stringify, wrap } from "../runtime/native.js";

const SPRITE_CALLS = ["drawImage", "fillRect", "fillText"];
const PATH_PAINTS = ["fill", "stroke", "strokeRect", "strokeText"];
const PATH_CALLS = "moveTo lineTo rect roundRect arc arcTo ellipse quadraticCurveTo bezierCurveTo".split(" ");
const GL_CALLS = /^(draw(Arrays|Elements)|uniform(Matrix)?\d|buffer(Sub)?Data|clearColor|scissor|viewport)/;
// As in the canvas2d adapter: a buffer that covers less of its target is a sprite.
const BUFFER_SHARE = 0.25;
// A game that makes this many calls, frame after frame, is followed on one frame in a few.
const BUSY_CALLS = 300;
const BUSY_EVERY = 5;
const FRAME_MS = 16;

const number = new Float64Array(1);
const halves = new Int32Array(number.buffer);

/** One kind of output. A picture is all that it was given up to the next microtask. */
class Channel {
  #picture = 0;
  #open = false;
  #digest = 0;
  #fresh = 0;
  #pictures = 0;
  /** @type {Set<number>} */
  #seen = new Set();

  /** @param {number} word */
  add(word) {
    if (!this.#open) microtask(() => this.close());
    this.#open = true;
    this.#picture = mix(this.#picture, word);
  }

  close() {
    if (!this.#open) return;
    this.#digest = mix(this.#digest, this.#picture);
    this.#fresh += this.#seen.has(this.#picture) ? 0 : 1;
    this.#pictures += 1;
    this.#seen.add(this.#picture);
    this.#picture = 0;
    this.#open = false;
  }

  /** `fresh` counts the pictures that were never shown before. */
  take() {
    this.close();
    const taken = { digest: this.#digest, pictures: this.#pictures, fresh: this.#fresh };
    this.#digest = this.#fresh = this.#pictures = 0;
    return taken;
  }
}

export class Activity {
  /** Each canvas's kind of context. @type {WeakMap<object, string>} */
  kinds = new WeakMap();
  /** The canvases that were ever drawn on. @type {WeakSet<object>} */
  painted = new WeakSet();
  /** Whether a buffer that keeps being redrawn has been copied to the screen. */
  buffered = false;
  #watching = false;
  #channels = Object.fromEntries(
    ["sprites", "paths", "buffers", "bufferPaths", "bitmaps", "webgl", "elements", "markup", "hook"].map(
      (name) => [name, new Channel()],
    ),
  );
  /** The buffers drawn on while watching. @type {WeakSet<object>} */
  #redrawn = new WeakSet();
  /** @type {WeakMap<object, number>} */
  #sources = new WeakMap();
  #sourceCount = 0;
  #path = 0;
  #clock = scope.__ibgamerRuntime.stage.clock;
  #frame = 0;
  #calls = 0;
  #follows = false;

  constructor() {
    for (const { prototype } of [scope.HTMLCanvasElement, scope.OffscreenCanvas]) {
      after(prototype, "getContext", (canvas, [kind], context) => {
        if (context) this.kinds.set(canvas, String(kind).replace("experimental-", ""));
      });
    }
    after(scope.HTMLCanvasElement.prototype, "transferControlToOffscreen", (canvas) => {
      this.kinds.set(canvas, "offscreen");
    });
    this.#watch2d(scope.CanvasRenderingContext2D.prototype);
    this.#watch2d(scope.OffscreenCanvasRenderingContext2D.prototype);
    for (const kind of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext]) {
      for (const name of Object.keys(kind?.prototype ?? {}).filter((key) => GL_CALLS.test(key))) {
        after(kind.prototype, name, (gl, args) => {
          this.painted.add(gl.canvas);
          if (this.#following()) this.#channels.webgl.add(this.#hash(args));
        });
      }
    }
  }

  /** What each channel has shown since the last call. The first call starts the watch. */
  take() {
    if (!this.#watching) this.#watchPaths();
    this.#watching = true;
    const { elements, markup, hook } = this.#channels;
    elements.add(hashText(stringify(scope.__ibgamer.dom.dump())));
    markup.add(hashText(document.body?.outerHTML ?? ""));
    hook.add(hashText(stringify(readHook()) ?? ""));
    return Object.fromEntries(Object.entries(this.#channels).map(([name, each]) => [name, each.take()]));
  }

  /** Counts a call, and says whether this frame's are fingerprinted. */
  #following() {
    if (!this.#watching) return false;
    const frame = this.#clock.nextFrame / FRAME_MS;
    if (frame !== this.#frame) {
      this.#follows = this.#calls < BUSY_CALLS || frame > this.#frame + 1 || frame % BUSY_EVERY === 0;
      this.#frame = frame;
      this.#calls = 0;
    }
    this.#calls += 1;
    return this.#follows;
  }

  #watchPaths() {
    for (const name of PATH_CALLS) {
      for (const kind of ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D", "Path2D"]) {
        after(scope[kind].prototype, name, (_, args) => {
          if (this.#following()) this.#path = mix(this.#path, this.#hash(args));
        });
      }
    }
  }

  /** @param {any} prototype */
  #watch2d(prototype) {
    const calls = { sprites: SPRITE_CALLS, paths: PATH_PAINTS, bitmaps: ["putImageData"] };
    for (const [channel, names] of Object.entries(calls)) {
      for (const name of names)
        after(prototype, name, (context, args) => this.#paint(channel, context, args));
    }
  }

  /** @param {string} channel @param {any} context @param {any[]} args */
  #paint(channel, context, args) {
    if (this.#watching && !this.#following()) return;
    const { canvas } = context;
    this.painted.add(canvas);
    if (!this.#watching) return;
    if (!canvas.isConnected) this.#redrawn.add(canvas);
    else if (this.#redrawn.has(args[0])) {
      this.buffered ||= covers(context, args) >= BUFFER_SHARE * canvas.width * canvas.height;
    }
    const { a, b, c, d, e, f } = context.getTransform();
    const colours = [context.fillStyle, context.strokeStyle].filter((style) => typeof style === "string");
    const path = channel === "paths" ? this.#path : 0;
    if (channel === "paths") this.#path = 0;
    const word = this.#hash([...args, a, b, c, d, e, f, context.globalAlpha, ...colours, path]);
    const hidden = { sprites: "buffers", paths: "bufferPaths" }[channel];
    this.#channels[canvas.isConnected ? channel : (hidden ?? "buffers")].add(word);
  }

  /** @param {any[]} values @returns {number} */
  #hash(values) {
    let hash = 1;
    for (const value of values) {
      if (typeof value === "number") {
        number[0] = value;
        hash = mix(mix(hash, halves[0]), halves[1]);
      } else if (typeof value === "string") hash = mix(hash, hashText(value));
      else if (Array.isArray(value)) hash = mix(hash, this.#hash(value));
      else if (value instanceof ImageData) hash = mix(hash, hashBytes(value.data));
      else if (value?.byteLength !== undefined) hash = mix(hash, hashBytes(value));
      else if (value?.src !== undefined) hash = mix(hash, this.#sourceId(value));
    }
    return hash;
  }

  /** @param {object} image */
  #sourceId(image) {
    if (!this.#sources.has(image)) this.#sources.set(image, ++this.#sourceCount);
    return this.#sources.get(image) ?? 0;
  }
}

/** What the page's own `render_game_to_text()` gives, parsed if it is JSON. @returns {any} */
export function readHook() {
  let text;
  try {
    text = scope.render_game_to_text();
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The area that a `drawImage` covers. @param {any} context @param {any[]} args */
function covers(context, args) {
  const [width, height] = args.length > 3 ? args.slice(-2) : [args[0].width, args[0].height];
  const { a, b, c, d } = context.getTransform();
  return Math.abs(width * height * (a * d - b * c));
}

/** @param {any} target @param {string} name @param {(self: any, args: any[], result: any) => void} seen */
function after(target, name, seen) {
  wrap(
    target,
    name,
    (original) =>
      function (...args) {
        const result = original.apply(this, args);
        seen(this, args, result);
        return result;
      },
  );
}

/** @param {number} hash @param {number} word */
function mix(hash, word) {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1) + 0x7f4a7c15;
  return mixed ^ (mixed >>> 15);
}

/** @param {string} text */
function hashText(text) {
  const digest = newDigest();
  absorb(digest, text);
  return digest[0] ^ digest[1];
}

/** @param {any} data a buffer, or a view of one */
function hashBytes(data) {
  const { buffer = data, byteOffset = 0, byteLength } = data;
  const words =
    byteOffset % 4 || byteLength % 4
      ? new Uint8Array(buffer, byteOffset, byteLength)
      : new Int32Array(buffer, byteOffset, byteLength / 4);
  let hash = 1;
  for (let i = 0; i < words.length; i++) hash = mix(hash, words[i]);
  return hash;
}
