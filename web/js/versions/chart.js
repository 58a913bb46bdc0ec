// Scores by version: a dot for each game, and lines through the means.
import { h, svg } from "../lib/dom.js";
import { number } from "../lib/format.js";

/** @import { Results, Scores, Version } from "../types.js" */

const [WIDTH, HEIGHT] = [720, 250];
const PLOT = { left: 52, right: WIDTH - 12, top: 12, bottom: HEIGHT - 26 };
const MOST_LABELS = 16;
/** @type {{name: string, label: string, side: number, of: (results: Results) => Scores | undefined}[]} */
const SERIES = [
  { name: "training", label: "Training seeds", side: -1, of: (results) => results },
  { name: "unseen", label: "Unseen seeds", side: 1, of: (results) => results.test },
  { name: "random", label: "Random play", side: 0, of: (results) => results.random },
];

/** Round numbers that span the values and 0. @param {number[]} values */
function ticksFor(values) {
  const [low, high] = values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [0, 0]);
  const rough = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(1, Math.ceil(high / step) - first) + 1 },
    (_, n) => (first + n) * step,
  );
}

/** @param {Version[]} versions @param {number} selected */
export function chart(versions, selected) {
  const all = versions.flatMap(({ results }) =>
    SERIES.flatMap(({ of }) => (results && of(results)?.scores) ?? []),
  );
  if (!all.length) return h("p", "hint", "No version has been measured yet. Training measures each one.");
  const ticks = ticksFor(all);
  const band = (PLOT.right - PLOT.left) / versions.length;
  const gap = Math.min(18, band / 5);
  const x = (/** @type {number} */ index) => PLOT.left + band * (index + 0.5);
  const y = (/** @type {number} */ value) =>
    PLOT.bottom - ((value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0])) * (PLOT.bottom - PLOT.top);

  const grid = ticks.map((tick) => [
    svg("line", { class: "grid", x1: PLOT.left, x2: PLOT.right, y1: y(tick), y2: y(tick) }),
    svg("text", { class: "tick", x: PLOT.left - 8, y: y(tick) + 4 }, number(tick)),
  ]);
  const columns = versions.map(({ version }, index) => [
    version === selected &&
      svg("rect", {
        class: "selected",
        x: x(index) - 2.4 * gap,
        y: 0,
        width: 4.8 * gap,
        height: HEIGHT,
        rx: 8,
      }),
    index % Math.ceil(versions.length / MOST_LABELS) === 0 &&
      svg("text", { class: "label", x: x(index), y: HEIGHT - 7 }, `v${version}`),
  ]);
  const plots = SERIES.map(({ name, label, side, of }) => {
    const measured = versions.flatMap(({ version, results }, index) => {
      const found = results && of(results);
      return found ? [{ ...found, version, at: x(index) + side * gap }] : [];
    });
    const line = svg("polyline", { points: measured.map(({ at, mean }) => `${at},${y(mean)}`).join(" ") });
    const marks = measured.map(({ at, mean, scores, version }) => [
      ...scores.map((score, n) =>
        svg("circle", { class: "game", r: 2.2, cx: at + (((n * 0.618) % 1) - 0.5) * gap, cy: y(score) }),
      ),
      svg(
        "circle",
        { class: "mean", r: 5, cx: at, cy: y(mean) },
        svg("title", {}, `v${version}, ${label}: ${number(mean)}`),
      ),
    ]);
    return svg("g", name, line, marks);
  });
  const attributes = {
    class: "chart",
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": "Scores by version",
  };
  const legend = SERIES.map(({ name, label }) => h("span", name, h("i"), label));
  return h(
    "div",
    "",
    svg("svg", attributes, columns, grid, plots),
    h("div", "legend", legend, h("span", "hint", "A small dot is one game.")),
  );
}
