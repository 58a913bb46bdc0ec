// Web Audio on game time. Nothing sounds: a context is an offline one that never renders.
import { afterConstruct, define, fire, override, scope, wrap } from "../native.js";

/** @import { Clock } from "./clock.js" */
/** @import { Timer } from "./queue.js" */

const AUTOMATION = [
  "setValueAtTime",
  "linearRampToValueAtTime",
  "exponentialRampToValueAtTime",
  "setTargetAtTime",
  "setValueCurveAtTime",
];

/** @param {Clock} clock */
export function installAudio(clock) {
  if (!scope.AudioContext) return;

  class AudioContext extends OfflineAudioContext {
    /** @type {AudioContextState} */
    #state = "running";
    #since = clock.now;
    #earlier = 0;
    baseLatency = 0;
    outputLatency = 0;

    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(2, 128, options?.sampleRate ?? 48000);
      override(this, "state", { get: () => this.#state });
      override(this, "currentTime", { get: () => this.#elapsed() / 1000 });
    }

    #elapsed() {
      return this.#earlier + (this.#state === "running" ? clock.read() - this.#since : 0);
    }

    /** @param {AudioContextState} state */
    async #become(state) {
      if (state === this.#state || this.#state === "closed") return;
      this.#earlier = this.#elapsed();
      this.#since = clock.now;
      this.#state = state;
      clock.defer(() => fire(this, new Event("statechange")));
    }

    resume() {
      return this.#become("running");
    }

    suspend() {
      return this.#become("suspended");
    }

    close() {
      return this.#become("closed");
    }

    getOutputTimestamp() {
      return { contextTime: this.currentTime, performanceTime: performance.now() };
    }

    /** @param {HTMLMediaElement} mediaElement */
    createMediaElementSource(mediaElement) {
      return Object.assign(this.createGain(), { mediaElement });
    }

    createMediaStreamSource() {
      return this.createGain();
    }

    createMediaStreamDestination() {
      return Object.assign(this.createGain(), { stream: new MediaStream() });
    }
  }

  define(scope, "AudioContext", AudioContext);
  wrap(scope, "webkitAudioContext", () => AudioContext);
  scheduleSources(clock, (node) => node.context instanceof AudioContext);
  dropAutomation((node) => node.context instanceof AudioContext);
}

/** Sources end when they would have. @param {Clock} clock @param {(node: AudioNode) => boolean} isSilent */
function scheduleSources(clock, isSilent) {
  /** @type {WeakMap<AudioNode, Timer>} */
  const endings = new WeakMap();

  /** @param {AudioNode} node @param {number} when on the context's clock */
  function endAt(node, when) {
    const at = clock.now + Math.max(0, Math.round((when - node.context.currentTime) * 1000));
    const timer = endings.get(node);
    if (!Number.isFinite(at) || (timer && timer.at <= at)) return;
    clock.cancel(timer);
    endings.set(
      node,
      clock.at(at, () => fire(node, new Event("ended")), clock.depth + 1),
    );
  }

  for (const prototype of [AudioScheduledSourceNode.prototype, AudioBufferSourceNode.prototype]) {
    wrap(
      prototype,
      "start",
      (original) =>
        function (...args) {
          if (!isSilent(this)) return original.apply(this, args);
          const [when = 0, offset = 0, duration = Infinity] = args;
          const length = this.buffer && !this.loop ? this.buffer.duration - offset : Infinity;
          const seconds = Math.min(length, duration) / (this.playbackRate?.value ?? 1);
          endAt(this, Math.max(when, this.context.currentTime) + Math.max(seconds, 0.001));
        },
    );
  }
  wrap(
    AudioScheduledSourceNode.prototype,
    "stop",
    (original) =>
      function (when = 0) {
        return isSilent(this) ? endAt(this, when) : original.call(this, when);
      },
  );
}

/**
 * A context that never renders would keep every scheduled change and every connected node for good.
 * @param {(node: AudioNode) => boolean} isSilent
 */
function dropAutomation(isSilent) {
  let rendersOffline = false;
  wrap(
    AudioNode.prototype,
    "connect",
    (original) =>
      function (destination, ...rest) {
        return isSilent(this) ? destination : original.call(this, destination, ...rest);
      },
  );
  wrap(
    AudioNode.prototype,
    "disconnect",
    (original) =>
      function (...args) {
        if (!isSilent(this)) original.apply(this, args);
      },
  );
  // A parameter does not tell its context, so automation is real from the first real offline context on.
  afterConstruct("OfflineAudioContext", () => {
    rendersOffline = true;
  });
  for (const name of AUTOMATION) {
    wrap(
      AudioParam.prototype,
      name,
      (original) =>
        function (...args) {
          return rendersOffline ? original.apply(this, args) : this;
        },
    );
  }
}
