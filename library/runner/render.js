// Draws a world. Nothing here changes it, and nothing here is random.

import { blit, GROUND_Y, HEIGHT, SCALE, scatter, WIDTH } from "./paint.js";
import { LAYERS, SCENERY } from "./scenery.js";
import { DETAILS, FOX, HAZARD_SPRITES } from "./sprites.js";
import { HAZARDS, PHASE_STEPS, PHASES } from "./world.js";

/**
 * @typedef {import("./world.js").World} World
 * @typedef {{phase: number, alpha: number}} Blend
 */

const FOX_X = 190;
const FADE_STEPS = 80;
const STORM = PHASES.findIndex(({ name }) => name === "Storm");
const FONT = '"Avenir Next", "Segoe UI", Helvetica, Arial, sans-serif';
const WHITE = "#fffaf0";
const GOLD = "#ffd166";

/** Harmless life in each phase: the band of heights it keeps to, and how fast it passes. */
const WILDLIFE = [
  { sprite: DETAILS.butterfly, count: 3, low: 30, high: 110, drift: 0.45 },
  { sprite: DETAILS.swift, count: 4, low: 190, high: 290, drift: 0.2 },
  { sprite: DETAILS.firefly, count: 6, low: 20, high: 150, drift: 0.6 },
  { sprite: DETAILS.leaf, count: 5, low: 25, high: 170, drift: 1.35 },
];

/**
 * The phase to draw, after the one it is fading in over.
 * @param {number} steps @returns {Blend[]}
 */
function blendAt(steps) {
  const count = Math.floor(steps / PHASE_STEPS);
  const alpha = (steps % PHASE_STEPS) / FADE_STEPS;
  const phase = count % PHASES.length;
  if (count === 0 || alpha >= 1) return [{ phase, alpha: 1 }];
  return [
    { phase: (count - 1) % PHASES.length, alpha: 1 - alpha },
    { phase, alpha },
  ];
}

export class Renderer {
  #pen;
  #scroll = 0;
  #clock = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    canvas.width = WIDTH * SCALE;
    canvas.height = HEIGHT * SCALE;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.#pen.scale(SCALE, SCALE);
  }

  /** @param {World} world @param {number} ahead the part of a step that has passed since the last one */
  draw(world, ahead) {
    this.#scroll = world.scroll + world.speed * ahead;
    this.#clock = world.clock + ahead;
    const blend = blendAt(world.steps);
    this.#backdrop(blend);
    for (const { phase, alpha } of blend) this.#wildlife(phase, alpha);
    this.#course(world);
    this.#fox(world, ahead);
    for (const { phase, alpha } of blend) if (phase === STORM) this.#rain(alpha);
    if (world.mode === "title") this.#title();
    else if (world.mode === "running") this.#hud(world);
    else this.#gameOver(world);
  }

  /** @param {Blend[]} blend */
  #backdrop(blend) {
    const pen = this.#pen;
    /** @param {boolean} opaque @param {(scene: (typeof SCENERY)[number]) => void} draw */
    const crossFade = (opaque, draw) => {
      for (const [index, { phase, alpha }] of blend.entries()) {
        pen.globalAlpha = opaque && index === 0 ? 1 : alpha;
        draw(SCENERY[phase]);
      }
      pen.globalAlpha = 1;
    };
    crossFade(true, (scene) => blit(pen, scene.sky, 0, 0));
    crossFade(false, (scene) => blit(pen, scene.sun, 580, scene.sunY - 120));
    if (blend[0].phase === STORM) this.#lightning();
    for (const { name, y, drift } of LAYERS) {
      const x = -Math.round((this.#scroll * drift) % WIDTH);
      crossFade(name !== "clouds", (scene) => {
        blit(pen, scene[name], x, y);
        blit(pen, scene[name], x + WIDTH, y);
      });
    }
  }

  #lightning() {
    const age = this.#clock % 230;
    if (age >= 24) return;
    this.#pen.globalAlpha = 1 - age / 24;
    blit(this.#pen, DETAILS.bolt, 200 + 600 * scatter(Math.floor(this.#clock / 230), 20), 0);
    this.#pen.globalAlpha = 1;
  }

  /** @param {number} phase @param {number} alpha */
  #wildlife(phase, alpha) {
    const { sprite, count, low, high, drift } = WILDLIFE[phase];
    const lap = WIDTH + 80;
    this.#pen.globalAlpha = alpha;
    for (let i = 0; i < count; i++) {
      const travelled = this.#scroll * drift * (1 + i / 20) + (i * lap) / count;
      const height = low + (high - low) * scatter(i, Math.floor(travelled / lap));
      const bob = 8 * Math.sin(this.#clock / 14 + 2 * i);
      blit(
        this.#pen,
        sprite,
        WIDTH - (travelled % lap),
        GROUND_Y - height - 16 + bob,
        this.#clock / 5 + 3 * i,
      );
    }
    this.#pen.globalAlpha = 1;
  }

  /** @param {number} alpha */
  #rain(alpha) {
    const { rain } = DETAILS;
    const [x, y] = [-((this.#clock * 7) % rain.w), (this.#clock * 13) % rain.h];
    this.#pen.globalAlpha = alpha;
    for (let left = x; left < WIDTH; left += rain.w) {
      blit(this.#pen, rain, left, y - rain.h);
      blit(this.#pen, rain, left, y);
    }
    this.#pen.globalAlpha = 1;
  }

  /**
   * Draws a sprite centred `ahead` of the fox, unless it is off the screen.
   * @param {import("./paint.js").Sprite} sprite @param {number} ahead @param {number} bottom @param {number} frame
   */
  #place(sprite, ahead, bottom, frame = 0) {
    const x = FOX_X + ahead - sprite.w / 2;
    if (x < WIDTH && x > -sprite.w) blit(this.#pen, sprite, x, GROUND_Y - bottom - sprite.h, frame);
  }

  /** @param {World} world */
  #course({ hazards, pickups, effects }) {
    for (const { kind, at, height } of pickups) {
      const sprite = DETAILS[kind];
      this.#place(sprite, at - this.#scroll, height - sprite.h / 2, this.#clock / 5 + at);
    }
    for (const { kind, at } of hazards) {
      const { bottom, pace } = HAZARDS[kind];
      this.#place(
        HAZARD_SPRITES[kind],
        (at - this.#scroll) * pace,
        bottom ? bottom - 8 : -2,
        this.#clock / 4,
      );
    }
    for (const { kind, at, height, born } of effects) {
      const sprite = DETAILS[kind];
      this.#place(sprite, at - this.#scroll, height - sprite.h / 2, (this.#clock - born) / 2);
    }
  }

  /** @param {World} world @param {number} ahead */
  #fox({ fox, mode }, ahead) {
    const height = Math.max(0, fox.height + fox.rise * ahead);
    this.#place(DETAILS.shadow, 0, -5);
    if (mode === "over") this.#place(FOX.dazed, 0, height, this.#clock / 5);
    else if (fox.ducking) this.#place(FOX.slide, 0, height, this.#clock / 3);
    else if (fox.height > 0) this.#place(FOX.leap, 0, height, 1 - Math.sign(Math.trunc(fox.rise / 5)));
    else this.#place(FOX.run, 0, 0, this.#scroll / 22);
  }

  /**
   * @param {string} text @param {number} x @param {number} y @param {number} size
   * @param {CanvasTextAlign} align @param {string} colour
   */
  #text(text, x, y, size, align = "center", colour = WHITE) {
    const pen = this.#pen;
    pen.font = `bold ${size}px ${FONT}`;
    pen.textAlign = align;
    pen.fillStyle = colour;
    pen.fillText(text, x, y);
  }

  #title() {
    blit(this.#pen, DETAILS.logo, (WIDTH - DETAILS.logo.w) / 2, 84 + 4 * Math.sin(this.#clock / 24));
    this.#text("Press Space to run", WIDTH / 2, 444, 22, "center", GOLD);
    this.#text("Space or ↑ jumps   ·   ↓ ducks and dives   ·   embers 10, gems 50", WIDTH / 2, 468, 14);
  }

  /** @param {World} world */
  #hud({ score, embers, steps }) {
    const count = Math.floor(steps / PHASE_STEPS);
    const phase = PHASES[count % PHASES.length].name.toUpperCase();
    blit(this.#pen, DETAILS.purse, 20, 18);
    this.#text(String(embers), 56, 44, 22, "left");
    this.#text(String(score), WIDTH - 26, 48, 32, "right");
    this.#text(`${phase} ${Math.floor(count / PHASES.length) + 1}`, WIDTH - 27, 68, 13, "right");
  }

  /** @param {World} world */
  #gameOver({ score, best, embers, endedAt, canRestart }) {
    const pen = this.#pen;
    pen.globalAlpha = Math.min(1, (this.#clock - endedAt + 1) / 16);
    pen.fillStyle = "#14102499";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    this.#text("GAME OVER", WIDTH / 2, 140, 24, "center", GOLD);
    this.#text(String(score), WIDTH / 2, 226, 88);
    this.#text(`Embers ${embers}   ·   Best ${best}`, WIDTH / 2, 264, 18);
    if (canRestart) this.#text("Press Space to run again", WIDTH / 2, 454, 22, "center", GOLD);
    pen.globalAlpha = 1;
  }
}
