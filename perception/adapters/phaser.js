import { pageGlobal, watchProperty, whenAssigned } from "./hooks.js";
import { walkScenes, walkWorld } from "./phaser-objects.js";

/**
 * Finds Phaser's game as it is constructed, and sows its generator from the page's seed.
 * @param {{seeded: boolean}} options
 */
export function installPhaser({ seeded }) {
  /** @type {any} */
  let game = null;
  const takeGenerator = seeded ? watchGenerators() : () => null;

  whenAssigned("isBooted", (owner) => {
    if (isPhaser2(owner)) {
      game = owner;
      if (seeded) watchProperty(owner, "rnd", sow);
    } else if (isPhaser3(owner)) {
      game = owner;
      if (seeded) sowAfterBoot(owner, takeGenerator());
    }
  });

  return {
    game: () => game,

    /**
     * @param {boolean} [maps] adds the tilemaps
     * @param {boolean} [shapes] also lists the rectangles, circles and other shapes of Phaser 3 and 4
     */
    dump(maps = false, shapes = false) {
      if (!game?.isBooted) return null;
      const found = isPhaser2(game) ? walkWorld(game) : walkScenes(game, shapes);
      const frame = { version: versionOf(game), objects: found.objects };
      return maps ? { ...frame, maps: found.layers.map(describeMap) } : frame;
    },

    detect() {
      const version = game ? versionOf(game) : pageGlobal("Phaser")?.VERSION;
      return typeof version === "string" ? { version, canvas: game?.canvas } : null;
    },

    /** Drops the frame time left over from loading, which would vary the first updates. */
    afterBoot() {
      if (typeof game?._deltaTime === "number") game._deltaTime = 0;
      game?.loop?.resetDelta?.();
    },
  };
}

/** @param {any} owner */
function isPhaser2(owner) {
  return typeof owner.parseConfig === "function" && typeof owner.gamePaused === "function";
}

/** @param {any} owner */
function isPhaser3(owner) {
  return typeof owner.onHidden === "function" && owner.config?.sceneConfig !== undefined;
}

/**
 * Only the global knows the full version; a build without one gives its major number.
 * @param {any} game
 * @returns {string}
 */
function versionOf(game) {
  const version = pageGlobal("Phaser")?.VERSION;
  if (typeof version === "string") return version;
  if (isPhaser2(game)) return "2";
  return "smoothPixelArt" in game.config ? "4" : "3";
}

/** @param {any} generator */
function sow(generator) {
  generator?.sow?.([String(Math.random())]);
}

/**
 * A module build has no global to reach `Phaser.Math.RND` by. The game's configuration makes that
 * generator right after it reads its scenes, so the next one to be constructed is it.
 * @returns {() => any} gives the generator of the game being constructed
 */
function watchGenerators() {
  /** @type {any} */
  let generator = null;
  let stop = () => {};
  whenAssigned("sceneConfig", (config) => {
    if (!("renderType" in config)) return;
    stop();
    generator = null;
    stop = whenAssigned("signs", (owner) => {
      generator = owner;
      stop();
    });
  });
  return () => {
    stop();
    return generator;
  };
}

/**
 * @param {any} game
 * @param {any} generator
 */
function sowAfterBoot(game, generator) {
  const boot = game.boot;
  Reflect.defineProperty(game, "boot", {
    configurable: true,
    writable: true,
    /** @param {unknown[]} args */
    value(...args) {
      const result = boot.apply(game, args);
      sow(generator ?? pageGlobal("Phaser")?.Math?.RND);
      return result;
    },
  });
}

/** @param {any} node a tilemap layer of any version */
function describeMap(node) {
  const { layer } = node;
  /** @type {({index: number} | null)[][]} */
  const rows = layer.data;
  return {
    name: layer.name,
    tileW: layer.tileWidth ?? node.map.tileWidth,
    tileH: layer.tileHeight ?? node.map.tileHeight,
    grid: rows.map((row) => row.map((tile) => tile?.index ?? -1)),
  };
}
