/** @type {Map<string, ((owner: any) => void)[]>} */
const watchers = new Map();

/**
 * Gives `owner` the property that a plain assignment would have made.
 * @param {object} owner
 * @param {string} name
 * @param {unknown} value
 */
export function assign(owner, name, value) {
  Reflect.defineProperty(owner, name, { value, writable: true, enumerable: true, configurable: true });
}

/**
 * Calls `found` with every object that is first assigned a property of this name. Minifiers keep property
 * names, so this finds an engine's objects in a closure, a module or a bundle, and adds no global.
 * Choose a name that no game would use as a dictionary key: `name in {}` is true while it is watched.
 * @param {string} name
 * @param {(owner: any) => void} found
 * @returns {() => void} stops watching
 */
export function whenAssigned(name, found) {
  const listeners = watchers.get(name) ?? [];
  watchers.set(name, listeners);
  listeners.push(found);
  Reflect.defineProperty(Object.prototype, name, {
    configurable: true,
    get() {},
    set(value) {
      if (Object(this) !== this) return;
      assign(this, name, value);
      for (const listener of [...listeners]) listener(this);
    },
  });
  return () => {
    if (listeners.includes(found)) listeners.splice(listeners.indexOf(found), 1);
    if (listeners.length === 0) Reflect.deleteProperty(Object.prototype, name);
  };
}

/**
 * Calls `changed` with each later value of one object's property.
 * @param {any} owner
 * @param {string} name
 * @param {(value: any) => void} changed
 */
export function watchProperty(owner, name, changed) {
  let current = owner[name];
  Reflect.defineProperty(owner, name, {
    configurable: true,
    enumerable: true,
    get: () => current,
    set(value) {
      current = value;
      changed(value);
    },
  });
}

/**
 * Offers an engine the global it looks for, without it showing among the window's keys.
 * @param {string} name
 * @param {unknown} value
 */
export function offerGlobal(name, value) {
  Reflect.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

/**
 * @param {string} name
 * @returns {any}
 */
export function pageGlobal(name) {
  return Reflect.get(globalThis, name);
}

/**
 * What the page's main renderer drew in its latest frame. A frame ends at the next microtask, and the
 * main renderer is the one with the largest canvas in the document. Nothing older is held.
 * @template Pass
 */
export class LatestFrame {
  /** @type {Pass[]} */
  passes = [];
  /** @type {any} */
  renderer = null;
  /** @type {HTMLCanvasElement | undefined} */
  canvas;
  #open = false;
  #close = () => {
    this.#open = false;
  };

  /**
   * @param {object} renderer
   * @param {HTMLCanvasElement | undefined} canvas
   * @param {Pass} pass
   */
  add(renderer, canvas, pass) {
    if (renderer !== this.renderer) {
      if (shownArea(canvas) < shownArea(this.canvas)) return;
      this.renderer = renderer;
      this.canvas = canvas;
      this.passes = [];
    }
    if (!this.#open) {
      this.passes = [];
      this.#open = true;
      Promise.resolve().then(this.#close);
    }
    this.passes.push(pass);
  }
}

/** @param {HTMLCanvasElement | undefined} canvas */
function shownArea(canvas) {
  return canvas?.isConnected ? canvas.width * canvas.height : 0;
}
