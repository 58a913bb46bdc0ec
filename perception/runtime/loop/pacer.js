import { FRAME_MS } from "../clock/clock.js";
import { realNow, realSleep } from "../native.js";

// Later than this, frames go undrawn until the game has caught up.
const SKIP_AFTER_MS = 2 * FRAME_MS;
// Later than this, as after a download, the lost time is forgiven rather than rushed through.
const FORGIVE_AFTER_MS = 1000;
// However late the game is, a watcher gets a frame this often.
const MAX_UNDRAWN_MS = 250;

/** Runs the clock at the speed of real time. */
export class Pacer {
  /** No frame goes undrawn, however late. */
  drawsAll = false;
  /** Whether the last frame was. */
  drawn = false;
  /** Real time less game time. @type {number | null} */
  #offset = null;
  #drawnAt = 0;
  #clock;
  #drawing;

  /** @param {import("../clock/clock.js").Clock} clock @param {import("../drawing.js").Drawing | null} drawing */
  constructor(clock, drawing) {
    this.#clock = clock;
    this.#drawing = drawing;
  }

  /** After a pause, the game goes on at its own speed instead of rushing to catch up. */
  resume() {
    if (this.#offset !== null)
      this.#offset = Math.max(this.#offset, realNow() - this.#clock.reached - FRAME_MS);
  }

  /** As `Clock.runTo`. @param {number} target */
  async runTo(target) {
    const clock = this.#clock;
    do {
      const next = Math.min(target, clock.nextFrame);
      this.#offset ??= realNow() - clock.reached;
      const late = realNow() - this.#offset - next;
      if (late > FORGIVE_AFTER_MS) this.#offset = null;
      const resting = !this.drawsAll && late > SKIP_AFTER_MS && realNow() - this.#drawnAt < MAX_UNDRAWN_MS;
      const isFrame = next === clock.nextFrame;
      if (this.#drawing) this.#drawing.resting = resting;
      if (next > clock.reached && (await clock.runTo(clock.reached)) && late < 0) await realSleep(-late);
      if (!(await clock.runTo(next))) return false;
      if (isFrame) this.drawn = !resting;
      if (isFrame && !resting) this.#drawnAt = realNow();
    } while (clock.reached < target);
    return true;
  }
}
