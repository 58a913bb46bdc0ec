// The calls that Python makes on the document that it drives.
import { FRAME_MS } from "./clock/clock.js";
import { Verbs } from "./input/verbs.js";
import { openLine } from "./line.js";
import { Loop, startingPosition } from "./loop/loop.js";
import { Player } from "./loop/player.js";
import { compileExpression, Reader } from "./loop/reader.js";
import { Replayer } from "./loop/replayer.js";
import { describe, parse, realNow, scope, stringify } from "./native.js";
import { Navigation } from "./navigation.js";
import { Inspector } from "./playtest/inspector.js";
import { Trial } from "./playtest/trial.js";
import { Sandbox, ScriptFailure } from "./sandbox/client.js";
import { rehearse } from "./sandbox/rehearsal.js";

/** @import { Input } from "./input/controls.js" */

/**
 * @typedef {object} EpisodeConfig
 * @property {string} read
 * @property {string | null} score
 * @property {Record<string, string>} [verbs]
 * @property {boolean} paced
 * @property {boolean} shown
 * @property {import("./loop/loop.js").LoopConfig} loop
 * @property {import("./loop/player.js").PlayerConfig} [player]
 * @property {import("./loop/replayer.js").Script} [script]
 * @property {import("./playtest/inspector.js").InspectionConfig | null} [inspection]
 */

// A watched game makes up for an answer that is quicker than this, and stands still for a slower one.
const QUICK_ANSWER_MS = 24;

export class Driver {
  /** @type {Sandbox | null} */
  #sandbox = null;
  /** @type {Loop | null} */
  #loop = null;
  /** @type {Trial | null} */
  #trial = null;
  #live = false;
  #returnedAt = 0;
  #navigation;
  #watched;
  #stage;
  #afterBoot;

  /**
   * @param {import("./stage.js").Stage} stage @param {import("./stage.js").StageConfig} config
   * @param {() => void} afterBoot
   */
  constructor(stage, config, afterBoot) {
    this.#stage = stage;
    this.#afterBoot = afterBoot;
    this.#watched = !config.quiet;
    // Any frame may turn out to be the game's.
    this.#navigation = scope.top === scope || config.framed ? new Navigation(stage.clock) : null;
  }

  /** @param {string} request JSON of a method's name and its arguments @returns {Promise<string>} JSON */
  async call(request) {
    const [name, ...args] = parse(request);
    const { clock, journal } = this.#stage;
    let reply;
    try {
      reply = { value: (await /** @type {any} */ (this)[name](...args)) ?? null };
    } catch (error) {
      const script = error instanceof ScriptFailure ? error.script : null;
      reply = { failure: error instanceof Error ? error.message : describe(error), script };
    }
    return stringify({ ...reply, time: clock.reached, halted: clock.halted, notes: journal.take() });
  }

  /** Takes charge of this document. @param {{style: string | null, sandbox: any}} options */
  attach({ style, sandbox }) {
    this.#navigation ??= new Navigation(this.#stage.clock);
    this.#navigation.hold();
    this.#stage.trusted.guarded = this.#watched;
    if (scope.top !== scope) scope.focus();
    if (sandbox) this.#sandbox ??= new Sandbox(sandbox);
    if (style)
      document.documentElement.append(Object.assign(document.createElement("style"), { textContent: style }));
  }

  /** @param {string} url */
  openLine(url) {
    return openLine(url, (request) => this.call(request));
  }

  /** The driver's sign that downloads are still arriving. */
  bytesArrived() {
    this.#stage.clock.loads.bytesAt = realNow();
  }

  /** @param {number} target */
  async runTo(target) {
    await this.#stage.runTo(target);
  }

  endBoot() {
    this.#afterBoot();
  }

  /** Moves animations alone, as a real wait on a stopped clock would. @param {number} ms */
  async animate(ms) {
    const { animations, clock } = this.#stage;
    for (let left = ms; left > 0; left -= FRAME_MS) {
      clock.commit();
      await animations.advance(Math.min(left, FRAME_MS));
    }
  }

  /** @param {string} field @param {string} source */
  evaluate(field, source) {
    const expression = compileExpression(field, source);
    try {
      return { result: parse(stringify(expression()) ?? "null") };
    } catch (error) {
      return { error: describe(error) };
    }
  }

  /** Gives the strokes for the driver to send as real input, or sends them here. */
  async input(/** @type {Input} */ input, /** @type {boolean} */ trusted) {
    const strokes = this.#stage.controls.plan(input);
    if (strokes.length && (trusted || this.#stage.trusted.isNeededFor(strokes))) {
      this.#stage.trusted.expect(strokes);
      return strokes;
    }
    await this.#stage.dispatch(strokes);
    return [];
  }

  async inputSent() {
    await this.#stage.trusted.arrived();
    this.#stage.clock.enter();
  }

  /** Starts the episode's loop, or continues the last document's. @param {EpisodeConfig} config @param {any} carried */
  async begin(config, carried) {
    const stage = this.#stage;
    const reader = new Reader(config.read, config.score);
    let player;
    if (config.player && this.#sandbox) {
      await this.#sandbox.load(config.player.policy, carried?.sandbox ?? null, config.inspection);
      player = new Player(config.player, this.#sandbox, stage.journal, carried?.player);
    } else player = new Replayer(/** @type {any} */ (config.script), carried?.player);
    this.#live = config.loop.live;
    if (config.paced) stage.pace(config.shown);
    const position = carried?.position ?? startingPosition(stage.clock.reached);
    const verbs = new Verbs(config.verbs ?? {}, stage.clock);
    const inspector = config.inspection
      ? new Inspector(config.inspection, stage.journal, carried?.inspector)
      : null;
    this.#loop = new Loop(stage, { reader, verbs, inspector }, player, config.loop, position);
  }

  /** @param {import("./playtest/monitor.js").Check[]} checks @param {Record<string, number>} params */
  openTrial(checks, params) {
    this.#trial = new Trial(/** @type {Sandbox} */ (this.#sandbox), checks);
    return this.#trial.open(params);
  }

  /** @param {import("./playtest/trial.js").Step[]} steps @param {number} before */
  hearSteps(steps, before) {
    return this.#trial?.hear(steps, before);
  }

  /** @param {import("./sandbox/policy.js").PolicyConfig | null} policy @param {any[]} frames */
  rehearse(policy, frames) {
    return rehearse(/** @type {Sandbox} */ (this.#sandbox), policy, frames);
  }

  /** @param {string[][]} groups of states, each a call to the sandbox @param {object | null} policy to load first */
  async label(groups, policy) {
    const sandbox = /** @type {Sandbox} */ (this.#sandbox);
    if (policy) await sandbox.load(/** @type {any} */ (policy), null);
    const labels = [];
    for (const label of groups) labels.push(...(await sandbox.call(stringify({ label }))));
    return labels;
  }

  /**
   * @param {import("./loop/loop.js").Answer[]} answers
   * @param {import("./loop/remote.js").Orders | null} orders
   */
  async run(answers, orders) {
    const { clock, pacer, trusted } = this.#stage;
    if (answers.length && !this.#live && realNow() - this.#returnedAt > QUICK_ANSWER_MS) pacer?.resume();
    const batch = await this.#loop?.run(answers, orders);
    this.#returnedAt = realNow();
    // The real input that the clock halted for may lead to another halt.
    if (batch?.need === "input" && batch.need === String(clock.halted?.need)) clock.halted = null;
    const { flagged } = trusted;
    trusted.flagged = false;
    return batch && { ...batch, flagged };
  }

  /** For a picture of how the episode has ended. */
  async drawLastFrame() {
    const { clock, pacer } = this.#stage;
    await this.#loop?.stopIdling();
    if (!pacer || pacer.drawn) return;
    pacer.drawsAll = true;
    await pacer.runTo(clock.nextFrame);
  }

  /** What the next document needs in order to continue the episode. */
  async carry() {
    if (!this.#loop) return null;
    const sandbox = await this.#sandbox?.call('{"carry":true}');
    const { position, player, inspector } = this.#loop;
    return { position, player: player.state, inspector: inspector?.state, sandbox };
  }

  /** A frame of this document holds the game from now on. */
  handOver() {
    this.#navigation?.forbid();
    this.#stage.trusted.guarded = false;
  }

  stay() {
    this.#navigation?.hold();
  }

  leave() {
    this.#navigation?.leave();
  }
}
