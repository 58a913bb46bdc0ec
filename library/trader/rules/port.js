import { ECONOMIES, GOODS, PORT_NAMES, TERMS } from "./tables.js";

/** @import { Dice } from "./dice.js" */

export const CHART = { width: 60, height: 48, columns: 3, rows: 3 };
const DAILY_RECOVERY = 0.03;
const DAILY_NOISE = 0.02;

export class Port {
  /** @param {string} name @param {number} economy @param {number} x @param {number} y @param {number} danger */
  constructor(name, economy, x, y, danger) {
    this.name = name;
    this.economy = ECONOMIES[economy];
    this.x = x;
    this.y = y;
    /** The chance of meeting pirates on each day of the way here. */
    this.danger = danger;
    this.usual = GOODS.map(({ price }, good) => price * this.economy.prices[good]);
    this.prices = [...this.usual];
  }

  /** @param {Port} other */
  distanceTo(other) {
    return Math.round(Math.sqrt((this.x - other.x) ** 2 + (this.y - other.y) ** 2));
  }

  /** What the port takes for these units, each dearer than the last. @param {number} good */
  ask(good, units = 1) {
    return Math.ceil(units * this.prices[good] * (1 + TERMS.spread) * (1 + (TERMS.impact * units) / 2));
  }

  /** What it gives for them. @param {number} good */
  bid(good, units = 1) {
    return Math.floor(units * this.prices[good] * (1 - TERMS.spread) * (1 - (TERMS.impact * units) / 2));
  }

  /** @param {number} good @param {number} units that left the port; negative if they came in */
  traded(good, units) {
    this.prices[good] *= 1 + TERMS.impact * units;
  }

  /** @param {Dice} dice */
  drift(dice) {
    for (const [good, price] of this.prices.entries()) {
      const noise = price * dice.between(-DAILY_NOISE, DAILY_NOISE);
      this.prices[good] += (this.usual[good] - price) * DAILY_RECOVERY + noise;
    }
  }
}

/** One port in each cell of a grid, so that a full tank always reaches the next. @param {Dice} dice */
export function scatterPorts(dice) {
  const { width, height, columns, rows } = CHART;
  const cells = Array.from({ length: columns * rows }, (_, cell) => cell);
  const names = dice.shuffled(PORT_NAMES);
  return dice.shuffled(cells).map((kind, cell) => {
    const x = (((cell % columns) + dice.between(0.15, 0.85)) * width) / columns;
    const y = ((Math.floor(cell / columns) + dice.between(0.2, 0.8)) * height) / rows;
    return new Port(names[cell], kind % ECONOMIES.length, x, y, dice.between(0.01, 0.07));
  });
}
