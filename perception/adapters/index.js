import { installCanvas2d } from "./canvas2d.js";
import { installCocos } from "./cocos.js";
import { installDom } from "./dom.js";
import { installPhaser } from "./phaser.js";
import { installPixels } from "./pixels.js";
import { installPixi } from "./pixi.js";
import { installThree } from "./three.js";

/** @typedef {{names: string[], paths: boolean, offscreen: boolean}} AdapterConfig */

/**
 * Makes what becomes `window.__ibgamer`. Phaser's adapter is always there, because it seeds Phaser.
 * @param {AdapterConfig} config @param {boolean} seeded
 */
export function installAdapters(config, seeded) {
  const installers = {
    canvas2d: () => installCanvas2d(config),
    pixi: installPixi,
    cocos: installCocos,
    three: installThree,
    pixels: installPixels,
    dom: installDom,
  };
  const phaser = installPhaser({ seeded });
  /** @type {Record<string, object>} */
  const adapters = { phaser };
  for (const [name, install] of Object.entries(installers)) {
    if (config.names.includes(name)) adapters[name] = install();
  }
  return { adapters, afterBoot: () => phaser.afterBoot() };
}
