import { GEAR, GOODS, PIRATES, TERMS } from "./tables.js";

/** @import { Game } from "./game.js" */
/** @import { Part } from "./tables.js" */

export const PARTS = /** @type {Part[]} */ (Object.keys(GEAR));

/** What a player can see, as plain data. @param {Game} game */
export function snapshot(game) {
  const { mode, ending, day, credits, fuel, hull, at, flight, pirate } = game;
  /** @param {Part} part */
  const fitted = (part) => ({
    tier: game.tiers[part],
    power: game.power(part),
    next: game.offer(part)?.price ?? null,
  });
  return {
    ...{ mode, ending, day, credits, savings: Math.floor(game.savings), fuel, hull, at, flight },
    load: game.load,
    cargo: game.cargo.map(({ units, paid, from }) => ({ units, paid: Math.round(paid), from })),
    gear: Object.fromEntries(PARTS.map((part) => [part, fitted(part)])),
    pirate: pirate && { ...pirate, damage: PIRATES[pirate.kind].damage },
    beaten: game.beaten,
    terms: {
      lastDay: TERMS.lastDay,
      tank: TERMS.tank,
      impact: TERMS.impact,
      repairPrice: TERMS.repairPrice,
      fuelPrice: game.port.economy.fuel,
    },
    asks: GOODS.map((_, good) => game.port.ask(good)),
    ports: game.ports.map((port) => ({
      distance: game.port.distanceTo(port),
      bids: GOODS.map((_, good) => port.bid(good)),
    })),
  };
}
