// The rules. Lengths are pixels, heights count up from the ground, and speeds are per step.

export const STEP_MS = 16;
export const PHASE_STEPS = 940;

const JUMP_SPEED = 15;
const GRAVITY = 0.75;
const JUMP_STEPS = (2 * JUMP_SPEED) / GRAVITY;
const DIVE_SPEED = 14;
/** A press this many steps before landing still jumps. */
const JUMP_BUFFER = 6;
const RESTART_DELAY = 30;
const FOX = { width: 40, standing: 46, ducking: 24 };
const PICKUP_REACH = 9;
const SPAWN_AHEAD = 1250;
const DROP_BEHIND = 280;
const PIXELS_A_POINT = 25;
const EFFECT_STEPS = 16;

/** Hit boxes, a little smaller than the art. A `pace` above 1 comes at the fox faster than the ground does. */
export const HAZARDS = {
  rock: { width: 44, bottom: 0, top: 34, pace: 1 },
  stump: { width: 32, bottom: 0, top: 62, pace: 1 },
  log: { width: 100, bottom: 0, top: 30, pace: 1 },
  toadstool: { width: 44, bottom: 0, top: 74, pace: 1 },
  tumbleweed: { width: 40, bottom: 0, top: 46, pace: 1.3 },
  jay: { width: 46, bottom: 34, top: 58, pace: 1.15 },
  bats: { width: 36, bottom: 34, top: 220, pace: 1.15 },
};

export const POINTS = { ember: 10, gem: 50 };

/** @type {{name: string, hazards: HazardKind[]}[]} */
export const PHASES = [
  { name: "Day", hazards: ["rock", "rock", "stump"] },
  { name: "Dusk", hazards: ["rock", "stump", "log", "jay", "jay"] },
  { name: "Night", hazards: ["rock", "log", "toadstool", "toadstool", "bats", "bats"] },
  { name: "Storm", hazards: ["stump", "log", "tumbleweed", "tumbleweed", "jay", "bats"] },
];

/**
 * @typedef {keyof typeof HAZARDS} HazardKind
 * @typedef {{kind: HazardKind, at: number}} Hazard `at` is the scroll position at which it meets the fox.
 * @typedef {{kind: keyof typeof POINTS, at: number, height: number}} Pickup
 * @typedef {{kind: "dust" | "sparkle", at: number, height: number, born: number}} Effect
 * @typedef {{jump: boolean, duck: boolean, pressed: boolean}} Input `pressed`: jump went down since the last step.
 */

/** @param {number} step */
const speedAt = (step) => 7 + (10 * step) / (step + 6000);

/**
 * The fewest steps between two hazards. It stays above JUMP_STEPS, so every course can be run.
 * @param {number} step
 */
const spacingAt = (step) => JUMP_STEPS + 4 + (30 * 2500) / (step + 2500);

/** @param {number} steps since take-off */
const jumpHeight = (steps) => JUMP_SPEED * steps - (GRAVITY * steps * steps) / 2;

export class World {
  /** @type {"title" | "running" | "over"} */
  mode = "title";
  /** Steps since the page opened; `steps` counts those of this run. */
  clock = 0;
  steps = 0;
  endedAt = 0;
  scroll = 0;
  speed = speedAt(0);
  distance = 0;
  bonus = 0;
  embers = 0;
  best = 0;
  fox = { height: 0, rise: 0, ducking: false, jumpBuffer: 0 };
  /** @type {Hazard[]} */
  hazards = [];
  /** @type {Pickup[]} */
  pickups = [];
  /** @type {Effect[]} */
  effects = [];
  /** Where and when the next stretch of the course meets the fox. */
  #next = { at: 0, step: 0 };

  get score() {
    return Math.floor(this.distance / PIXELS_A_POINT) + this.bonus;
  }

  get canRestart() {
    return this.mode === "over" && this.clock - this.endedAt >= RESTART_DELAY;
  }

  /** @param {Input} input */
  step(input) {
    this.clock++;
    this.effects = this.effects.filter((effect) => this.clock - effect.born < EFFECT_STEPS);
    if (input.pressed && (this.mode === "title" || this.canRestart)) this.#start();
    else if (this.mode === "title") this.scroll += this.speed;
    else if (this.mode === "running") this.#run(input);
    else this.#fall();
  }

  #start() {
    this.mode = "running";
    this.steps = this.distance = this.bonus = this.embers = 0;
    this.speed = speedAt(0);
    this.fox = { height: 0, rise: 0, ducking: false, jumpBuffer: 0 };
    this.hazards = [];
    this.pickups = [];
    this.#next = { at: this.scroll, step: 0 };
    this.#skip(160);
  }

  /** @param {Input} input */
  #run(input) {
    this.steps++;
    this.speed = speedAt(this.steps);
    this.scroll += this.speed;
    this.distance += this.speed;
    this.#steer(input);
    this.#fall();
    while (this.#next.at < this.scroll + SPAWN_AHEAD) this.#layStretch();
    this.hazards = this.hazards.filter((hazard) => hazard.at > this.scroll - DROP_BEHIND);
    this.pickups = this.pickups.filter((item) => item.at > this.scroll - DROP_BEHIND && !this.#collect(item));
    if (this.hazards.some((hazard) => this.#hits(hazard))) this.#end();
  }

  /** @param {Input} input */
  #steer(input) {
    const { fox } = this;
    const grounded = fox.height === 0;
    fox.jumpBuffer = input.pressed ? JUMP_BUFFER : Math.max(0, fox.jumpBuffer - 1);
    fox.ducking = input.duck;
    if (input.duck && !grounded) {
      fox.rise = Math.min(fox.rise, -DIVE_SPEED);
    } else if (grounded && !input.duck && (input.jump || fox.jumpBuffer > 0)) {
      fox.rise = JUMP_SPEED;
      fox.jumpBuffer = 0;
    }
  }

  #fall() {
    const { fox } = this;
    if (fox.height === 0 && fox.rise === 0) return;
    fox.height += fox.rise - GRAVITY / 2;
    fox.rise -= GRAVITY;
    if (fox.height > 0) return;
    fox.height = fox.rise = 0;
    this.effects.push({ kind: "dust", at: this.scroll, height: 10, born: this.clock });
  }

  #end() {
    this.mode = "over";
    this.endedAt = this.clock;
    this.best = Math.max(this.best, this.score);
    this.speed = 0;
    this.fox.rise = 5;
  }

  /**
   * Whether the fox overlaps a box whose middle is `ahead` of its own.
   * @param {number} ahead @param {number} width @param {number} bottom @param {number} top
   */
  #touches(ahead, width, bottom, top) {
    const { height, ducking } = this.fox;
    const head = height + (ducking ? FOX.ducking : FOX.standing);
    return Math.abs(ahead) < (width + FOX.width) / 2 && height < top && head > bottom;
  }

  /** @param {Hazard} hazard */
  #hits({ kind, at }) {
    const { width, bottom, top, pace } = HAZARDS[kind];
    return this.#touches((at - this.scroll) * pace, width, bottom, top);
  }

  /** @param {Pickup} pickup */
  #collect({ kind, at, height }) {
    const reach = PICKUP_REACH;
    if (!this.#touches(at - this.scroll, 2 * reach, height - reach, height + reach)) return false;
    this.bonus += POINTS[kind];
    if (kind === "ember") this.embers++;
    this.effects.push({ kind: "sparkle", at, height, born: this.clock });
    return true;
  }

  /** @param {number} steps */
  #skip(steps) {
    this.#next.at += steps * speedAt(this.#next.step + steps / 2);
    this.#next.step += steps;
  }

  /**
   * @param {Pickup["kind"]} kind @param {number[]} offsets in steps from the middle of the stretch
   * @param {(offset: number) => number} heightAt
   */
  #scatter(kind, offsets, heightAt) {
    const { at, step } = this.#next;
    for (const offset of offsets) {
      this.pickups.push({ kind, at: at + offset * speedAt(step), height: heightAt(offset) });
    }
  }

  /** One hazard or a clearing, its pickups, and the gap after it. */
  #layStretch() {
    const { at, step } = this.#next;
    const choices = PHASES[Math.floor(step / PHASE_STEPS) % PHASES.length].hazards;
    const kind = Math.random() < 0.15 ? null : choices[Math.floor(Math.random() * choices.length)];
    const gap = spacingAt(step) * (1 + 0.55 * Math.random());
    const luck = Math.random();
    /** @param {number} offset */
    const arc = (offset) => jumpHeight(JUMP_STEPS / 2 + offset) + FOX.standing / 2;

    if (kind) this.hazards.push({ kind, at });
    if (kind === "jay" && luck < 0.4) this.#scatter("gem", [0], arc);
    else if (kind && HAZARDS[kind].bottom > 0) this.#scatter("ember", [-5, 0, 5], () => 16);
    else if (!kind || luck < 0.55) this.#scatter("ember", [-12, -6, 0, 6, 12], arc);
    // A gem between two hazards: a second jump only fits there with a dive, or in a long gap.
    else if (luck < 0.8) this.#scatter("gem", [gap / 2], () => 130);
    this.#skip(gap);
  }
}
