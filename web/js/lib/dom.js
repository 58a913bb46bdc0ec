// Builds elements. A string is always a text node, so nothing from a game or a trainer can become markup.

/**
 * @typedef {Node | string | number | boolean | null | undefined} Leaf booleans and nulls are left out
 * @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child
 * @typedef {{[name: `on${string}`]: (event: any) => unknown} & {[name: string]: unknown}} Attributes
 */

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodes(children) {
  return children
    .flat(3)
    .filter((child) => child !== null && child !== undefined && typeof child !== "boolean")
    .map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes | string} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
  const given = typeof attributes === "string" ? { class: attributes || null } : attributes;
  for (const [name, value] of Object.entries(given)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => value(event));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, `${value}`);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== null && value !== undefined) element.setAttribute(name, `${value}`);
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes | string} [attributes] or just the class. `onclick` listens, and `--name` sets a property.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** As `h`. @param {keyof SVGElementTagNameMap} tag @param {Attributes | string} [attributes] @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** Leaves unchanged text alone, and with it the reader's selection. @param {Node} node @param {string} text */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawn = new WeakMap();

/**
 * Refills `element` only if `data` has changed. The focus stays on the control of the same name.
 * @param {Element} element @param {unknown} data @param {() => Child} draw
 */
export function redraw(element, data, draw) {
  const signature = JSON.stringify([data]);
  if (drawn.get(element) === signature) return;
  drawn.set(element, signature);
  const nameOf = (/** @type {Element} */ control) =>
    control.getAttribute("data-key") ?? control.getAttribute("aria-label") ?? control.textContent;
  const focused = document.activeElement;
  const name = focused && focused !== element && element.contains(focused) ? nameOf(focused) : null;
  fill(element, draw());
  if (name === null) return;
  const controls = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("a, button, input"));
  [...controls].find((control) => nameOf(control) === name)?.focus({ preventScroll: true });
}

/** Text in which `backticks` mark code, as in our messages. @param {string} text */
export function prose(text) {
  return text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? h("code", "", piece) : piece));
}

/** Whether a key press belongs to a field or a dialog, and not to the page's shortcuts. @param {Event} event */
export function isTyping({ target }) {
  const fields = "input:not([type=radio], [type=range], [type=checkbox]), textarea, select, dialog";
  return target instanceof Element && target.closest(fields) !== null;
}
