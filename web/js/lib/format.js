// Numbers, times and names, as the page words them.

/** @type {Record<string, string>} */
const ENGINES = { rules: "Rules", mlp: "MLP", laya: "Laya", jev: "Jev", random: "Random", idle: "Idle" };
/** @type {Record<string, string>} */
const ENDINGS = {
  "time-up": "Time's up",
  "game-over": "Game over",
  won: "Won",
  stopped: "Stopped",
  error: "Ended in an error",
};

/** @param {string} engine */
export const engineName = (engine) => ENGINES[engine] ?? engine;

/** @param {string} ended */
export const ending = (ended) => ENDINGS[ended] ?? ended;

/** @param {number | null | undefined} value */
export function number(value) {
  if (value === null || value === undefined) return "–";
  const size = Math.abs(value);
  return value.toLocaleString("en", { maximumFractionDigits: size >= 100 ? 0 : size >= 1 ? 1 : 2 });
}

/** @param {number} amount @param {string} thing */
export const count = (amount, thing) => `${number(amount)} ${thing}${amount === 1 ? "" : "s"}`;

/** As 1:05, or 1:05.25. @param {number} ms @param {number} [decimals] */
export function clock(ms, decimals = 0) {
  const fraction = decimals
    ? `.${String(Math.floor(ms % 1000))
        .padStart(3, "0")
        .slice(0, decimals)}`
    : "";
  return `${Math.floor(ms / 60000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}${fraction}`;
}

/** @param {number} seconds */
export function span(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
}

/** @param {string} iso */
export function when(iso) {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return iso;
  return date.toLocaleString(undefined, {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
}

/** @param {string} text */
export const capital = (text) => (/^v\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1));

/** @param {string} text */
export const sentence = (text) => capital(/[.!?]$/.test(text) ? text : `${text}.`);

/** @param {string} code */
export function keyName(code) {
  const arrows = { ArrowLeft: "←", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓" };
  return (
    Object.entries(arrows).find(([name]) => name === code)?.[1] ?? code.replace(/^(Key|Digit)(?=.$)/, "")
  );
}
