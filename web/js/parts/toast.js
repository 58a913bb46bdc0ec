import { h, prose } from "../lib/dom.js";

const SHOWN_MS = 7000;
const MOST = 3;

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text @param {"good" | "bad"} [tone] */
export function toast(text, tone = "good") {
  const element = h("p", `toast ${tone}`, prose(text));
  toasts.append(element);
  if (toasts.children.length > MOST) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), SHOWN_MS);
}
