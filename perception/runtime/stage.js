import { Animations } from "./clock/animations.js";
import { installAudio } from "./clock/audio.js";
import { Clock, FRAME_MS } from "./clock/clock.js";
import { installObservers } from "./clock/observers.js";
import { turn } from "./clock/turns.js";
import { Drawing } from "./drawing.js";
import { Controls } from "./input/controls.js";
import { Dispatcher } from "./input/dispatch.js";
import { installGrants } from "./input/grants.js";
import { TrustedInput } from "./input/trusted.js";
import { Journal, silenceConsole, watchPage } from "./journal.js";
import { installElements } from "./loads/elements.js";
import { Pacer } from "./loop/pacer.js";
import { installRealm } from "./realm.js";

/**
 * @typedef {object} StageOptions
 * @property {import("./drawing.js").Skipping} skipping
 * @property {boolean} quiet
 * @property {Record<string, import("./input/controls.js").Key>} keys
 * @property {string | null} clickTarget
 * @property {boolean} touch
 * @property {boolean} framed the game is in an iframe
 * @typedef {import("./realm.js").RealmConfig & StageOptions} StageConfig
 */

/** One document on game time, with the means to give it input. */
export class Stage {
  /** @type {Pacer | null} */
  pacer = null;
  #dispatcher = new Dispatcher();

  /** @param {StageConfig} config @param {Stage | undefined} parent frames of one origin share a clock */
  constructor(config, parent) {
    /** @type {Journal} */
    const journal = parent?.journal ?? new Journal();
    /** @type {Clock} */
    const clock = parent?.clock ?? new Clock(config.startAt, journal);
    this.journal = journal;
    this.clock = clock;
    const origin = clock.now - FRAME_MS;
    watchPage(journal);
    if (config.quiet) silenceConsole();
    installRealm(clock, journal, config, origin);
    installElements(clock);
    installObservers(clock);
    installAudio(clock);
    installGrants(clock, this.#dispatcher);
    this.animations = new Animations(clock, origin);
    this.drawing = new Drawing(clock, config.skipping);
    this.controls = new Controls(config);
    this.trusted = new TrustedInput(this.#dispatcher);
  }

  /** From now on, game time passes at the speed of real time. @param {boolean} shown someone is looking */
  pace(shown) {
    this.pacer = new Pacer(this.clock, shown ? this.drawing : null);
  }

  /** @param {number} target @returns {Promise<boolean>} false if the clock is halted */
  runTo(target) {
    return (this.pacer ?? this.clock).runTo(target);
  }

  /**
   * Sends strokes in the page, or halts the clock until the driver has sent those that must be real.
   * @param {import("./input/controls.js").Stroke[]} strokes
   */
  async dispatch(strokes) {
    await turn();
    if (this.trusted.isNeededFor(strokes)) {
      this.trusted.expect(strokes);
      this.clock.halted ??= /** @type {any} */ ({ need: "input", strokes });
      return;
    }
    for (const stroke of strokes) {
      this.clock.enter();
      this.#dispatcher.send(stroke);
      await turn();
    }
  }
}
