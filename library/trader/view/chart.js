// The star chart. It only reads the game.
import { CHART } from "../rules/port.js";
import { TERMS } from "../rules/tables.js";
import {
  DENSITY,
  drawShip,
  FREIGHTER,
  HEIGHT,
  PLANET_SIZE,
  paintPlanet,
  paintSky,
  picture,
  WIDTH,
} from "./art.js";
import { Duel } from "./duel.js";

/** @import { Game } from "../rules/game.js" */
/** @import { Pen } from "./art.js" */

const SCALE = 10.4;
const LANE_LENGTH = 24;
const GLIDE_MS = 70;
const BAR_DAYS = 10;
const RISKY = 0.05;

/** @param {{x: number, y: number}} place in light years */
const onScreen = ({ x, y }) => ({ x: WIDTH / 2 + (x - CHART.width / 2) * SCALE, y: 2 + y * SCALE });

export class Chart {
  #duel = new Duel();
  #drawnAt = 0;
  #fortune = new Path2D();
  #charted = 0;

  /** @param {HTMLCanvasElement} canvas @param {Game} game */
  constructor(canvas, game) {
    Object.assign(canvas, { width: WIDTH * DENSITY, height: HEIGHT * DENSITY });
    this.pen = /** @type {Pen} */ (canvas.getContext("2d"));
    this.pen.scale(DENSITY, DENSITY);
    this.pen.textAlign = "center";
    this.game = game;
    this.places = game.ports.map(onScreen);
    this.map = picture(WIDTH, HEIGHT, (pen) => this.#paintMap(pen));
    this.ship = { ...this.places[game.at], angle: 0, size: 1, flame: 0 };
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      game.travel(
        this.places.findIndex(({ x, y }) => Math.hypot(x - offsetX, y - offsetY) < PLANET_SIZE / 3),
      );
    });
  }

  /** @param {number} time */
  draw(time) {
    const { pen } = this;
    pen.drawImage(this.map, 0, 0, WIDTH, HEIGHT);
    this.#drawFortune();
    this.#drawCourse(time);
    this.#moveShip(time);
    drawShip(pen, FREIGHTER, this.ship);
    this.#duel.draw(pen, this.game, time);
  }

  /** Net worth so far, along the bottom edge. */
  #drawFortune() {
    const { history } = this.game;
    for (; this.#charted < history.length; this.#charted += BAR_DAYS) {
      const height = 2 + (70 * history[this.#charted]) / TERMS.fortune;
      this.#fortune.rect((WIDTH * this.#charted) / TERMS.lastDay, HEIGHT - height, 5, height);
    }
    this.pen.fillStyle = "#ffcf7055";
    this.pen.fill(this.#fortune);
  }

  /** In flight, the way there; in port, how far the fuel reaches. @param {number} time */
  #drawCourse(time) {
    const { pen, game, places } = this;
    const { x, y } = places[game.at];
    pen.beginPath();
    if (game.flight) {
      pen.moveTo(x, y);
      pen.lineTo(places[game.flight.to].x, places[game.flight.to].y);
    } else pen.arc(x, y, game.fuel * SCALE, 0, 2 * Math.PI);
    pen.strokeStyle = game.flight ? "#62e0cf" : "#62e0cf66";
    pen.lineWidth = 1.5;
    pen.lineDashOffset = -time / 60;
    pen.setLineDash([4, 7]);
    pen.stroke();
    pen.setLineDash([]);
  }

  /** All that never moves. @param {Pen} pen */
  #paintMap(pen) {
    const { ports } = this.game;
    paintSky(pen);
    pen.strokeStyle = "#9aa8ff1c";
    for (const [index, { x, y }] of this.places.entries()) {
      for (const other of ports.filter((to) => to.distanceTo(ports[index]) <= LANE_LENGTH).map(onScreen)) {
        pen.stroke(new Path2D(`M${x} ${y}L${other.x} ${other.y}`));
      }
    }
    pen.textAlign = "center";
    for (const [index, { x, y }] of this.places.entries()) {
      const { name, economy, danger } = ports[index];
      paintPlanet(pen, x, y, economy.name, index);
      pen.font = "600 13px system-ui, sans-serif";
      pen.fillStyle = "#e6ebff";
      pen.fillText(name, x, y + 39);
      pen.font = "11px system-ui, sans-serif";
      pen.fillStyle = danger > RISKY ? "#ff9aa5" : "#8f9bbd";
      pen.fillText(danger > RISKY ? `${economy.name} · pirates` : economy.name, x, y + 53);
    }
  }

  /** The rules move a day at a time, and the picture glides after them. @param {number} time */
  #moveShip(time) {
    const { ship, places } = this;
    const { at, flight } = this.game;
    const [from, to] = [places[at], places[flight?.to ?? at]];
    const share = flight ? 1 - flight.left / flight.length : 0;
    const pull = 1 - Math.exp((this.#drawnAt - time) / GLIDE_MS);
    this.#drawnAt = time;
    ship.x += pull * (from.x + share * (to.x - from.x) - ship.x);
    ship.y += pull * (from.y + share * (to.y - from.y) - ship.y);
    if (flight) ship.angle = Math.atan2(to.y - from.y, to.x - from.x);
    ship.flame = flight ? 12 + 3 * Math.sin(time / 30) : 0;
  }
}
