// Which element an event goes to.

/** @import { Stroke } from "./controls.js" */

// The browser acts on these itself (typing, ticking, sliding), or hands the event to another document.
const NATIVE = `input:not([type=button], [type=submit]), textarea, select, label, iframe, :read-write,
  :disabled`;

/** The innermost element that `find` gives, through open shadow roots. @param {(root: any) => any} find */
function deepest(find) {
  let element = find(document);
  while (element?.shadowRoot && (find(element.shadowRoot) ?? element) !== element)
    element = find(element.shadowRoot);
  return element ?? document.documentElement;
}

/** @param {Stroke} stroke @returns {HTMLElement} the focused element, or the one under the pointer */
export function targetOf(stroke) {
  return deepest((root) =>
    "key" in stroke ? root.activeElement : root.elementFromPoint(stroke.x, stroke.y),
  );
}

/** Whether only the browser's real input has this stroke's effect. @param {Stroke} stroke */
export function isNative(stroke) {
  if ("key" in stroke)
    return (stroke.type === "keydown" && stroke.key.key === "Tab") || targetOf(stroke).matches(NATIVE);
  return stroke.type === "down" && !document.pointerLockElement && targetOf(stroke).closest(NATIVE) !== null;
}

/** An element and its ancestors, innermost first. @param {any} element @returns {Element[]} */
export function lineage(element) {
  return element ? [element, ...lineage(element.parentElement ?? element.parentNode?.host)] : [];
}
