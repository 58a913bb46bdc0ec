// When an input lands and when the next frame is read, for each clock.
import { FRAME_MS } from "../clock/clock.js";

/**
 * @typedef {object} TimingConfig
 * @property {"paused" | "simulated" | "live"} clock
 * @property {number} tickMs
 * @property {number} minLagMs on the live clock, the earliest that an input lands
 * @property {number} maxLagMs
 * @property {boolean} lagAware
 * @property {number} seed
 */

/**
 * @typedef {object} Timing
 * @property {(nowMs: number) => number} lag what the extractor is told
 * @property {(lagMs: number, tookMs: number) => number} landing how long after the frame an answer lands
 * @property {(step: number) => number} overhead time between the end of a step and the next frame read
 */

const RECENT_DECISIONS = 15;
const MARGIN_MS = 5;

/** @param {TimingConfig} config @param {number[]} recent the last decisions' times @returns {Timing} */
export function timingFor(config, recent) {
  const { clock, seed, minLagMs, maxLagMs } = config;
  if (clock === "paused") return { lag: () => 0, landing: () => 0, overhead: () => 0 };
  if (clock === "simulated") {
    return {
      lag: (nowMs) => simulatedLag(seed, minLagMs, maxLagMs, nowMs),
      landing: (lagMs) => lagMs,
      overhead: (step) => simulatedStepMs(seed, step),
    };
  }
  return {
    lag() {
      const sorted = recent.toSorted((a, b) => a - b);
      const usual = sorted.length ? sorted[Math.ceil(sorted.length * 0.9) - 1] + MARGIN_MS : 0;
      return Math.max(minLagMs, usual);
    },
    landing(lagMs, tookMs) {
      if (recent.push(tookMs) > RECENT_DECISIONS) recent.shift();
      // A version that projects ahead needs its input to land when it was told; any other, at once.
      return Math.max(tookMs, config.lagAware ? lagMs : minLagMs);
    },
    overhead: (step) => simulatedStepMs(seed, step),
  };
}

/** The sub-step of `decideOn: "change"`. @param {number} tickMs */
export function subStepMs(tickMs) {
  return Math.max(FRAME_MS, Math.round(tickMs / 3));
}

/** @param {number} seed @param {number} min @param {number} max @param {number} nowMs */
function simulatedLag(seed, min, max, nowMs) {
  const u = ((seed * 2654435761) % 2 ** 32) / 2 ** 32;
  const span = max - min;
  const lag = min + span * u + (span / 3) * Math.sin(2 * Math.PI * (nowMs / 20000 + u));
  return Math.round(Math.min(max, Math.max(min, lag)));
}

/** @param {number} seed @param {number} step */
function simulatedStepMs(seed, step) {
  let x = ((seed ^ 0x9e3779b9) + Math.imul(step + 1, 0x85ebca6b)) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return Math.round(2 + 4 * (((x ^ (x >>> 16)) >>> 0) / 2 ** 32));
}
