// Audio and video elements: they load in their turn, and play silently on game time.
import {
  afterConstruct,
  afterSet,
  define,
  fire,
  listen,
  microtask,
  muteTrusted,
  override,
  wrap,
} from "../native.js";

/** @import { Clock } from "../clock/clock.js" */
/** @import { Timer } from "../clock/queue.js" */
/** @import { PendingLoad } from "./loads.js" */

const LOADED = ["loadstart", "durationchange", "loadedmetadata", "loadeddata", "canplay", "canplaythrough"];
const MUTED = [
  ...LOADED,
  ..."progress suspend stalled emptied abort error volumechange ratechange".split(" "),
  ..."play playing waiting timeupdate seeking seeked pause ended".split(" "),
];
const UPDATE_MS = 250;

/** One element's position and its end. */
class Playback {
  paused = true;
  ended = false;
  #position = 0;
  #since = 0;
  /** `preload="none"`: nothing is loaded until it is played. */
  #deferred = false;
  /** @type {Timer | null} */
  #end = null;
  /** @type {PendingLoad | null} */
  #load = null;
  #media;
  #clock;

  /** @param {HTMLMediaElement} media @param {Clock} clock */
  constructor(media, clock) {
    this.#media = media;
    this.#clock = clock;
    listen(media, MUTED, muteTrusted);
  }

  get position() {
    const played = this.paused ? 0 : ((this.#clock.read() - this.#since) / 1000) * this.#media.playbackRate;
    return Math.min(this.#position + played, this.#media.duration || 0);
  }

  /** @param {boolean} wanted the page asked for the data, whatever `preload` says */
  load(wanted) {
    this.paused = true;
    this.seek(0);
    this.#fetch(wanted);
  }

  /** @param {boolean} wanted */
  #fetch(wanted) {
    const media = this.#media;
    this.#load?.finish();
    this.#deferred = false;
    /** @type {string | null} */
    let preload = null;
    let polls = 0;
    const poll = () => {
      // The browser looks for a source only after the running script, so the first state tells nothing.
      const failed = media.error || (++polls > 1 && media.networkState % media.NETWORK_NO_SOURCE === 0);
      if (!failed && media.readyState < media.HAVE_ENOUGH_DATA) return;
      if (preload) media.preload = /** @type {any} */ (preload);
      load.finish(() => this.#load === load && this.#loaded(Boolean(failed)));
    };
    const begin = () => {
      this.#deferred = media.preload === "none" && !wanted && !media.autoplay && this.paused;
      if (this.#deferred) return load.finish();
      if (media.preload !== "auto") [preload, media.preload] = [media.preload, "auto"];
      poll();
    };
    const url = media.src || "a media source";
    const load = this.#clock.loads.add("a sound or a video", { url, begin, poll });
    this.#load = load;
  }

  /** @param {boolean} failed */
  #loaded(failed) {
    const media = this.#media;
    for (const type of failed ? (media.error ? ["error"] : []) : LOADED) fire(media, new Event(type));
    if (failed) for (const source of media.querySelectorAll("source")) fire(source, new Event("error"));
    this.seek(this.#position);
    if (!failed && media.autoplay) this.play();
  }

  /** @param {number} position */
  seek(position) {
    const media = this.#media;
    this.#position = position;
    this.#since = this.#clock.now;
    this.ended = false;
    this.#clock.cancel(this.#end);
    const left = Math.max(1, Math.round(((media.duration - position) * 1000) / media.playbackRate));
    if (!this.paused && Number.isFinite(left)) this.#playFor(left);
  }

  /** @param {number} left milliseconds to the end */
  #playFor(left) {
    this.#end = this.#clock.at(this.#clock.now + Math.min(left, UPDATE_MS), () => {
      if (left > UPDATE_MS) {
        this.#playFor(left - UPDATE_MS);
        return this.tell("timeupdate");
      }
      if (this.#media.loop) return this.seek(0);
      this.pause();
      this.ended = true;
      this.tell("ended");
    });
  }

  play() {
    if (!this.paused) return;
    this.paused = false;
    if (this.#deferred) this.#fetch(true);
    this.seek(this.ended ? 0 : this.#position);
    this.tell("play", "playing");
  }

  pause() {
    if (this.paused) return;
    const { position } = this;
    this.paused = true;
    this.seek(position);
    this.tell("timeupdate", "pause");
  }

  /** @param {...string} types */
  tell(...types) {
    for (const type of types) this.#clock.defer(() => fire(this.#media, new Event(type)));
  }
}

/** @param {Clock} clock @returns {(element: Element) => void} takes an element that came from markup */
export function installMedia(clock) {
  const prototype = HTMLMediaElement.prototype;
  /** @type {WeakMap<object, Playback>} */
  const playbacks = new WeakMap();

  /** @param {HTMLMediaElement} media */
  function playback(media) {
    if (!playbacks.has(media)) playbacks.set(media, new Playback(media, clock));
    return /** @type {Playback} */ (playbacks.get(media));
  }

  /** @param {any} media */
  function adopt(media) {
    if (!(media instanceof HTMLMediaElement) || playbacks.has(media)) return;
    if (media.src || media.firstElementChild) playback(media).load(false);
  }

  afterConstruct("Audio", adopt);
  // A source can be put into an element that is not in the document, before or after it gets its address.
  afterSet(HTMLSourceElement.prototype, ["src"], (source) => microtask(() => adopt(source.parentElement)));
  wrap(
    prototype,
    "cloneNode",
    (original) =>
      function (deep) {
        const copy = original.call(this, deep);
        adopt(copy);
        return copy;
      },
  );
  afterSet(prototype, ["src"], (media) => playback(media).load(false));
  wrap(
    prototype,
    "load",
    (original) =>
      function () {
        original.call(this);
        playback(this).load(true);
      },
  );
  define(
    prototype,
    "play",
    /** @this {HTMLMediaElement} */ async function () {
      adopt(this);
      playback(this).play();
    },
  );
  define(
    prototype,
    "pause",
    /** @this {HTMLMediaElement} */ function () {
      playbacks.get(this)?.pause();
    },
  );
  override(prototype, "paused", {
    get() {
      return playbacks.get(this)?.paused ?? true;
    },
  });
  override(prototype, "ended", {
    get() {
      return playbacks.get(this)?.ended ?? false;
    },
  });
  override(prototype, "currentTime", {
    get() {
      return playbacks.get(this)?.position ?? 0;
    },
    set(position) {
      adopt(this);
      playbacks.get(this)?.seek(Number(position));
      playbacks.get(this)?.tell("seeked");
    },
  });
  return (element) => adopt(element.localName === "source" ? element.parentElement : element);
}
