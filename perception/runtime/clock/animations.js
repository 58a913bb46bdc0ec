// CSS animations, transitions and Web Animations on game time.
//
// The driver stops the document's timeline. Each frame we move every animation by hand and send its events,
// because the browser would send them whenever it happened to render.
import { afterConstruct, define, fire, listen, muteTrusted, override, scope, wrap } from "../native.js";
import { FRAME_MS } from "./clock.js";

/** @import { Clock } from "./clock.js" */
/** @typedef {"idle" | "before" | "active" | "after"} Phase */
/** @typedef {{phase: Phase, iteration: number, fresh: boolean}} Progress */

const EVENTS = [
  ...["start", "iteration", "end", "cancel"].map((name) => `animation${name}`),
  ...["run", "start", "end", "cancel"].map((name) => `transition${name}`),
];
const PREFIXED = [
  "webkitAnimationStart",
  "webkitAnimationIteration",
  "webkitAnimationEnd",
  "webkitTransitionEnd",
];
const ROUNDING_MS = 0.01;

export class Animations {
  /** @type {Map<Animation, Progress>} */
  #known = new Map();
  /** @type {WeakSet<Animation>} */
  #ended = new WeakSet();
  /** @type {Set<WeakRef<ShadowRoot>>} */
  #shadows = new Set();
  #clock;

  /** @param {Clock} clock @param {number} origin */
  constructor(clock, origin) {
    this.#clock = clock;
    listen(scope, EVENTS, muteTrusted);
    clock.onCommit.add(() => this.#discover());
    clock.onFrame.add(() => (this.#known.size ? this.#move(FRAME_MS) : undefined));
    override(scope.AnimationTimeline.prototype, "currentTime", {
      get: () => clock.nextFrame - FRAME_MS - origin,
    });
    this.#watchScripts();
    supportPrefixedListeners();
  }

  /** Moves every animation on, and sends the events that follow. @param {number} ms */
  advance(ms) {
    return this.#clock.runEach(this.#move(ms));
  }

  /** @param {number} ms @returns {(() => void)[]} calls that send the events */
  #move(ms) {
    // Reading a CSS animation after any has moved recalculates styles, so all reads come before all moves.
    const steps = [...this.#known].map(([animation, progress]) => stepOf(animation, progress, ms));
    for (const { animation, to } of steps) if (to !== null) animation.currentTime = to;
    /** @type {[EventTarget, Event][]} */
    const events = [];
    for (const { animation, progress, uneventful } of steps) {
      progress.fresh = false;
      if (!uneventful) this.#update(animation, progress, events);
    }
    return events.map(
      ([target, event]) =>
        () =>
          fire(target, event),
    );
  }

  /** `getAnimations` adopts what it finds. */
  #discover() {
    document.getAnimations();
    for (const reference of this.#shadows) {
      if (!reference.deref()?.getAnimations()) this.#shadows.delete(reference);
    }
  }

  /** @param {Animation} animation */
  #adopt(animation) {
    if (this.#known.has(animation) || !(animation.timeline instanceof DocumentTimeline)) return;
    if (this.#ended.has(animation) && animation.playState !== "running") return;
    listen(animation, ["finish", "cancel"], muteTrusted);
    // One that starts between two frames shows its beginning in the next.
    const fresh = this.#clock.reached % FRAME_MS !== 0;
    this.#known.set(animation, { phase: "idle", iteration: 0, fresh });
  }

  #watchScripts() {
    const adopt = (/** @type {Animation} */ animation) => this.#adopt(animation);
    const shadows = this.#shadows;
    wrap(
      Element.prototype,
      "animate",
      (original) =>
        function (...args) {
          const animation = original.apply(this, args);
          adopt(animation);
          return animation;
        },
    );
    // An animation calls its listeners in the order they were added, so ours must be there before the game has it.
    afterConstruct("Animation", (animation) => listen(animation, ["finish", "cancel"], muteTrusted));
    for (const { prototype } of [Element, Document, ShadowRoot]) {
      wrap(
        prototype,
        "getAnimations",
        (original) =>
          function (options) {
            const animations = original.call(this, options);
            for (const animation of animations) adopt(animation);
            return animations;
          },
      );
    }
    const revive = (/** @type {Animation} */ animation) => this.#ended.delete(animation);
    for (const name of ["play", "cancel"]) {
      wrap(
        scope.Animation.prototype,
        name,
        (original) =>
          function () {
            if (name === "cancel" && this.playState === "idle") return;
            original.call(this);
            revive(this);
            adopt(this);
          },
      );
    }
    wrap(
      Element.prototype,
      "attachShadow",
      (original) =>
        function (options) {
          const root = original.call(this, options);
          listen(root, EVENTS, muteTrusted);
          shadows.add(new WeakRef(root));
          return root;
        },
    );
    settleAtOnce(scope.Animation.prototype);
  }

  /** @param {any} animation @param {Progress} progress @param {[EventTarget, Event][]} events */
  #update(animation, progress, events) {
    const timing = animation.effect?.getComputedTiming();
    const phase = phaseOf(timing);
    const iteration = timing?.currentIteration ?? 0;
    const target = animation.effect?.target;
    if (target && (phase !== progress.phase || iteration !== progress.iteration)) {
      for (const name of changes(progress.phase, phase)) {
        const event = cssEvent(animation, name, timing);
        if (event) events.push([target, event]);
      }
    }
    progress.phase = phase;
    progress.iteration = iteration;
    const { playState } = animation;
    if (playState !== "finished" && playState !== "idle") return;
    this.#known.delete(animation);
    this.#ended.add(animation);
    const type = playState === "idle" ? "cancel" : "finish";
    events.push([animation, new AnimationPlaybackEvent(type, { currentTime: animation.currentTime })]);
  }
}

/** Where `ms` takes an animation, and whether it surely stays in its iteration. */
function stepOf(
  /** @type {Animation} */ animation,
  /** @type {Progress} */ progress,
  /** @type {number} */ ms,
) {
  if (progress.fresh || animation.playState !== "running") return { animation, progress, to: null };
  const to = Number(animation.currentTime) + ms * animation.playbackRate;
  if (progress.phase !== "active" || !animation.effect) return { animation, progress, to };
  /** @type {any} */
  const { delay, duration, activeDuration, endDelay, iterationStart } = animation.effect.getComputedTiming();
  const [elapsed, began] = [to - delay, progress.iteration * duration];
  const ends = Math.min(began + duration, activeDuration + Math.min(0, endDelay));
  const inside = elapsed > began + ROUNDING_MS && elapsed < ends - ROUNDING_MS;
  return { animation, progress, to, uneventful: inside && to > 0 && !iterationStart };
}

/** A browser leaves these changes pending until it next renders. @param {any} prototype */
function settleAtOnce(prototype) {
  override(prototype, "pending", { get: () => false });
  override(prototype, "ready", {
    get() {
      return Promise.resolve(this);
    },
  });
  override(prototype, "startTime", {
    get() {
      const started = this.playState === "running" || this.playState === "finished";
      return started ? this.timeline.currentTime - this.currentTime / this.playbackRate : null;
    },
    set(time) {
      if (time === null) return this.pause();
      this.play();
      this.currentTime = (this.timeline.currentTime - time) * this.playbackRate;
    },
  });
  define(
    prototype,
    "updatePlaybackRate",
    /** @this {Animation} @param {number} rate */ function (rate) {
      this.playbackRate = rate;
    },
  );
  define(
    prototype,
    "reverse",
    /** @this {Animation} */ function () {
      this.playbackRate *= -1;
      this.play();
    },
  );
}

/** @param {any} timing @returns {Phase} */
function phaseOf(timing) {
  if (timing?.localTime == null) return "idle";
  if (timing.localTime < timing.delay) return "before";
  return timing.localTime < timing.delay + timing.activeDuration ? "active" : "after";
}

/** The events of a change of phase, as the CSS standards list them. @param {Phase} from @param {Phase} to */
function changes(from, to) {
  if (to === "idle") return from === "idle" || from === "after" ? [] : ["cancel"];
  if (from === to) return to === "active" ? ["iteration"] : [];
  const names = from === "idle" ? ["run"] : [];
  if (from !== "active" && !(from === "idle" && to === "before")) names.push("start");
  if (to === "after" || (to === "before" && from !== "idle")) names.push("end");
  return names;
}

/** @param {any} animation @param {string} name @param {any} timing */
function cssEvent(animation, name, timing) {
  const elapsed = { end: timing.activeDuration, iteration: timing.currentIteration * timing.duration }[name];
  const init = {
    bubbles: true,
    elapsedTime: (elapsed ?? Math.max(0, -timing.delay)) / 1000,
    pseudoElement: animation.effect.pseudoElement ?? "",
  };
  const { animationName, transitionProperty: propertyName } = animation;
  if (animationName && name !== "run")
    return new AnimationEvent(`animation${name}`, { ...init, animationName });
  return propertyName ? new TransitionEvent(`transition${name}`, { ...init, propertyName }) : null;
}

/** A browser calls `webkit` listeners for its own events only, on targets that have no standard listener. */
function supportPrefixedListeners() {
  const standardOf = new Map(PREFIXED.map((type) => [type, type.slice("webkit".length).toLowerCase()]));
  const watched = new Set(standardOf.values());
  /** @type {WeakMap<EventTarget, Set<string>>} */
  const listened = new WeakMap();

  /** @this {EventTarget} @param {any} event */
  function relay(event) {
    if (listened.get(this)?.has(event.type)) return;
    const type = /** @type {string} */ (PREFIXED.find((name) => standardOf.get(name) === event.type));
    const { animationName, propertyName, elapsedTime, pseudoElement, target } = event;
    const twin = new event.constructor(type, { animationName, propertyName, elapsedTime, pseudoElement });
    override(twin, "target", { get: () => target });
    fire(this, twin);
  }

  wrap(
    EventTarget.prototype,
    "addEventListener",
    (original) =>
      function (type, ...rest) {
        const target = this ?? scope;
        if (standardOf.has(type)) original.call(target, standardOf.get(type), relay);
        else if (watched.has(type)) listened.set(target, (listened.get(target) ?? new Set()).add(type));
        return original.call(target, type, ...rest);
      },
  );
}
