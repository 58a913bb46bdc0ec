import { visibleTexts } from "./dom.js";
import { assign, LatestFrame, offerGlobal, pageGlobal, whenAssigned } from "./hooks.js";
import { countNodes, describeCamera, listThreeObjects } from "./three-objects.js";

/** @typedef {{scene: any, camera: any}} Pass */

export function installThree() {
  /** @type {LatestFrame<Pass>} */
  const frame = new LatestFrame();
  /** @type {string | undefined} */
  let announced;

  const devtools = new EventTarget();
  devtools.addEventListener("register", (event) => {
    announced = /** @type {CustomEvent} */ (event).detail.revision;
  });
  offerGlobal("__THREE_DEVTOOLS__", devtools);
  // Releases older than the devtools hook are found too: every renderer's constructor sets one of these.
  for (const name of ["autoClearStencil", "sortElements"]) {
    whenAssigned(name, (renderer) => {
      if ("domElement" in renderer) recordPasses(renderer, frame);
    });
  }

  const version = () => {
    const revision = announced ?? pageGlobal("THREE")?.REVISION;
    if (revision !== undefined) return String(revision);
    return frame.renderer ? "unknown" : null;
  };

  return {
    dump() {
      const pass = mainPass(frame.passes);
      if (!pass) return null;
      const box = frame.renderer.domElement.getBoundingClientRect?.() ?? new DOMRect();
      const { total, objects } = listThreeObjects(pass.scene, pass.camera, box);
      return {
        version: version(),
        camera: describeCamera(pass.camera),
        canvas: { w: Math.round(box.width), h: Math.round(box.height) },
        total,
        objects,
        hud: visibleTexts(box),
      };
    },
    scene: () => mainPass(frame.passes)?.scene ?? null,
    camera: () => mainPass(frame.passes)?.camera ?? null,
    renderer: () => frame.renderer,
    scenes: () => [...new Set(frame.passes.map((pass) => pass.scene))],
    detect: () => (version() ? { version: version(), canvas: frame.canvas } : null),
  };
}

/**
 * @param {any} renderer under construction, so it may not have its `render` yet
 * @param {LatestFrame<Pass>} frame
 */
function recordPasses(renderer, frame) {
  let depth = 0;
  /** @param {Function} render */
  const wrap = (render) => {
    assign(renderer, "render", (/** @type {any[]} */ ...args) => {
      const [scene, camera] = args;
      // Mirrors draw from inside a pass, and cube cameras draw environment maps: neither is the view.
      if (depth === 0 && scene?.children && camera?.projectionMatrix && !camera.parent?.renderTarget) {
        frame.add(renderer, renderer.domElement, { scene, camera });
      }
      depth += 1;
      try {
        return render.apply(renderer, args);
      } finally {
        depth -= 1;
      }
    });
  };
  if (typeof renderer.render === "function") wrap(renderer.render);
  else Reflect.defineProperty(renderer, "render", { configurable: true, set: wrap });
}

/**
 * The pass with the largest scene, rather than a sky or an effect's quad. Of several views of that
 * scene, the first in perspective, rather than a map.
 * @param {Pass[]} passes
 * @returns {Pass | undefined}
 */
function mainPass(passes) {
  if (passes.length < 2) return passes[0];
  const scenes = [...new Set(passes.map((pass) => pass.scene))];
  const sizes = scenes.map(countNodes);
  const largest = scenes[sizes.indexOf(Math.max(...sizes))];
  const views = passes.filter((pass) => pass.scene === largest);
  return views.find((pass) => pass.camera.fov !== undefined) ?? views[0];
}
