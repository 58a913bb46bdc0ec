// Pictures that are painted once, and the outlines of ships.
import { Dice } from "../rules/dice.js";

/** @typedef {CanvasRenderingContext2D} Pen */

export const [WIDTH, HEIGHT] = [720, 540];
export const DENSITY = Math.min(2, Math.ceil(devicePixelRatio));
export const PLANET_SIZE = 96;

/** @type {Record<string, number>} */
const HUES = { farm: 135, mine: 28, forge: 355, clinic: 195, lab: 275 };

/** @param {number} width @param {number} height @param {(pen: Pen) => void} paint */
export function picture(width, height, paint) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * DENSITY,
    height: height * DENSITY,
  });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(DENSITY, DENSITY);
  paint(pen);
  return canvas;
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string | CanvasGradient} fill */
export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {number} hue @param {number} alpha */
export function glow(pen, x, y, radius, hue, alpha) {
  const light = pen.createRadialGradient(x, y, 0, x, y, radius);
  light.addColorStop(0, `hsl(${hue} 85% 58% / ${alpha})`);
  light.addColorStop(1, `hsl(${hue} 85% 58% / 0)`);
  disc(pen, x, y, radius, light);
}

/** @param {Pen} pen */
export function paintSky(pen) {
  const dice = new Dice(0x51f15eed);
  pen.fillStyle = "#080b1d";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (let cloud = 0; cloud < 26; cloud++) {
    const along = dice.fraction();
    const y = HEIGHT * (0.9 - 0.8 * along) + dice.between(-90, 90);
    glow(pen, WIDTH * along, y, dice.between(70, 190), 190 + 130 * along, 0.075);
  }
  for (let star = 0; star < 420; star++) {
    const colour = `hsl(${dice.between(190, 260)} 70% 88% / ${dice.between(0.2, 0.85)})`;
    disc(pen, dice.below(WIDTH), dice.below(HEIGHT), 0.4 + dice.fraction() ** 6, colour);
  }
}

/** @param {Pen} pen @param {number} x @param {number} y @param {string} economy @param {number} seed */
export function paintPlanet(pen, x, y, economy, seed) {
  const [dice, hue] = [new Dice(Math.imul(seed + 1, 0x9e3779b9)), HUES[economy]];
  const radius = dice.between(15, 21);
  /** @param {number} from */
  function halfRing(from) {
    if (economy !== "lab" && economy !== "mine") return;
    pen.strokeStyle = `hsl(${hue + 20} 70% 80% / 0.7)`;
    pen.lineWidth = 2.5;
    pen.beginPath();
    pen.ellipse(0, 0, 1.7 * radius, 0.42 * radius, 0, from, from + Math.PI);
    pen.stroke();
  }
  pen.save();
  pen.translate(x, y);
  pen.rotate(dice.between(-0.5, 0.1));
  glow(pen, 0, 0, PLANET_SIZE / 2, hue, 0.45);
  halfRing(Math.PI);
  disc(pen, 0, 0, radius, `hsl(${hue} 60% 58%)`);
  pen.save();
  pen.clip();
  for (let band = -radius; band < radius; band += dice.between(3, 7)) {
    pen.fillStyle = `hsl(${hue + dice.between(-25, 25)} 65% ${dice.between(42, 78)}% / 0.7)`;
    pen.fillRect(-radius, band, 2 * radius, dice.between(2, 5));
  }
  const shade = pen.createRadialGradient(
    -radius / 2,
    -radius / 2,
    radius / 3,
    -radius / 3,
    -radius / 3,
    1.5 * radius,
  );
  shade.addColorStop(0, "#080b1d00");
  shade.addColorStop(1, "#080b1de8");
  disc(pen, 0, 0, radius + 1, shade);
  pen.restore();
  halfRing(0);
  pen.restore();
}

export const FREIGHTER = [
  { fill: "#7f8fc4", path: new Path2D("M2-4-9-11-13-11-10-4V4L-13 11H-9L2 4Z") },
  { fill: "#eef2ff", path: new Path2D("M15 0Q9-5 2-5H-11V5H2Q9 5 15 0Z") },
  { fill: "#ffcf70", path: new Path2D("M-8-3H-4V3H-8ZM-3-3H1V3H-3Z") },
  { fill: "#2aa79b", path: new Path2D("M11 0 5-2.4V2.4Z") },
];
export const RAIDER = [
  { fill: "#8c2f4b", path: new Path2D("M13-8-3-13-13-7-7 0-13 7-3 13 13 8 0 6V-6Z") },
  { fill: "#ff7b8a", path: new Path2D("M12 0-4-5-10 0-4 5Z") },
  { fill: "#2b0f1f", path: new Path2D("M6 0-1-2V2Z") },
];

/** @param {Pen} pen @param {typeof RAIDER} ship @param {{x: number, y: number, angle: number, size: number, flame: number}} pose */
export function drawShip(pen, ship, { x, y, angle, size, flame }) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(size, size);
  if (flame) {
    pen.fillStyle = "#62e0cfcc";
    pen.beginPath();
    pen.ellipse(-10, 0, flame, 2.4, 0, Math.PI / 2, (3 * Math.PI) / 2);
    pen.fill();
  }
  for (const { fill, path } of ship) {
    pen.fillStyle = fill;
    pen.fill(path);
  }
  pen.restore();
}
