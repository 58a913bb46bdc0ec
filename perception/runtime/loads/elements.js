// Loads that elements start: images, scripts, style sheets, frames and fonts.
import { afterSet, descriptor, fire, listen, override, scope } from "../native.js";
import { installMedia } from "./media.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Loads, PendingLoad } from "./loads.js" */

const LOADERS = "img, script, link, iframe, audio, video";

/** @param {Clock} clock */
export function installElements(clock) {
  const { loads } = clock;
  const images = installImages(loads);
  const media = installMedia(clock);
  const scripts = orderScripts();
  let loaded = false;

  /** @param {any} element @param {string} url */
  function waitFor(element, url) {
    const load = loads.add(element.localName, {
      url,
      visible: true,
      poll: () => element.isConnected || load.finish(),
    });
    listen(element, ["load", "error"], () => load.finish());
  }

  /** @param {any} element */
  function added(element) {
    const tag = element.localName;
    if (tag === "audio" || tag === "video" || tag === "source") media(element);
    else if (!loaded)
      return; // The window's load event waits for the rest.
    else if (tag === "img") images(element);
    else if (tag === "script" && scripts.delete(element)) waitFor(element, element.src);
    else if (tag === "link" && element.rel === "stylesheet" && element.href) waitFor(element, element.href);
    else if (tag === "iframe" && /^(https?|blob):/.test(element.src)) waitFor(element, element.src);
  }

  new MutationObserver((records) => {
    for (const record of records) {
      for (const node of record.addedNodes) {
        if (!(node instanceof Element)) continue;
        added(node);
        if (node.firstElementChild) for (const element of node.querySelectorAll(LOADERS)) added(element);
      }
    }
  }).observe(document, { childList: true, subtree: true });

  afterSet(HTMLIFrameElement.prototype, ["src"], (frame) => frame.isConnected && added(frame));
  override(HTMLIFrameElement.prototype, "loading", { set() {} });
  listen(scope, ["load"], (event) => {
    if (event.target !== document) return;
    loaded = true;
    loads.deliverVisible();
  });
  installFonts(clock);
}

/** @param {Loads} loads @returns {(image: HTMLImageElement) => void} takes an image that came from markup */
function installImages(loads) {
  /** @type {WeakMap<object, PendingLoad>} */
  const loading = new WeakMap();

  /** @param {Event} event */
  function hold(event) {
    const image = /** @type {HTMLImageElement} */ (event.target);
    const load = loading.get(image);
    if (!event.isTrusted || !load || load.done) return;
    event.stopImmediatePropagation();
    load.finish(() => loading.get(image) === load && fire(image, new Event(event.type)));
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

  listen(document, ["load", "error"], hold);
  afterSet(HTMLImageElement.prototype, ["src", "srcset"], track);
  return (image) => {
    if (!loading.has(image) && !image.complete) track(image);
  };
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
  const { fonts } = document;
  const prototype = Object.getPrototypeOf(fonts);
  const { get } = descriptor(prototype, "ready");
  override(prototype, "ready", { get: () => clock.loads.gate(get.call(fonts), "fonts") });
  clock.onCommit.add(() => {
    if (fonts.status === "loading") clock.loads.gate(get.call(fonts), "fonts");
  });
}
