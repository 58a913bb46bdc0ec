// Mistakes for a playtest to find. `?bug=NAME` patches one into the game; without it, nothing here runs.
import { GEAR, PIRATES, TERMS } from "./rules/tables.js";

/** @import { Game } from "./rules/game.js" */

/**
 * Runs `more` after one of the game's methods.
 * @param {any} game @param {keyof Game} method @param {(...values: any[]) => unknown} more
 */
function after(game, method, more) {
  const original = game[method];
  game[method] = (/** @type {unknown[]} */ ...values) => {
    original.apply(game, values);
    more(...values);
  };
}

/** @type {Record<string, (game: Game) => void>} */
const BUGS = {
  // The almanac was written for a game of two years.
  "third-year"(game) {
    const almanac = [{ title: "the Heron" }, { title: "the Otter" }];
    after(game, "passDay", function newYear() {
      if (game.day % 365 === 0) game.note(`The year of ${almanac[game.day / 365].title} begins.`);
    });
  },

  // Buying nothing, with none aboard, averages 0 credits over 0 units.
  "empty-purchase"(game) {
    game.stow = (good, units, cost, from) => {
      const lot = game.cargo[good];
      if (from < 0 && !units) return;
      const paid = (lot.paid * lot.units + cost) / (lot.units + units);
      Object.assign(lot, { units: lot.units + units, paid, from });
    };
  },

  // The heavier pirates keep a reference to their prey, which an autosave cannot write down.
  "circular-save"(game) {
    const autosave = async (/** @type {object} */ save) =>
      sessionStorage.setItem("save", JSON.stringify(save));
    after(game, "ambush", () => {
      const save = { day: game.day, pirate: { ...game.pirate } };
      if (game.pirate && game.pirate.kind >= 2) Object.assign(save.pirate, { prey: save });
      autosave(save);
    });
  },

  // The last drive's manual was left out of the build.
  "missing-manual"(game) {
    after(game, "upgrade", (part) => {
      if (part === "drive" && !game.offer(part)) fetch("manuals/torch.txt");
    });
  },

  // The yard looks for something to advertise, even when it has nothing left to sell.
  "sold-out"(game) {
    const parts = /** @type {(keyof typeof GEAR)[]} */ (Object.keys(GEAR));
    after(game, "dock", function advertise() {
      let shelf = game.day;
      while (!game.offer(parts[shelf % parts.length])) shelf = (shelf + 1) % parts.length;
    });
  },

  // A getaway removes the pirate and forgets to leave the fight.
  "ghost-fight"(game) {
    after(game, "disengage", (text) => {
      if (text.startsWith("Slipped")) game.mode = "combat";
    });
  },

  // Fuel is paid at departure, yet a ship with an empty tank does not move.
  "last-drop"(game) {
    const tick = game.tick.bind(game);
    game.tick = () => void (game.fuel > 0 && tick());
  },

  // The approach waits for a distance of exactly 0, which the fastest drive jumps over, back and forth.
  overshoot(game) {
    const tick = game.tick.bind(game);
    game.tick = () => {
      const [{ flight }, speed] = [game, game.power("drive")];
      if (game.offer("drive") || !flight || game.pirate || Math.abs(flight.left) >= speed) tick();
      else flight.left -= Math.sign(flight.left) * speed;
    };
  },

  // Each visit to the counter pays a month's interest, however recent the last one was.
  "eager-bank"(game) {
    after(game, "deposit", () => {
      if (game.mode === "port") game.savings *= 1 + 30 * TERMS.dailyInterest;
    });
  },

  // Each day of a layover pays a month's interest.
  "lazy-money"(game) {
    after(game, "passDay", () => {
      if (game.mode === "port") game.savings *= 1 + 30 * TERMS.dailyInterest;
    });
  },

  // A month's wages are paid every day.
  "monthly-wages"() {
    TERMS.wages *= 30;
  },

  // Bounties were entered in cents.
  "bounty-cents"() {
    for (const pirate of PIRATES) pirate.bounty *= 100;
  },

  // An off-by-one keeps the best gun off the shelf.
  "short-shelf"(game) {
    const offer = game.offer.bind(game);
    game.offer = (part) =>
      part === "gun" && game.tiers.gun + 1 >= GEAR.gun.length - 1 ? undefined : offer(part);
  },

  // A zero too many: the dreadnought is due long after the game has ended.
  "late-dreadnought"() {
    PIRATES[3].fromDay *= 10;
  },

  // The button still checks for a mode that was renamed.
  "dead-surrender"(game) {
    const surrender = game.surrender.bind(game);
    game.surrender = () => void (String(game.mode) === "battle" && surrender());
  },

  // Two digits swapped.
  "weak-gun"() {
    GEAR.gun[2].power = 3;
  },

  // Salvage is stowed without a look at the room left.
  "bottomless-hold"(game) {
    game.salvage = (good, units) => game.stow(good, units, 0, -1);
  },

  // The screen's sparks roll the rules' dice, so the real build parts from the fast one at the first shot.
  "shared-dice"(game) {
    addEventListener("spark", () => game.dice.fraction());
  },
};

/** @param {string | null} name @param {Game} game */
export function plant(name, game) {
  if (!name) return;
  if (!Object.hasOwn(BUGS, name)) {
    throw new Error(`There is no bug named "${name}". The bugs: ${Object.keys(BUGS).join(", ")}.`);
  }
  BUGS[name](game);
}
