// Buttons, fields and notes.
import { messageOf } from "../lib/api.js";
import { fill, h, prose } from "../lib/dom.js";
import { keyName } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { toast } from "./toast.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { IconName } from "../lib/icons.js" */

let serial = 0;

/**
 * Runs `work` unless the control's last is still under way, and shows its failure.
 * @param {HTMLElement} control @param {() => unknown} work @param {HTMLElement} [errors] by default, a toast
 */
export async function attempt(control, work, errors) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  errors?.replaceChildren();
  try {
    await work();
  } catch (error) {
    if (errors) fill(errors, note("bad", messageOf(error)));
    else toast(messageOf(error), "bad");
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {Child} label
 * @param {() => unknown} work
 * @param {{kind?: string, icon?: IconName, errors?: HTMLElement, attributes?: Attributes}} [options]
 */
export function button(label, work, { kind = "", icon: name, errors, attributes } = {}) {
  const element = h("button", { type: "button", class: `button ${kind}`, ...attributes });
  fill(element, name && icon(name), label);
  element.addEventListener("click", () => attempt(element, work, errors));
  return element;
}

/** @param {IconName} name @param {string} label @param {() => unknown} work */
export function iconButton(name, label, work) {
  return button(null, work, {
    kind: "quiet square",
    icon: name,
    attributes: { "aria-label": label, title: label },
  });
}

/** @param {string} label @param {string} href @param {{kind?: string, icon?: IconName, attributes?: Attributes}} [options] */
export function linkButton(label, href, { kind = "", icon: name, attributes } = {}) {
  return h("a", { class: `button ${kind}`, href, ...attributes }, name && icon(name), label);
}

/** @param {string} label @param {IconName} [name] @param {string} [kind] */
export function submitButton(label, name, kind = "primary") {
  return h("button", `button ${kind}`, name && icon(name), label);
}

/**
 * @param {string} className
 * @param {() => unknown} work on submitting, once the browser has checked the fields
 * @param {HTMLElement} errors
 * @param {Child[]} children
 */
export function form(className, work, errors, ...children) {
  const element = h("form", className, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(event.submitter ?? element, work, errors);
  });
  return element;
}

/** A place for `attempt` to show a failure. */
export const errorPlace = () => h("div", { class: "errors", role: "alert" });

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id ||= `field-${++serial}`;
  const hintId = `${control.id}-hint`;
  if (hint) control.setAttribute("aria-describedby", hintId);
  const help = hint && h("p", { class: "hint", id: hintId }, prose(hint));
  return h("div", "field", h("label", { for: control.id }, label), control, help || null);
}

/** @param {HTMLSelectElement} select @param {[value: string, label: string][]} options @param {string} chosen */
export function setOptions(select, options, chosen) {
  fill(
    select,
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
  return select;
}

/** @param {string} label @param {string} [hint] */
export function checkbox(label, hint) {
  const input = h("input", { type: "checkbox" });
  const words = h("span", "", h("strong", "", label), hint ? h("span", "hint", hint) : null);
  return { input, element: h("label", "check", input, words) };
}

/**
 * Radio buttons, as cards that each have a line of explanation.
 * @param {string} legend
 * @param {[value: string, label: string, hint: string][]} options
 * @param {string} chosen
 */
export function choices(legend, options, chosen) {
  const name = `choice-${++serial}`;
  const cards = options.map(([value, label, hint]) => {
    const input = h("input", { type: "radio", name, value, checked: value === chosen });
    return h("label", "choice", input, h("strong", "", label), h("span", "hint", hint));
  });
  const element = h("fieldset", "", h("legend", "", legend), h("div", "choices", cards));
  const value = () => /** @type {HTMLInputElement} */ (element.querySelector(":checked")).value;
  const choose = (/** @type {string} */ wanted) => {
    for (const input of element.querySelectorAll("input")) input.checked = input.value === wanted;
  };
  return { element, value, choose };
}

/** @param {"good" | "bad" | "warn" | "plain"} tone @param {string} text @param {Child[]} more */
export function note(tone, text, ...more) {
  const sign = tone !== "plain" && icon(tone === "good" ? "check" : "warning");
  return h("div", `note ${tone}`, sign, h("p", "", prose(text)), ...more);
}

/** @param {string} text @param {string} [tone] */
export const tag = (text, tone = "") => h("span", `tag ${tone}`, text);

/** @param {string} code */
export const keycap = (code) => h("kbd", { title: code }, keyName(code));

export const spinner = () => h("span", { class: "spinner", "aria-hidden": true });

/** @param {string} title @param {string} text @param {Child} [action] */
export function empty(title, text, action) {
  return h("div", "empty", h("h2", "", title), h("p", "", prose(text)), action);
}

/** @param {Child} title @param {Child[]} children */
export function panel(title, ...children) {
  return h("section", "panel", h("h2", "", title), ...children);
}

/** @param {[string, Child][]} rows */
export function facts(rows) {
  return h(
    "dl",
    "facts",
    rows.map(([name, value]) => h("div", "", h("dt", "", name), h("dd", "", value))),
  );
}

/** @param {string[]} headings one that begins with # is of numbers @param {Child[][]} rows */
export function table(headings, rows) {
  const align = (/** @type {number} */ column) => (headings[column].startsWith("#") ? "numeric" : "");
  const head = headings.map((text, column) => h("th", align(column), text.replace("#", "")));
  const body = rows.map((cells) => h("tr", "", ...cells.map((cell, column) => h("td", align(column), cell))));
  return h("table", "", h("thead", "", h("tr", "", head)), h("tbody", "", body));
}
