// Follows checks through recorded states, with no game.
import { compileExpression } from "../loop/reader.js";
import { stringify } from "../native.js";
import { follow, newTally } from "./monitor.js";

/** @typedef {{gameMs: number, score: number, state: unknown, memory: object}} Step */

export class Trial {
  #sandbox;
  #checks;

  /** @param {import("../sandbox/client.js").Sandbox} sandbox @param {import("./monitor.js").Check[]} checks */
  constructor(sandbox, checks) {
    this.#sandbox = sandbox;
    this.#checks = checks;
    this.tallies = checks.map(newTally);
  }

  /** Throws if an expression does not compile. @param {Record<string, number>} params */
  async open(params) {
    for (const { page, test, when } of this.#checks) {
      for (const source of page ? [test, when] : []) if (source) compileExpression("invariant", source);
    }
    await this.#sandbox.load(null, null, { checks: this.#checks, params, blind: false, transcribe: false });
  }

  /** @param {Step[]} steps @param {number} before how many came first */
  async hear(steps, before) {
    for (const [offset, { gameMs, ...view }] of steps.entries()) {
      const readings = await this.#sandbox.call(stringify({ view, gameMs }));
      for (const [index, check] of this.#checks.entries()) {
        if (readings[index]) follow(check, this.tallies[index], readings[index], before + offset + 1, gameMs);
      }
    }
    return this.tallies;
  }
}
