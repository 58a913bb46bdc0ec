// The page's side of remote control: pausing, stepping, and a person in the engine's place.
import { FRAME_MS } from "../clock/clock.js";

/** @import { Input, Point } from "../input/controls.js" */
/** @import { Stage } from "../stage.js" */
/** @import { Need, Position } from "./loop.js" */
/** @import { Pacer } from "./pacer.js" */
/** @import { Player } from "./player.js" */

/**
 * @typedef {{keys: string[], pointer: (Point & {down: boolean}) | null}} Hands `pointer` is in fractions of the viewport
 * @typedef {object} Orders
 * @property {number | null} pauseAt the count of steps from which the game stands still
 * @property {boolean} person
 * @property {Hands[]} hands what the person has done since the last orders
 */

const BATCH_MS = 50;
const PERSON_BATCH_MS = 20;
const MAX_WAITING = 32;
// A pause waits this long for the next observation, so that the picture is that of the last state.
const PAUSE_WAIT_MS = 250;

export class Remote {
  /** @type {Hands[]} */
  #waiting = [];
  /** @type {number | null} */
  #pauseAt = null;
  #paused = false;
  /** A count of observations. */
  #pauseNotBefore = 0;
  #freeAtMs = 0;
  /** @type {Point | null} */
  #pointer = null;
  #stage;
  #pacer;
  #player;
  #position;

  /** @param {Stage} stage @param {Player} player @param {Position} position */
  constructor(stage, player, position) {
    this.#stage = stage;
    this.#pacer = /** @type {Pacer} */ (stage.pacer);
    this.#player = player;
    this.#position = position;
  }

  /** How long the driver's next orders may have to wait. */
  get batchMs() {
    return this.#player.state.person ? PERSON_BATCH_MS : BATCH_MS;
  }

  /** @param {Orders} orders @param {number} nowMs */
  take({ pauseAt, person, hands }, nowMs) {
    if (this.#paused) this.#pacer.resume();
    this.#paused = false;
    if (this.#pauseAt === null && pauseAt !== null) this.#putOffPause(nowMs);
    this.#pauseAt = pauseAt;
    this.#pacer.drawsAll = pauseAt !== null;
    if (person !== this.#player.state.person) this.#handOver(person, nowMs);
    this.#waiting = [...this.#waiting, ...hands].slice(-MAX_WAITING);
  }

  /** Called at least once a frame. @param {number} nowMs @returns {Need | undefined} */
  attend(nowMs) {
    const { queue, observations } = this.#position;
    // A replay starts with an observation.
    if (!observations) return;
    const due = this.#pauseAt !== null && this.#player.state.steps >= this.#pauseAt;
    if (due && !this.#pacer.drawn) this.#putOffPause(nowMs);
    this.#paused = due && this.#pacer.drawn && observations >= this.#pauseNotBefore;
    if (this.#paused) return { need: "orders" };
    if (!this.#waiting.length || queue.length || nowMs < this.#freeAtMs) return;
    queue.push({ atMs: nowMs, input: this.#input(/** @type {Hands} */ (this.#waiting.shift())) });
    // A game that polls the keys must see even the quickest tap.
    this.#freeAtMs = nowMs + FRAME_MS;
  }

  /** @param {number} nowMs */
  #putOffPause(nowMs) {
    const { nextMs, observations } = this.#position;
    if (nextMs - nowMs <= PAUSE_WAIT_MS) this.#pauseNotBefore = observations + 1;
  }

  /** @param {boolean} person @param {number} nowMs */
  #handOver(person, nowMs) {
    const position = this.#position;
    this.#waiting = [];
    this.#player.handOver(person);
    const release = { atMs: nowMs, input: { keys: [], pointer: null } };
    position.queue = [release, ...position.queue.filter(({ resume }) => resume)];
  }

  /** @param {Hands} hands @returns {Input} */
  #input({ keys, pointer }) {
    const last = this.#pointer;
    this.#pointer = pointer;
    const place = pointer && this.#stage.controls.placeOf(pointer);
    if (!pointer || !place) return { keys, pointer: null };
    const input = pointer.down ? { keys, pointer: place } : { keys, pointer: null, move: place };
    if (!last || !document.pointerLockElement) return input;
    const [dx, dy] = [(pointer.x - last.x) * innerWidth, (pointer.y - last.y) * innerHeight].map(Math.round);
    return dx || dy ? { ...input, look: { dx, dy } } : input;
  }
}
