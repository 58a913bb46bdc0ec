// Commands that the game's own code carries out, in place of keys and clicks.
import { turn } from "../clock/turns.js";
import { compileExpression } from "../loop/reader.js";
import { parse, report, stringify } from "../native.js";
import { ScriptFailure } from "../sandbox/client.js";

/** @typedef {{name: string, args: unknown[]}} Call */

export class Verbs {
  /** @type {Map<string, () => any>} */
  #verbs = new Map();
  #clock;

  /** @param {Record<string, string>} sources @param {import("../clock/clock.js").Clock} clock */
  constructor(sources, clock) {
    this.#clock = clock;
    for (const [name, source] of Object.entries(sources)) {
      this.#verbs.set(name, compileExpression(`verbs.${name}`, source));
    }
  }

  /** What a verb throws is the game's own error. @param {Call[]} calls */
  async send(calls) {
    await turn();
    for (const { name, args } of calls) {
      const find = this.#verbs.get(name);
      if (!find) throw new ScriptFailure("verbs", `there is none named "${name}"`);
      this.#clock.enter();
      try {
        // The game may keep its arguments and change them; the replay must hold what was sent.
        find()(...parse(stringify(args)));
      } catch (error) {
        report(error);
      }
      await turn();
    }
  }
}
