// Entry point in every document of a game's page, ahead of its own scripts.
import { installAdapters } from "../adapters/index.js";
import { Driver } from "./driver.js";
import { define, scope } from "./native.js";
import { Stage } from "./stage.js";

/**
 * @typedef {object} PageOptions
 * @property {import("../adapters/index.js").AdapterConfig} adapters
 * @property {Record<string, string>} storage
 * @typedef {import("./stage.js").StageConfig & PageOptions} PageConfig
 */

const STORED_MARK = "__ibgamerStored";

/** @param {PageConfig} config */
export function main(config) {
  if (scope.__ibgamerRuntime) return;
  const stage = new Stage(config, parentStage());
  const { adapters, afterBoot } = installAdapters(config.adapters, config.seed !== null);
  define(scope, "__ibgamer", adapters);
  Object.defineProperty(scope, "__ibgamerRuntime", {
    value: { stage, driver: new Driver(stage, config, afterBoot) },
  });
  restoreStorage(config.storage);
}

/** @returns {Stage | undefined} */
function parentStage() {
  return scope.frameElement ? scope.parent.__ibgamerRuntime?.stage : undefined;
}

/** Writes the saved game once for each origin, so that a reload keeps what the game has saved since. */
function restoreStorage(/** @type {Record<string, string>} */ entries) {
  if (!Object.keys(entries).length || scope.origin === "null" || sessionStorage.getItem(STORED_MARK)) return;
  sessionStorage.setItem(STORED_MARK, "1");
  for (const [key, value] of Object.entries(entries)) localStorage.setItem(key, value);
}
