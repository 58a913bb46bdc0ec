// SVG's own animations (SMIL) on game time.
import { realTimeout } from "../native.js";

/** @import { Clock } from "./clock.js" */

export const SVG_ANIMATIONS = "animate, animateTransform, animateMotion, set";

/** @param {Clock} clock @returns {(animation: SVGElement) => void} takes each one that enters the document */
export function installSvg(clock) {
  /** When each picture's own time began. @type {Map<SVGSVGElement, number>} */
  const began = new Map();

  function move() {
    for (const [svg, at] of began) {
      if (svg.isConnected) svg.setCurrentTime((clock.reached - at) / 1000);
      else began.delete(svg);
    }
    if (!began.size) clock.onFrame.delete(move);
    // The browser sends their events in a task of its own.
    const load = clock.loads.add("an SVG animation", { visible: true });
    realTimeout(() => load.finish(), 0);
    return undefined;
  }

  return (animation) => {
    let svg = animation.ownerSVGElement;
    while (svg?.ownerSVGElement) svg = svg.ownerSVGElement;
    if (!svg || began.has(svg)) return;
    svg.pauseAnimations();
    svg.setCurrentTime(0);
    began.set(svg, clock.reached);
    clock.onFrame.add(move);
  };
}
