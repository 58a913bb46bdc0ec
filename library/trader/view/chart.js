// The star chart. It only reads the game.
import { CHART } from "../rules/port.js";
import { TERMS } from "../rules/tables.js";
import { DENSITY, drawShip, FREIGHTER, HEIGHT, PLANET_SIZE, paintPlanet, paintSky, WIDTH } from "./art.js";
import { Duel } from "./duel.js";

/** @import { Game } from "../rules/game.js" */
/** @import { Pen } from "./art.js" */

const SCALE = 10.4;
const LANE_LENGTH = 24;
const GLIDE_MS = 70;
const RISKY = 0.05;

/** @param {{x: number, y: number}} place in light years */
const onScreen = ({ x, y }) => ({ x: WIDTH / 2 + (x - CHART.width / 2) * SCALE, y: 2 + y * SCALE });

export class Chart {
  #duel = new Duel();
  #sky = paintSky();
  #drawnAt = 0;

  /** @param {HTMLCanvasElement} canvas @param {Game} game */
  constructor(canvas, game) {
    Object.assign(canvas, { width: WIDTH * DENSITY, height: HEIGHT * DENSITY });
    this.pen = /** @type {Pen} */ (canvas.getContext("2d"));
    this.pen.scale(DENSITY, DENSITY);
    this.pen.textAlign = "center";
    this.game = game;
    this.places = game.ports.map(onScreen);
    this.planets = game.ports.map((port, index) => paintPlanet(port.economy.name, index));
    this.ship = { ...this.places[game.at], angle: 0, size: 1, flame: 0 };
    this.lanes = new Path2D();
    for (const [index, port] of game.ports.entries()) {
      for (const other of game.ports.slice(index + 1).filter((to) => port.distanceTo(to) <= LANE_LENGTH)) {
        this.lanes.moveTo(onScreen(port).x, onScreen(port).y);
        this.lanes.lineTo(onScreen(other).x, onScreen(other).y);
      }
    }
    canvas.addEventListener("click", ({ offsetX, offsetY }) => {
      game.travel(
        this.places.findIndex(({ x, y }) => Math.hypot(x - offsetX, y - offsetY) < PLANET_SIZE / 3),
      );
    });
  }

  /** @param {number} time */
  draw(time) {
    const { pen } = this;
    pen.drawImage(this.#sky, 0, 0, WIDTH, HEIGHT);
    pen.lineWidth = 1;
    pen.strokeStyle = "#9aa8ff26";
    pen.stroke(this.lanes);
    this.#drawFortune();
    this.#drawCourse(time);
    this.#drawPorts();
    this.#moveShip(time);
    drawShip(pen, FREIGHTER, this.ship);
    this.#duel.draw(pen, this.game, time);
  }

  /** Net worth so far, along the bottom edge. */
  #drawFortune() {
    const { pen, game } = this;
    pen.beginPath();
    pen.moveTo(0, HEIGHT);
    for (let day = 0; day < game.day; day += 20) {
      pen.lineTo((WIDTH * day) / TERMS.lastDay, HEIGHT - 2 - (70 * game.history[day]) / TERMS.fortune);
    }
    const x = (WIDTH * game.day) / TERMS.lastDay;
    pen.lineTo(x, HEIGHT - 2 - (70 * game.worth) / TERMS.fortune);
    pen.lineTo(x, HEIGHT);
    pen.fillStyle = "#ffcf7040";
    pen.fill();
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

  #drawPorts() {
    const { pen, game } = this;
    for (const [index, { x, y }] of this.places.entries()) {
      const { name, economy, danger } = game.ports[index];
      pen.drawImage(this.planets[index], x - PLANET_SIZE / 2, y - PLANET_SIZE / 2, PLANET_SIZE, PLANET_SIZE);
      pen.font = "600 13px system-ui, sans-serif";
      pen.fillStyle = index === (game.flight?.to ?? game.at) ? "#ffcf70" : "#e6ebff";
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
