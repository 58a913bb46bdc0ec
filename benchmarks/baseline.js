// What the baseline shares with us: the seeding and the adapters. Its clock and input are Playwright's.
import { installAdapters } from "../perception/adapters/index.js";
import { define, scope } from "../perception/runtime/native.js";
import { seedRandomness } from "../perception/runtime/seeding.js";

/** @param {{seed: number, adapters: import("../perception/adapters/index.js").AdapterConfig}} config */
export function main({ seed, adapters }) {
  seedRandomness(seed, 1);
  define(scope, "__ibgamer", installAdapters(adapters, true).adapters);
}
