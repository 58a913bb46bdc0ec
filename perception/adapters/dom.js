import { wrapAngle } from "./affine.js";
import { assetName, DEGREES, hexColour, hundredths, MAX_OBJECTS, packColour, tenths } from "./values.js";

/**
 * What an element shows.
 * @typedef {{text?: string, color?: string, bg?: string, img?: string}} Look
 */
/** @typedef {Record<string, string | number>} DomObject */

const MAX_VISITED = 5000;
const MAX_TEXT = 80;
const MAX_HUD_TEXTS = 40;
const MAX_HUD_TEXT = 60;
const NEVER_SHOWN = new Set([
  "script",
  "style",
  "template",
  "noscript",
  "link",
  "br",
  "defs",
  "symbol",
  "option",
]);
const SHOWN_WHEN_BARE = new Set(["img", "canvas", "video", "iframe", "input", "use", "image"]);
const TRANSPARENT = "rgba(0, 0, 0, 0)";
/** @type {WeakMap<Element, CSSStyleDeclaration>} */
const liveStyles = new WeakMap();

export function installDom() {
  return {
    dump() {
      return document.body ? { w: innerWidth, h: innerHeight, objects: listElements(document.body) } : null;
    },
  };
}

/**
 * The short texts that the page shows around or over a canvas.
 * @param {{x: number, y: number}} origin
 */
export function visibleTexts(origin) {
  /** @type {{t: string, x: number, y: number, id?: string}[]} */
  const texts = [];
  let visited = 0;
  /** @param {Element} element */
  function visit(element) {
    visited += 1;
    if (visited > MAX_VISITED || texts.length >= MAX_HUD_TEXTS || NEVER_SHOWN.has(element.localName)) return;
    if (!element.firstChild || styleOf(element).display === "none") return;
    const t = ownText(element);
    const shown = t && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    const box = shown && t.length <= MAX_HUD_TEXT ? element.getBoundingClientRect() : null;
    if (box && box.right > 0 && box.bottom > 0 && box.x < innerWidth && box.y < innerHeight) {
      const text = { t, x: Math.round(box.x - origin.x), y: Math.round(box.y - origin.y) };
      texts.push(element.id ? { ...text, id: element.id } : text);
    }
    for (let child = element.firstElementChild; child; child = child.nextElementSibling) visit(child);
  }
  if (document.body) visit(document.body);
  return texts;
}

/** @param {Element} root */
function listElements(root) {
  /** @type {DomObject[]} */
  const objects = [];
  const scroll = { x: scrollX, y: scrollY };
  let visited = 0;
  /** @type {(element: Element, parentAngle: number, parentAlpha: number) => void} */
  const visit = (element, parentAngle, parentAlpha) => {
    visited += 1;
    if (visited > MAX_VISITED || objects.length >= MAX_OBJECTS || NEVER_SHOWN.has(element.localName)) return;
    const style = styleOf(element);
    if (style.display === "none") return;
    const alpha = parentAlpha * Number(style.opacity);
    if (alpha === 0) return;
    const look = lookOf(element, style);
    const inner = element.shadowRoot?.firstElementChild;
    if (!look && !inner && !element.firstElementChild) return;
    const angle = parentAngle + angleOf(style);
    const object = look && style.visibility === "visible" ? locate(element, scroll) : null;
    if (object) {
      Object.assign(object, look);
      if (tenths(wrapAngle(angle))) object.a = tenths(wrapAngle(angle));
      if (hundredths(alpha) < 1) object.alpha = hundredths(alpha);
      objects.push(object);
    }
    for (let child = inner; child; child = child.nextElementSibling) visit(child, angle, alpha);
    for (let child = element.firstElementChild; child; child = child.nextElementSibling)
      visit(child, angle, alpha);
  };
  visit(root, 0, 1);
  return objects;
}

/** @param {Element} element */
function styleOf(element) {
  let style = liveStyles.get(element);
  if (!style) {
    style = getComputedStyle(element);
    liveStyles.set(element, style);
  }
  return style;
}

/**
 * @param {Element} element
 * @param {{x: number, y: number}} scroll
 * @returns {DomObject | null} null when it has no area, or is parked above or left of the page
 */
function locate(element, scroll) {
  const { x, y, width, height } = element.getBoundingClientRect();
  if (!width || !height || x + scroll.x + width <= 0 || y + scroll.y + height <= 0) return null;
  /** @type {DomObject} */
  const object = { tag: element.localName };
  const id = element.getAttribute("id");
  if (id) object.id = id;
  const classes = element.getAttribute("class")?.trim();
  if (classes) object.cls = classes;
  object.x = Math.round(x + scroll.x);
  object.y = Math.round(y + scroll.y);
  object.w = Math.round(width);
  object.h = Math.round(height);
  return object;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Look | null} null when it shows nothing of its own
 */
function lookOf(element, style) {
  /** @type {Look} */
  const look = {};
  const text = fieldText(element) ?? ownText(element);
  if (text) {
    look.text = text.slice(0, MAX_TEXT);
    look.color = colourOf(style.color);
  }
  const isShape = element instanceof SVGGeometryElement;
  const paint = isShape ? style.fill : style.backgroundColor;
  const bg = paint === TRANSPARENT ? undefined : colourOf(paint);
  if (bg) look.bg = bg;
  const img = element instanceof HTMLImageElement ? assetName(element.src) : backgroundName(style);
  if (img) look.img = img;
  if (text || bg || img || isShape || SHOWN_WHEN_BARE.has(element.localName)) return look;
  return style.borderWidth === "0px" ? null : look;
}

/** @param {Element} element */
function fieldText(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") return element.checked ? "on" : "off";
    return element.type === "password" ? "" : element.value;
  }
  return element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement
    ? element.value
    : null;
}

/** @param {Element} element */
function ownText(element) {
  let text = "";
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
  }
  return text.trim().replace(/\s+/g, " ");
}

/**
 * @param {string} colour a computed one
 * @returns {string | undefined} `#rrggbb`, or the value itself in other colour spaces; nothing if transparent
 */
function colourOf(colour) {
  if (!colour.startsWith("rgb")) return colour === "none" || colour.startsWith("url") ? undefined : colour;
  const [red, green, blue, alpha] = numbersIn(colour);
  return alpha === 0 ? undefined : hexColour(packColour(red, green, blue));
}

/** @param {CSSStyleDeclaration} style */
function backgroundName(style) {
  const image = style.backgroundImage;
  if (image === "none") return "";
  const start = image.indexOf('url("');
  if (start < 0) return "gradient";
  const name = assetName(image.slice(start + 5, image.indexOf('")', start))) || "blob";
  // In a sprite sheet, the position is what tells one picture from another.
  const position = style.backgroundPosition;
  return position === "0% 0%" || position === "0px 0px" ? name : `${name}:${position}`;
}

/**
 * @param {CSSStyleDeclaration} style
 * @returns {number} clockwise degrees
 */
function angleOf(style) {
  const { transform, rotate } = style;
  const turned = Number(/^\S+(?=deg$)/.exec(rotate)?.[0] ?? 0);
  if (transform === "none" || !transform) return turned;
  const matrix = numbersIn(transform);
  const [a, b] = matrix;
  const [c, d] = matrix.length === 6 ? matrix.slice(2) : matrix.slice(4);
  // A sprite that is mirrored to face left has not turned half a circle.
  const radians = a * d < b * c ? Math.atan2(-c, d) : Math.atan2(b, a);
  return turned + radians * DEGREES;
}

/** @param {string} call such as `rgb(1, 2, 3)` */
function numbersIn(call) {
  return call
    .slice(call.indexOf("(") + 1, -1)
    .split(",")
    .map(Number);
}
