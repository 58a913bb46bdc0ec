// One sheet of backdrop layers for each phase. The land keeps its outlines, so phases can cross-fade.

import { dot, fade, fill, GROUND_Y, glow, line, paintSheet, scatter, TURN, WIDTH } from "./paint.js";

/** @typedef {import("./paint.js").Pen} Pen */

/** In the order of the phases. Lists of colours run from top to bottom. */
const PALETTES = [
  {
    sky: ["#3f9fe0", "#8fd3f0", "#e4f6ea", "#fdf6d8"],
    sun: { colour: "#fffbe0", y: 96, radius: 32 },
    cloud: { colour: "#ffffff", size: 1 },
    peaks: ["#7aa9d8", "#cde9ea"],
    snow: "#f7fcff",
    hills: ["#7cc0bd", "#bfe5cf"],
    pines: ["#3f9a8c", "#a5d9b4"],
    grass: ["#a5dc62", "#5fb253"],
    soil: ["#6b4a43", "#432f3a"],
    bloom: "#fff6d6",
  },
  {
    sky: ["#3d2c73", "#b0508a", "#ff9a6b", "#ffd98e"],
    sun: { colour: "#fff0b8", y: 196, radius: 54 },
    cloud: { colour: "#ffb199", size: 0.9 },
    peaks: ["#8a4a8f", "#f29483"],
    snow: "#ffc7b0",
    hills: ["#9a4a85", "#e0817f"],
    pines: ["#54306e", "#b9617f"],
    grass: ["#e0a458", "#97604f"],
    soil: ["#452848", "#281a35"],
    bloom: "#ffd98e",
  },
  {
    sky: ["#090c2a", "#171f55", "#2d4287", "#4a6fae"],
    sun: { colour: "#e9f1ff", y: 100, radius: 28 },
    cloud: null,
    peaks: ["#1f2c69", "#3c5a9c"],
    snow: "#8ba4dd",
    hills: ["#1c2d66", "#33518f"],
    pines: ["#0f1c47", "#274680"],
    grass: ["#3f9c9c", "#20607a"],
    soil: ["#151a3d", "#0a0c24"],
    bloom: "#9dfbe8",
  },
  {
    sky: ["#1b2430", "#3a4b59", "#6c858a", "#9db0a5"],
    sun: null,
    cloud: { colour: "#1f2a37", size: 2 },
    peaks: ["#3c505f", "#7b9494"],
    snow: "#a9bcc0",
    hills: ["#3d5a60", "#6b8a86"],
    pines: ["#1e383f", "#54766f"],
    grass: ["#76a06a", "#426b54"],
    soil: ["#2b2d36", "#181a22"],
    bloom: "#b9cfc0",
  },
];

/** @typedef {(typeof PALETTES)[number]} Palette */

/** Summits as x, y and half the width at the foot, back to front. */
const PEAKS = [
  [330, 74, 210],
  [690, 96, 200],
  [130, 30, 250],
  [500, 6, 290],
  [880, 62, 230],
];

/** Paints at `x`, and again across the seam when within `reach` of it. @param {number} x @param {number} reach @param {(x: number) => void} paint */
function wrapped(x, reach, paint) {
  paint(x);
  if (x < reach) paint(x + WIDTH);
  if (x > WIDTH - reach) paint(x - WIDTH);
}

/** A rolling line that meets itself at the seam. @param {number} x @param {number} shift */
function roll(x, shift) {
  const angle = (x / WIDTH) * TURN;
  return 0.6 * Math.sin(2 * angle + shift) + 0.4 * Math.sin(3 * angle + 2 * shift);
}

/** The outline of everything under a line. @param {(x: number) => number} yAt @param {number} bottom */
function under(yAt, bottom) {
  const points = Array.from({ length: WIDTH / 12 + 1 }, (_, i) => `L${12 * i} ${yAt(12 * i).toFixed(1)}`);
  return `M0 ${bottom}${points.join("")}V${bottom}Z`;
}

/** @param {Pen} pen @param {string | CanvasGradient} colour @param {number} x @param {number} foot @param {number} height */
function pine(pen, colour, x, foot, height) {
  const [w, h] = [height / 9, height / 4];
  const down = `l${1.4 * w} ${1.3 * h}h${-0.7 * w}l${1.3 * w} ${1.2 * h}h${-0.8 * w}l${1.4 * w} ${1.2 * h}`;
  const up = `l${1.4 * w} ${-1.2 * h}h${-0.8 * w}l${1.3 * w} ${-1.2 * h}h${-0.7 * w}Z`;
  fill(pen, colour, `M${x} ${foot - height}${down}h${-2.3 * w}v${h}h${-0.6 * w}v${-h}h${-2.3 * w}${up}`);
}

/** @param {Pen} pen @param {Palette} palette */
function sun(pen, { sun }) {
  if (!sun) return;
  glow(pen, `${sun.colour}88`, 120, 120, 120);
  dot(pen, `${sun.colour}33`, 120, 120, sun.radius + 12);
  dot(pen, sun.colour, 120, 120, sun.radius);
}

/** @param {Pen} pen @param {Palette} palette */
function cloudsOrStars(pen, { cloud }) {
  if (!cloud) {
    for (let i = 0; i < 90; i++) {
      const colour = i % 3 ? "#b9c8ff99" : "#ffffff";
      dot(pen, colour, 3 + (WIDTH - 6) * scatter(i, 3), 3 + 194 * scatter(i, 4), 0.6 + scatter(i, 5));
    }
    return;
  }
  for (let i = 0; i < 5; i++) {
    const size = cloud.size * (0.6 + 0.5 * scatter(i, 6));
    const y = (cloud.size > 1 ? 80 : 112) + 100 * ((i * 0.4) % 1);
    const puffs = [
      [12, 22, -13],
      [26, 46, -7],
      [17, 32, 8],
      [12, 22, 12],
    ].map(([radius, dx, dy]) => `a${radius * size} ${radius * size} 0 0 1 ${dx * size} ${dy * size}`);
    const colour = fade(pen, y - 40 * size, y, [`${cloud.colour}ee`, `${cloud.colour}55`]);
    wrapped(40 + 192 * i, 280, (x) => fill(pen, colour, `M${x} ${y}${puffs.join("")}Z`));
  }
}

/** @param {Pen} pen @param {Palette} palette */
function peaks(pen, palette) {
  const rock = fade(pen, 20, 200, palette.peaks);
  const shade = fade(pen, 0, 190, ["#1a185040", "#1a185000"]);
  for (const [summit, y, foot] of PEAKS) {
    const slope = foot / (230 - y);
    wrapped(summit, foot, (x) => {
      const cap = `l${40 * slope} 40l-20 -7l-9 13l-17 -13l-15 15l-9 -14L${x - 40 * slope} ${y + 40}Z`;
      fill(pen, rock, `M${x - foot} 230L${x} ${y}L${x + foot} 230Z`);
      fill(pen, palette.snow, `M${x} ${y}${cap}`);
      fill(pen, shade, `M${x} ${y}l6 30l-12 24l26 38l-8 30L${x + 50} 230H${x + foot}Z`);
    });
  }
}

/** @param {Pen} pen @param {Palette} palette */
function hills(pen, palette) {
  const colour = fade(pen, 10, 120, palette.hills);
  /** @param {number} x */
  const crest = (x) => 50 + 22 * roll(x, 1);
  fill(pen, colour, under(crest, 130));
  for (let i = 0; i < 64; i++) {
    const x = 12 + (WIDTH - 24) * scatter(i, 7);
    if (roll(x, 4) > -0.1) pine(pen, colour, x, crest(x) + 8, 19 + 14 * scatter(i, 8));
  }
}

/** @param {Pen} pen @param {Palette} palette */
function pines(pen, palette) {
  const colour = fade(pen, 10, 160, palette.pines);
  /** @param {number} x */
  const crest = (x) => 136 + 10 * roll(x, 3);
  fill(pen, colour, under(crest, 170));
  for (let i = 0; i < 26; i++) {
    const spot = 37 * i + 24 * scatter(i, 9);
    const height = 62 + 44 * roll(spot, 0.4) + 30 * scatter(i, 10);
    if (height > 50)
      wrapped(spot, 40, (x) => pine(pen, colour, x, crest(spot) + 6 + height / 10, height + 6));
  }
}

/** @param {Pen} pen @param {Palette} palette */
function ground(pen, { grass, soil, bloom }) {
  for (let i = 0; i < 22; i++) {
    const x = 10 + 43 * i + 30 * scatter(i, 11);
    fill(pen, grass[1], `M${x - 5} 17l-2 -8l5 5l2 -10l3 10l5 -6l-2 9Z`);
    if (i % 3 === 0) dot(pen, bloom, x, 4, 2.4);
  }
  fill(pen, fade(pen, 30, 104, soil), `M0 16H${WIDTH}V104H0Z`);
  for (let i = 0; i < 36; i++) {
    const [x, y] = [12 + (WIDTH - 40) * scatter(i, 12), 54 + 44 * scatter(i, 13)];
    line(pen, "#ffffff12", 4, `M${x} ${y}h${20 * scatter(i, 14) ** 2}`);
  }
  const fringe = "q-12 11 -24 0q-8 6 -16 0q-20 15 -40 0".repeat(WIDTH / 80);
  fill(pen, "#00000026", `M0 16H${WIDTH}V39${fringe}Z`);
  fill(pen, grass[1], `M0 16H${WIDTH}V33${fringe}Z`);
  fill(pen, grass[0], `M0 16H${WIDTH}V26H0Z`);
}

/** Back to front. `drift` is the share of the ground's speed at which a layer scrolls. */
export const LAYERS = /** @type {const} */ ([
  { name: "clouds", y: 0, drift: 0.012 },
  { name: "peaks", y: GROUND_Y - 250, drift: 0.04 },
  { name: "hills", y: GROUND_Y - 130, drift: 0.13 },
  { name: "pines", y: GROUND_Y - 170, drift: 0.34 },
  { name: "ground", y: GROUND_Y - 20, drift: 1 },
]);

export const SCENERY = PALETTES.map((palette) => ({
  sunY: palette.sun?.y ?? 0,
  ...paintSheet({
    sky: {
      w: WIDTH,
      h: GROUND_Y,
      paint: (pen) => fill(pen, fade(pen, 0, 360, palette.sky), `M0 0H${WIDTH}V400H0Z`),
    },
    sun: { w: 240, h: 240, paint: (pen) => sun(pen, palette) },
    clouds: { w: WIDTH, h: 200, paint: (pen) => cloudsOrStars(pen, palette) },
    peaks: { w: WIDTH, h: 230, paint: (pen) => peaks(pen, palette) },
    hills: { w: WIDTH, h: 130, paint: (pen) => hills(pen, palette) },
    pines: { w: WIDTH, h: 170, paint: (pen) => pines(pen, palette) },
    ground: { w: WIDTH, h: 104, paint: (pen) => ground(pen, palette) },
  }),
}));
