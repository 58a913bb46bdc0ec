// Resize and intersection observers, which a browser serves when it renders, served on game frames.
import { define, report, scope } from "../native.js";

/** @import { Clock } from "./clock.js" */
/** @typedef {(target: Element, options: any) => {key: string, entry: () => object}} Measure */

/** @param {Clock} clock */
export function installObservers(clock) {
  define(scope, "ResizeObserver", observerClass(clock, size, "0x0"));
  define(scope, "IntersectionObserver", observerClass(clock, intersection, ""));
}

/** @param {Clock} clock @param {Measure} measure @param {string} unreported the key that needs no first report */
function observerClass(clock, measure, unreported) {
  return class {
    /** @type {Map<Element, string>} */
    #targets = new Map();
    #check;

    /** @param {(entries: object[], observer: object) => void} callback @param {any} options */
    constructor(callback, options) {
      this.#check = () => {
        /** @type {object[]} */
        const entries = [];
        for (const [target, last] of this.#targets) {
          const { key, entry } = measure(target, options);
          if (key !== last) entries.push(entry());
          this.#targets.set(target, key);
        }
        return entries.length ? [() => attempt(() => callback.call(this, entries, this))] : undefined;
      };
    }

    /** @param {Element} target */
    observe(target) {
      if (!this.#targets.has(target)) this.#targets.set(target, unreported);
      clock.onFrame.add(this.#check);
    }

    /** @param {Element} target */
    unobserve(target) {
      this.#targets.delete(target);
      if (!this.#targets.size) this.disconnect();
    }

    disconnect() {
      this.#targets.clear();
      clock.onFrame.delete(this.#check);
    }

    takeRecords() {
      return [];
    }
  };
}

/** @param {() => void} call */
function attempt(call) {
  try {
    call();
  } catch (error) {
    report(error);
  }
}

/** @type {Measure} */
function size(target) {
  const entry = () => {
    const style = getComputedStyle(target);
    const [top, right, bottom, left] = [
      style.paddingTop,
      style.paddingRight,
      style.paddingBottom,
      style.paddingLeft,
    ].map((length) => Number.parseFloat(length) || 0);
    const inlineSize = Math.max(0, target.clientWidth - left - right);
    const blockSize = Math.max(0, target.clientHeight - top - bottom);
    const { offsetWidth = inlineSize, offsetHeight = blockSize } = /** @type {HTMLElement} */ (target);
    return {
      target,
      contentRect: new DOMRectReadOnly(left, top, inlineSize, blockSize),
      contentBoxSize: [{ inlineSize, blockSize }],
      devicePixelContentBoxSize: [{ inlineSize, blockSize }],
      borderBoxSize: [{ inlineSize: offsetWidth, blockSize: offsetHeight }],
    };
  };
  return { key: `${target.clientWidth}x${target.clientHeight}`, entry };
}

/** @type {Measure} */
function intersection(target, options) {
  const box = target.getBoundingClientRect();
  const root = options?.root?.getBoundingClientRect?.() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const left = Math.max(box.left, root.left);
  const top = Math.max(box.top, root.top);
  const width = Math.min(box.right, root.right) - left;
  const height = Math.min(box.bottom, root.bottom) - top;
  const isIntersecting = width >= 0 && height >= 0 && target.getClientRects().length > 0;
  const area = box.width * box.height;
  const intersectionRatio = isIntersecting ? (area ? (width * height) / area : 1) : 0;
  const passed = [options?.threshold ?? 0].flat().filter((threshold) => intersectionRatio >= threshold);
  const entry = () => ({
    target,
    isIntersecting,
    intersectionRatio,
    time: performance.now(),
    boundingClientRect: box,
    rootBounds: root,
    intersectionRect: isIntersecting ? new DOMRectReadOnly(left, top, width, height) : new DOMRectReadOnly(),
  });
  return { key: `${isIntersecting} ${passed.length}`, entry };
}
