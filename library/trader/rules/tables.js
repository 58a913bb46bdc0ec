// Every number of the game. Money is in credits, and distance and fuel are in light years.

export const TERMS = {
  lastDay: 1000,
  fortune: 1_000_000,
  credits: 900,
  savings: 300,
  tank: 40,
  wages: 6,
  dailyInterest: 0.0003,
  layoverDays: 5,
  repairPrice: 6,
  /** A port asks this share above its price, and bids as much below. */
  spread: 0.04,
  /** The share by which each unit traded moves a price. */
  impact: 0.0012,
  escapeChance: 0.55,
  toll: 0.25,
};

export const GOODS = [
  { name: "Grain", price: 30 },
  { name: "Ore", price: 70 },
  { name: "Alloy", price: 150 },
  { name: "Medicine", price: 260 },
  { name: "Chips", price: 420 },
];

/** `prices` multiply those of GOODS. */
export const ECONOMIES = [
  { name: "farm", prices: [0.6, 1.1, 1.25, 1.1, 1.2], fuel: 4 },
  { name: "mine", prices: [1.4, 0.6, 1.1, 1.3, 1.05], fuel: 2 },
  { name: "forge", prices: [1.25, 1.4, 0.68, 1.05, 1.25], fuel: 3 },
  { name: "clinic", prices: [1.2, 1, 1.05, 0.72, 1.1], fuel: 4 },
  { name: "lab", prices: [1.1, 1.2, 1.35, 1.2, 0.78], fuel: 5 },
];

export const PORT_NAMES =
  "Alder Brume Cinder Dunlin Ember Fallow Gannet Halcyon Isling Juniper Kestrel Lumen".split(" ");

/** `power` is damage for a gun, units for a hold, hull for plating, and light years a day for a drive. */
export const GEAR = {
  hold: [
    { name: "Locker", power: 20, price: 0 },
    { name: "Bay", power: 40, price: 3000 },
    { name: "Barge", power: 70, price: 14000 },
    { name: "Bulk frame", power: 110, price: 48000 },
  ],
  gun: [
    { name: "Flare gun", power: 10, price: 0 },
    { name: "Pulse laser", power: 18, price: 4500 },
    { name: "Railgun", power: 30, price: 20000 },
    { name: "Sun lance", power: 48, price: 60000 },
  ],
  plating: [
    { name: "Tin", power: 100, price: 0 },
    { name: "Ceramic", power: 150, price: 9000 },
    { name: "Lattice", power: 220, price: 36000 },
  ],
  drive: [
    { name: "Ion", power: 3, price: 0 },
    { name: "Fusion", power: 4, price: 7000 },
    { name: "Torch", power: 5, price: 30000 },
  ],
};

export const PIRATES = [
  { name: "Skiff", fromDay: 0, hull: 24, damage: 8, bounty: 200 },
  { name: "Raider", fromDay: 100, hull: 60, damage: 15, bounty: 900 },
  { name: "Corsair", fromDay: 300, hull: 130, damage: 24, bounty: 3000 },
  { name: "Dreadnought", fromDay: 600, hull: 210, damage: 27, bounty: 9000 },
];

/** @typedef {keyof typeof GEAR} Part */
