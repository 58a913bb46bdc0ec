// The fox, the hazards, the pickups and the small decorations.

import { at, dot, fade, fill, glow, line, paintSheet, scatter, TURN } from "./paint.js";

/** @typedef {import("./paint.js").Pen} Pen */

const FUR = "#f9772b";
const DARK_FUR = "#c94f1d";
const CREAM = "#fff4e0";
const INK = "#2b1b33";

/** A filled shape with the dark edge that marks everything solid. @param {Pen} pen @param {string} colour @param {string} path */
function solid(pen, colour, path) {
  line(pen, INK, 4, path);
  fill(pen, colour, path);
}

/** @param {Pen} pen @param {string} colour @param {number} x @param {number} swing @param {number} bend */
function leg(pen, colour, x, swing, bend) {
  at(pen, x, 3, swing, () => {
    at(pen, 0, 11, bend, () => line(pen, INK, 4.5, "M0 0V10h2"));
    fill(pen, colour, "M-6 -2Q0 -8 6 -2L2.6 12Q0 14 -2.6 12Z");
  });
}

/** @param {Pen} pen @param {number} ears how far back they lie @param {boolean} dazed */
function head(pen, ears, dazed) {
  at(pen, 3, -7, -ears, () => fill(pen, DARK_FUR, "M-5 2Q-3 -9 2 -14Q7 -7 6 3Z"));
  at(pen, -4, -6, -ears, () => {
    fill(pen, FUR, "M-6 4Q-6 -9 -1 -16Q6 -9 7 2Z");
    fill(pen, INK, "M-3 0Q-3 -7 -1 -11Q3 -6 3 -1Z");
  });
  fill(pen, FUR, "M-12 2Q-11 -10 1 -10Q9 -10 12 -3Q16 0 22 1Q18 10 2 11Q-8 11 -12 2Z");
  fill(pen, CREAM, "M-13 4Q-4 -1 4 3Q12 4 22 1Q18 10 2 11Q-8 11 -13 4Z");
  dot(pen, INK, 21.5, 1.5, 2.4, 2.1);
  if (dazed) line(pen, INK, 1.6, "M3 -5l5 5m0 -5l-5 5");
  else dot(pen, INK, 6, -2.5, 1.8, 2.4);
}

/**
 * The fox, around the middle of its body. Angles are radians, clockwise.
 * @param {Pen} pen
 * @param {{fore: number, hind: number, bend: number, tail: number, neck?: number, wind?: number, dazed?: boolean}} pose
 */
function fox(pen, { fore, hind, bend, tail, neck = -12, wind = 0, dazed = false }) {
  leg(pen, DARK_FUR, -11, hind * 0.6 - 0.2, 0.6 - bend / 2);
  leg(pen, DARK_FUR, 12, fore * 0.6 + 0.25, bend);
  at(pen, -17, -3, tail, () => {
    fill(pen, FUR, "M2 -3C-8 -14 -26 -16 -42 -4C-30 11 -10 12 2 4Z");
    fill(pen, CREAM, "M-42.5 -4Q-35 -10 -27 -11.6l3 5l-5 2l5 4l-4 2l3 5Q-35 4 -42.5 -4Z");
  });
  leg(pen, FUR, -13, hind, 0.7 - bend / 2);
  fill(pen, FUR, "M-21 0C-21 -12 -8 -11 2 -10C12 -12 22 -11 22 -1C22 10 8 11 0 8C-8 9 -21 11 -21 0Z");
  fill(pen, CREAM, "M22 -4C24 9 10 12 -2 8Q12 6 14 -4Z");
  leg(pen, FUR, 9, fore, bend);
  at(pen, 23, neck, 0, () => {
    fill(pen, "#12a5a0", `M-10 2Q-20 ${-5 + wind} -33 ${-3 - wind}l4 3l-3 4Q-20 ${2 + wind} -9 7Z`);
    line(pen, "#19c7ba", 6, "M-11 3Q-8 11 1 11");
    head(pen, neck > -6 ? 1.15 : 0.15, dazed);
  });
}

/** @param {Pen} pen @param {number} cycle */
function ember(pen, cycle) {
  const lean = 2.5 * Math.sin(cycle * TURN);
  const flame = `M${20 + lean} 7C22 14 28 16 28 22a8 8 0 0 1 -16 0C12 16 18 14 ${20 + lean} 7Z`;
  glow(pen, "#ffc24599", 20, 21, 19);
  line(pen, "#e8590c", 2.5, flame);
  fill(pen, "#ffb81f", flame);
  dot(pen, "#fff8d6", 20, 23.5, 3.8, 4.6);
}

/** @param {Pen} pen @param {number} cycle */
function bat(pen, cycle) {
  const tip = -4 + 10 * Math.sin(cycle * TURN);
  const wing = `M3 -2Q12 ${tip - 10} 25 ${tip}Q18 ${tip / 2 + 2} 17 ${tip / 2 + 7}Q11 2 3 7Z`;
  for (const _ of ["right", "left"]) {
    solid(pen, "#c78bf5", wing);
    pen.scale(-1, 1);
  }
  solid(pen, "#8f55d6", "M-6 -11l4 4h4l4 -4Q9 9 0 10Q-9 9 -6 -11Z");
  dot(pen, "#fff3a8", -3, -2, 1.7);
  dot(pen, "#fff3a8", 2.5, -2, 1.7);
}

/** @satisfies {Record<string, import("./paint.js").Art>} */
const FOX_ART = {
  run: {
    w: 124,
    h: 72,
    frames: 8,
    paint(pen, cycle) {
      const [stride, lift] = [Math.sin(cycle * TURN), Math.cos(cycle * TURN)];
      const pose = {
        fore: -0.5 - 0.75 * stride,
        hind: 0.3 + 0.8 * stride,
        bend: 0.5 + 0.5 * lift,
        wind: 3 * lift,
      };
      at(pen, 62, 46 - 2 * stride, -0.06 * lift, () => fox(pen, { ...pose, tail: 0.2 + 0.16 * lift }));
    },
  },
  leap: {
    w: 124,
    h: 76,
    frames: 3,
    paint(pen, cycle) {
      const pose = { fore: -1.4 + cycle, hind: 1.1, bend: 0.7 - cycle, tail: 0.5 * cycle, wind: 2 };
      at(pen, 62, 48, -0.25 + 0.75 * cycle, () => fox(pen, pose));
    },
  },
  slide: {
    w: 124,
    h: 36,
    frames: 4,
    paint(pen, cycle) {
      const wave = Math.sin(cycle * TURN);
      const pose = { fore: -1.35, hind: 1.3, bend: -0.1, tail: 0.06 * wave, neck: -3, wind: 2 * wave };
      at(pen, 62, 24, 0, () => fox(pen, pose));
    },
  },
  dazed: {
    w: 124,
    h: 48,
    frames: 6,
    paint(pen, cycle) {
      at(pen, 62, 37, 0, () =>
        fox(pen, { fore: -1.4, hind: 1.4, bend: 0, tail: -0.1, neck: -1, dazed: true }),
      );
      for (const star of [0, 1, 2]) {
        const angle = ((cycle + star) * TURN) / 3;
        dot(pen, "#ffe066", 86 + 14 * Math.cos(angle), 12 + 4 * Math.sin(angle), 2.5);
      }
    },
  },
};

/** @satisfies {Record<import("./world.js").HazardKind, import("./paint.js").Art>} */
const HAZARD_ART = {
  rock: {
    w: 60,
    h: 44,
    paint(pen) {
      solid(pen, "#8b8fae", "M3 42L8 19L22 4L39 6L52 21L57 42Z");
      fill(pen, "#c3c6dc", "M8 19L22 4L39 6L33 19L19 25Z");
      fill(pen, "#62648a", "M39 6L52 21L57 42H38L33 19Z");
      fill(pen, "#79c267", "M3 42l2 -9q7 -3 10 3q6 -1 7 6Z");
    },
  },
  stump: {
    w: 52,
    h: 72,
    paint(pen) {
      solid(pen, "#a9683f", "M3 70Q11 64 11 44L3 32l5 -4l4 5L11 9l6 4l5 -10l7 9l6 -5l6 8Q39 62 49 70Z");
      fill(pen, "#7c4630", "M32 20l9 -5Q39 62 49 70H33Q30 50 32 20Z");
      fill(pen, "#f3cf94", "M11 9l6 4l5 -10l7 9l6 -5l6 8Q26 24 11 17Z");
      line(pen, "#7c4630", 2, "M17 28v12M18 52q0 8 -3 13M26 56v9");
      dot(pen, INK, 25, 41, 3.5, 5.5);
    },
  },
  log: {
    w: 116,
    h: 40,
    paint(pen) {
      solid(pen, "#a9683f", "M14 10H66l7 -7l7 3l-3 4H103C117 10 117 38 103 38H14C-1 38 -1 10 14 10Z");
      fill(pen, "#7c4630", "M14 29H113Q110 38 103 38H14Z");
      line(pen, "#7c4630", 2, "M34 22h22m10 1h14m8 -5h14");
      fill(pen, "#79c267", "M28 10h34q0 7 -8 5q-5 5 -11 1q-12 3 -15 -6Z");
      dot(pen, "#f3cf94", 14, 24, 11, 14);
      dot(pen, "#c9935c", 14, 24, 7, 9.5);
      dot(pen, "#f3cf94", 14, 24, 4, 6);
    },
  },
  toadstool: {
    w: 68,
    h: 84,
    paint(pen) {
      solid(pen, "#f5e6d3", "M27 34Q28 62 21 82H47Q40 62 41 34Z");
      fill(pen, "#c7aec0", "M27 34H41Q40 62 47 82H39Q35 60 36 47L27 45Z");
      solid(pen, "#ff4f87", "M3 33C5 12 20 3 34 3S63 12 65 33Q34 44 3 33Z");
      fill(pen, "#c92f72", "M3 33Q44 38 59 17Q64 24 65 33Q34 44 3 33Z");
      for (const [x, y, radius] of [
        [18, 23, 5],
        [33, 12, 4],
        [44, 24, 4.5],
      ]) {
        dot(pen, CREAM, x, y, radius, radius * 0.8);
      }
    },
  },
  tumbleweed: {
    w: 56,
    h: 56,
    frames: 8,
    paint(pen, cycle) {
      dot(pen, "#2b1b33cc", 28, 29, 25);
      for (let twig = 0; twig < 12; twig++) {
        const path = `M-22 -8Q${20 * (twig % 3) - 20} ${-32 + 14 * (twig % 3)} 23 -7Q18 12 2 ${twig % 3}`;
        const colour = twig % 3 ? "#f0c674" : "#b9843f";
        at(pen, 28, 29, (twig / 12 - cycle / 4) * TURN, () => line(pen, colour, 1.8, path));
      }
    },
  },
  jay: {
    w: 76,
    h: 52,
    frames: 6,
    paint(pen, cycle) {
      const tip = 24 + 21 * Math.sin(cycle * TURN);
      solid(pen, "#ffc93c", "M13 28L3 32l10 3Z");
      solid(pen, "#3fa9f5", "M11 30Q12 22 20 21l9 -4l-2 7Q42 23 53 29l20 -4l-4 6l4 5l-20 0Q20 51 11 30Z");
      fill(pen, CREAM, "M12 33Q28 30 50 37Q22 50 12 33Z");
      solid(pen, "#2470d6", `M28 29Q32 ${tip} 56 ${tip}Q52 ${(tip + 30) / 2} 45 31Z`);
      dot(pen, INK, 18, 28, 2);
    },
  },
  bats: {
    w: 72,
    h: 196,
    frames: 6,
    paint(pen, cycle) {
      for (let row = 0; row < 5; row++) {
        at(pen, row % 2 ? 43 : 29, 24 + 39 * row, 0, () => bat(pen, cycle + row * 0.37));
      }
    },
  },
};

/** @satisfies {Record<string, import("./paint.js").Art>} */
const DETAIL_ART = {
  ember: { w: 40, h: 40, frames: 6, paint: ember },
  purse: { w: 36, h: 36, paint: (pen) => at(pen, -2, -3, 0, () => ember(pen, 0)) },
  gem: {
    w: 48,
    h: 48,
    frames: 6,
    paint(pen, cycle) {
      const stone = "M16 13H32L38 21L24 38L10 21Z";
      glow(pen, "#6bffe0aa", 24, 24, 22 + 2 * Math.sin(cycle * TURN));
      line(pen, "#08756f", 3, stone);
      fill(pen, "#1fd6b5", stone);
      fill(pen, "#8cffe4", "M16 13H32L38 21H10Z");
      fill(pen, "#dcfff6", "M24 13L30 21L24 38L18 21Z");
    },
  },
  sparkle: {
    w: 50,
    h: 50,
    frames: 8,
    paint(pen, cycle) {
      const ray = `M${7 + 15 * cycle} 0H${14 + 10 * cycle}`;
      for (let index = 0; index < 8; index++) {
        at(pen, 25, 25, (index * TURN) / 8, () => line(pen, "#fff3b0", 3 - 2.5 * cycle, ray));
      }
    },
  },
  dust: {
    w: 64,
    h: 24,
    frames: 8,
    paint(pen, cycle) {
      for (const side of [-1, -0.4, 0.5, 1]) {
        dot(pen, "#fff4e088", 32 + side * (10 + 20 * cycle), 16 - 9 * cycle * Math.abs(side), 6 - 6 * cycle);
      }
    },
  },
  shadow: { w: 64, h: 8, paint: (pen) => dot(pen, "#14102444", 32, 4, 31, 3.5) },
  butterfly: {
    w: 20,
    h: 20,
    frames: 4,
    paint(pen, cycle) {
      const spread = 0.25 + 0.7 * Math.abs(Math.sin(cycle * Math.PI));
      for (const side of [-1, 1]) at(pen, 10, 15, side * spread, () => dot(pen, "#fffdf2", 0, -5, 3, 5.5));
    },
  },
  swift: {
    w: 36,
    h: 20,
    frames: 6,
    paint(pen, cycle) {
      const tip = 9 + 6 * Math.sin(cycle * TURN);
      line(pen, "#5b2f6699", 2, `M6 ${tip}Q13 5 18 12Q23 5 30 ${tip}`);
    },
  },
  firefly: {
    w: 32,
    h: 32,
    frames: 8,
    paint(pen, cycle) {
      glow(pen, "#c8ff7a77", 16, 16, 11 + 5 * Math.sin(cycle * TURN));
      dot(pen, "#f1ffc9", 16, 16, 1.8);
    },
  },
  leaf: {
    w: 24,
    h: 24,
    frames: 8,
    paint(pen, cycle) {
      at(pen, 12, 12, -cycle * TURN, () => fill(pen, "#a9c08acc", "M-9 0Q0 -8 9 0Q0 6 -9 0Z"));
    },
  },
  bolt: {
    w: 120,
    h: 260,
    paint(pen) {
      const path = "M74 0L52 58l18 8L40 138l16 6L30 256M62 86l30 34l-8 10l22 44";
      line(pen, "#cfe6ff33", 12, path);
      line(pen, "#f4faff", 2.5, path);
    },
  },
  rain: {
    w: 480,
    h: 480,
    paint(pen) {
      const drops = Array.from(
        { length: 50 },
        (_, i) => `M${14 + 464 * scatter(i, 1)} ${456 * scatter(i, 2)}l-12 22`,
      );
      line(pen, "#d5ecf555", 1.2, drops.join(""));
    },
  },
  logo: {
    w: 500,
    h: 96,
    paint(pen) {
      const R = "M0 56V0h16a16 16 0 0 1 0 32H0m17 0l16 24";
      const E = "M30 0H0V56H30M0 27H23";
      /** @type {[number, string][]} */
      const letters = [
        [0, E],
        [50, "M0 56V0l22 34L44 0V56"],
        [118, "M0 0h15a13 13 0 0 1 0 26H0h18a15 15 0 0 1 0 30H0Z"],
        [172, E],
        [222, R],
        [302, R],
        [356, "M0 0V38a18 18 0 0 0 36 0V0"],
        [415, "M0 56V0L36 56V0"],
      ];
      pen.transform(1, 0, -0.16, 1, 32, 16);
      for (const [x, path] of letters) at(pen, x, 3, 0, () => line(pen, INK, 25, path));
      const heat = fade(pen, 0, 56, ["#ffe27a", "#ffab2e", FUR]);
      for (const [x, path] of letters) at(pen, x, 0, 0, () => line(pen, heat, 13, path));
    },
  },
};

export const FOX = paintSheet(FOX_ART);
export const HAZARD_SPRITES = paintSheet(HAZARD_ART);
export const DETAILS = paintSheet(DETAIL_ART);
