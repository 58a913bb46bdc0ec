// The page's side of the sandbox, with the watchdog.
import { parse, realNow, scope, stringify } from "../native.js";
import { ANSWERED, ASKED, Channel, RUNNING, SCRIPTS } from "./channel.js";

const RealWorker = scope.Worker;
const SPIN_MS = 0.3;
const SLOW_MS = 100;

/** Tells the driver whom to blame if the page now crashes. @type {(script: string) => void} */
const tell = console.debug.bind(console, "ibgamer is waiting for");

/** A profile script that cannot be used; the episode ends. */
export class ScriptFailure extends Error {
  /** @param {string} script @param {string} problem */
  constructor(script, problem) {
    super(problem);
    this.script = script;
  }
}

export class Sandbox {
  #channel = new Channel();
  #sequence = 0;
  #worker;
  #started;
  #options;

  /** @param {{path: string, limitMs: number, spin: boolean}} options `spin` needs a spare core */
  constructor(options) {
    this.#options = options;
    this.#worker = new RealWorker(scope.origin + options.path);
    this.#started = new Promise((resolve) => {
      this.#worker.onmessage = () => resolve(true);
      this.#worker.onerror = () => resolve(false);
    });
    this.#worker.postMessage(this.#channel.memory);
  }

  /**
   * Compiles a policy's scripts, and a playtest's.
   * @param {import("./policy.js").PolicyConfig | null} policy @param {unknown} carried
   * @param {import("../playtest/witness.js").WitnessConfig | null} [witness]
   */
  async load(policy, carried, witness = null) {
    if (!(await this.#started)) throw new Error("the page does not allow the sandbox's worker to start");
    await this.call(stringify({ load: policy, carried, witness }));
  }

  /** @param {string} request JSON @returns {any} the answer, or a promise of it */
  call(request) {
    const { header } = this.#channel;
    const sequence = ++this.#sequence;
    this.#channel.send(request, ASKED, sequence);
    if (this.#options.spin) {
      const until = realNow() + SPIN_MS;
      do {
        for (let i = 0; i < 200; i++) if (Atomics.load(header, ANSWERED) === sequence) return this.#answer();
      } while (realNow() < until);
    }
    return this.#wait(sequence);
  }

  /** @param {number} sequence */
  async #wait(sequence) {
    const { header } = this.#channel;
    for (let waited = 0; waited < this.#options.limitMs; waited += SLOW_MS) {
      if (waited === SLOW_MS) tell(SCRIPTS[header[RUNNING]]);
      await Atomics.waitAsync(header, ANSWERED, sequence - 1, SLOW_MS).value;
      if (Atomics.load(header, ANSWERED) !== sequence) continue;
      if (waited >= SLOW_MS) tell("nothing");
      return this.#answer();
    }
    this.#worker.terminate();
    const seconds = this.#options.limitMs / 1000;
    throw new ScriptFailure(SCRIPTS[header[RUNNING]], `ran for over ${seconds} s; look for an endless loop`);
  }

  #answer() {
    const answer = parse(this.#channel.receive());
    if (answer.failure) throw new ScriptFailure(answer.script, answer.failure);
    return answer;
  }
}
