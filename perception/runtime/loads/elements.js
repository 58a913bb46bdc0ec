// Loads that elements start: images, scripts, style sheets, frames and fonts.
import { installSvg, SVG_ANIMATIONS } from "../clock/svg.js";
import { afterSet, descriptor, fire, listen, override, realTimeout, scope } from "../native.js";
import { gate } from "./loads.js";
import { installMedia } from "./media.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Loads, PendingLoad } from "./loads.js" */

const LOADERS = `img, script, link, iframe, audio, video, ${SVG_ANIMATIONS}`;

/** @param {Clock} clock */
export function installElements(clock) {
  const { loads } = clock;
  const images = installImages(loads);
  const media = installMedia(clock);
  const scripts = orderScripts();
  const svg = installSvg(clock);
  let loaded = false;

  /** @param {any} element @param {string} url */
  function waitFor(element, url) {
    const load = loads.add(element.localName, {
      url,
      visible: true,
      poll: () => element.isConnected || load.finish(),
    });
    listen(element, ["load", "error"], (event) => {
      if (!event.isTrusted || load.done) return;
      // Scripts run in order as it is, and each must hear of its own load before the next one runs.
      if (element.localName === "script") return load.finish();
      event.stopImmediatePropagation();
      load.finish(() => tell(element, event.type));
    });
  }

  /** @param {any} element */
  function added(element) {
    const tag = element.localName;
    if (tag === "audio" || tag === "video" || tag === "source") media(element);
    else if (tag === "img") images.adopt(element, !loaded);
    else if (element instanceof SVGAnimationElement) svg(element);
    else if (!loaded)
      return; // The window's load event waits for the rest.
    else if (tag === "script" && scripts.delete(element)) waitFor(element, element.src);
    else if (tag === "link" && element.rel === "stylesheet" && element.href) waitFor(element, element.href);
    else if (tag === "iframe" && /^(https?|blob):/.test(element.src)) waitFor(element, element.src);
  }

  const observer = new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.addedNodes) {
        if (!(node instanceof Element)) continue;
        added(node);
        if (node.firstElementChild) for (const element of node.querySelectorAll(LOADERS)) added(element);
      }
    }
  });

  /** @type {Document | null} */
  let watched = null;
  function watchDocument() {
    if (watched === document) return;
    watched = document;
    loaded = document.readyState === "complete";
    observer.observe(document, { childList: true, subtree: true });
    listen(document, ["load", "error"], images.hold);
    for (const element of document.querySelectorAll(LOADERS)) added(element);
  }
  watchDocument();
  // A frame keeps its window, and so this runtime, when a page of the same origin replaces its blank one.
  // The new document skips the window's capturing listeners until it has one of its own.
  scope.addEventListener("DOMContentLoaded", watchDocument);

  afterSet(HTMLIFrameElement.prototype, ["src"], (frame) => frame.isConnected && added(frame));
  override(HTMLIFrameElement.prototype, "loading", { set() {} });
  // We may have changed the file; see ibgamer/browser/response.py.
  for (const { prototype } of [HTMLScriptElement, HTMLLinkElement]) {
    afterSet(prototype, ["integrity"], (element) => element.removeAttribute("integrity"));
  }
  listen(scope, ["load"], (event) => {
    if (event.target !== document) return;
    loaded = true;
    loads.deliverVisible();
  });
  installFonts(clock);
}

/** @param {Loads} loads */
function installImages(loads) {
  /** @type {WeakMap<object, PendingLoad>} */
  const loading = new WeakMap();

  /** @param {Event} event */
  function hold(event) {
    const image = /** @type {HTMLImageElement} */ (event.target);
    const load = loading.get(image);
    if (!event.isTrusted || !load || load.done) return;
    event.stopImmediatePropagation();
    load.finish(() => loading.get(image) === load && tell(image, event.type));
  }

  /** @param {HTMLImageElement} image */
  function track(image) {
    loading.get(image)?.finish();
    if (image.ownerDocument !== document) return;
    if (image.loading === "lazy") image.loading = "eager";
    listen(image, ["load", "error"], hold);
    const poll = () => image.hasAttribute("src") || image.srcset || load.finish();
    const load = loads.add("an image", { url: image.src, visible: true, poll });
    loading.set(image, load);
  }

  /** Takes an image that came from markup. @param {HTMLImageElement} image @param {boolean} parsing */
  function adopt(image, parsing) {
    if (loading.has(image) || (image.complete && !parsing && !image.onload)) return;
    track(image);
    // It has had its event already, or has it in the very next task.
    const load = loading.get(image);
    if (image.complete) realTimeout(() => realTimeout(() => load?.finish(), 0), 0);
  }

  afterSet(HTMLImageElement.prototype, ["src", "srcset"], track);
  return { adopt, hold };
}

/** The browser takes a load event's target away after the last listener, ahead of an `await`. @param {Element} target @param {string} type */
function tell(target, type) {
  const event = new Event(type);
  override(event, "target", { get: () => target });
  fire(target, event);
}

/** Added scripts run in the order they were added, not as they arrive. Gives those yet to be added. */
function orderScripts() {
  const scripts = new WeakSet();
  const { set } = descriptor(HTMLScriptElement.prototype, "async");
  override(HTMLScriptElement.prototype, "async", {
    set() {
      set.call(this, false);
    },
  });
  afterSet(HTMLScriptElement.prototype, ["src"], (script) => {
    script.async = false;
    scripts.add(script);
  });
  return scripts;
}

/** @param {Clock} clock */
function installFonts(clock) {
  const prototype = Object.getPrototypeOf(document.fonts);
  const { get } = descriptor(prototype, "ready");
  const ready = () => gate(clock.loads, get.call(document.fonts), "fonts");
  override(prototype, "ready", { get: ready });
  clock.onCommit.add(() => document.fonts.status === "loading" && ready());
}
