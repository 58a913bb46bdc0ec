// The close-up of a fight, over the chart.
import { PIRATES } from "../rules/tables.js";
import { drawShip, FREIGHTER, glow, HEIGHT, RAIDER, WIDTH } from "./art.js";

/** @import { Game } from "../rules/game.js" */
/** @import { Pen } from "./art.js" */

const BEAM_MS = 180;
const Y = 240;

export class Duel {
  /** For the ship and for the pirate: the hull when last seen, and when it last fell. */
  #sides = [0, 1].map(() => ({ hull: 0, hitAt: -Infinity }));

  /** @param {Pen} pen @param {Game} game @param {number} time */
  draw(pen, game, time) {
    const hulls = [game.hull, game.pirate?.hull ?? 0];
    for (const [index, side] of this.#sides.entries()) {
      if (game.pirate && hulls[index] < side.hull) {
        side.hitAt = time;
        dispatchEvent(new Event("spark"));
      }
      side.hull = hulls[index];
    }
    if (!game.pirate) return;
    const { name, hull } = PIRATES[game.pirate.kind];
    pen.fillStyle = "#080b1d99";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.fillStyle = "#120d22f2";
    pen.strokeStyle = "#ff7b8a";
    pen.lineWidth = 1;
    pen.beginPath();
    pen.roundRect(110, 130, 500, 290, 12);
    pen.fill();
    pen.stroke();
    this.#drawSide(pen, 0, "Your ship", game.power("plating"), 3, time);
    this.#drawSide(pen, 1, name, hull, 2.4 + 0.6 * game.pirate.kind, time);
  }

  /** @param {Pen} pen @param {number} index @param {string} name @param {number} most @param {number} size @param {number} time */
  #drawSide(pen, index, name, most, size, time) {
    const { hull, hitAt } = this.#sides[index];
    const [x, y] = [index ? 490 : 230, Y + 4 * Math.sin(time / 400 + 2 * index)];
    const flame = 7 + Math.sin(time / 40);
    drawShip(pen, index ? RAIDER : FREIGHTER, { x, y, angle: index * Math.PI, size, flame });
    const heat = 1 - (time - hitAt) / BEAM_MS;
    if (heat > 0) {
      const hue = index ? 170 : 350;
      pen.fillStyle = `hsl(${hue} 100% 75% / ${heat})`;
      pen.fillRect(275, Y + (index ? -6 : 4), 180, 3);
      glow(pen, index ? x - 30 : x + 35, y, 44, hue, heat);
    }
    pen.fillStyle = "#2a2f52";
    pen.fillRect(x - 70, 326, 140, 6);
    pen.fillStyle = index ? "#ff7b8a" : "#62e0cf";
    pen.fillRect(x - 70, 326, (140 * hull) / most, 6);
    pen.font = "600 13px system-ui, sans-serif";
    pen.fillText(`${name} · ${hull}`, x, 316);
  }
}
