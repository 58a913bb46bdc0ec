import { svg } from "./dom.js";

const PATHS = {
  play: "M5 3.2v9.6l8-4.8z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  step: "M3.5 3.8v8.4L10 8zM12.5 3.5v9",
  back: "M12.5 3.8v8.4L6 8zM3.5 3.5v9",
  stop: "M4 4h8v8H4z",
  check: "m3.5 8.5 3 3 6-7",
  close: "m4 4 8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  left: "M9.5 3.5 5 8l4.5 4.5",
  right: "M6.5 3.5 11 8l-4.5 4.5",
  download: "M8 2.5v7.5M5 7.5l3 3 3-3M3 13.5h10",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  flag: "M4 14V2.5h8.5l-2 3 2 3H4",
  film: "M2 4.5h8.5v7H2zM10.5 7 14 5v6l-3.5-2",
  hands: "M1.5 4.5h13v7h-13zM4.5 7h.01M7 7h.01M9.5 7h.01M12 7h.01M5.5 9.3h5",
  warning: "M8 2.5 14 13H2zM8 6.8v2.7M8 11.3h.01",
  spark: "M8 2c.5 3.5 2.5 5.5 6 6-3.5.5-5.5 2.5-6 6-.5-3.5-2.5-5.5-6-6 3.5-.5 5.5-2.5 6-6z",
  star: "m8 2 1.8 3.9 4.2.5-3.1 2.9.8 4.2L8 11.4l-3.7 2.1.8-4.2L2 6.4l4.2-.5z",
  light:
    "M8 5.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  dark: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  system: "M2 3h12v8H2zM6 13.5h4",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
