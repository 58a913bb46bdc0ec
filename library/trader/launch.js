// What the two builds share: the rules, their clock, and the page's `trader`.
import { plant } from "./bugs.js";
import { Game } from "./rules/game.js";
import { snapshot } from "./rules/snapshot.js";
import { GEAR } from "./rules/tables.js";

export const DAY_MS = 96;

export function launch() {
  const game = new Game(Math.random() * 2 ** 32);
  plant(new URLSearchParams(location.search).get("bug"), game);
  Object.assign(window, { trader: game, catalogue: GEAR, snapshot: () => snapshot(game) });
  setInterval(() => game.tick(), DAY_MS);
  return game;
}
