import { LatestFrame, offerGlobal, pageGlobal, watchProperty, whenAssigned } from "./hooks.js";
import { listPixiObjects, listPixiTextures } from "./pixi-objects.js";

/** Every PixiJS renderer notes the root it last drew on screen, for hit tests. That note is the hook. */
export function installPixi() {
  /** @type {LatestFrame<any>} */
  const frame = new LatestFrame();
  /** @type {string | undefined} */
  let announced;

  for (const name of ["_lastObjectRendered", "lastObjectRendered"]) {
    whenAssigned(name, (owner) => {
      // PixiJS 7 keeps the note in one of the renderer's systems.
      const renderer = owner.renderer ?? owner;
      /** @param {any} root */
      const drawn = (root) => {
        if (!Array.isArray(root?.children) || root === renderer._tempDisplayObjectParent) return;
        frame.add(renderer, renderer.canvas ?? renderer.view, root);
      };
      watchProperty(owner, name, drawn);
      drawn(owner[name]);
    });
  }
  offerGlobal("__PIXI_RENDERER_INIT__", (/** @type {unknown} */ _, /** @type {string} */ version) => {
    announced = version;
  });

  const version = () => announced ?? globalVersion() ?? (frame.renderer && majorVersion(frame.renderer));

  return {
    dump() {
      if (!frame.renderer) return null;
      return { version: version(), objects: listPixiObjects(new Set(frame.passes)) };
    },
    textures: () => listPixiTextures(frame.passes),
    detect: () => (version() ? { version: version(), canvas: frame.canvas } : null),
  };
}

/** @returns {string | undefined} */
function globalVersion() {
  const version = pageGlobal("PIXI")?.VERSION;
  // Phaser 2 carries a PixiJS 2 of its own.
  return Number.parseInt(version, 10) >= 4 ? version : undefined;
}

/** @param {any} renderer */
function majorVersion(renderer) {
  if ("renderPipes" in renderer) return "8";
  if ("objectRenderer" in renderer) return "7";
  if ("backgroundAlpha" in renderer) return "6";
  return "_tempDisplayObjectParent" in renderer ? "4" : "5";
}
