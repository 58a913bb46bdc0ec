import { h } from "../lib/dom.js";
import { iconButton } from "./controls.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * A modal that Escape closes.
 * @param {string} title @param {(close: () => void) => Child} draw @param {string} [size]
 */
export function openDialog(title, draw, size = "") {
  const dialog = h("dialog", { class: size, "aria-label": title });
  dialog.addEventListener("close", () => dialog.remove());
  const close = () => dialog.close();
  const header = h("header", "", h("h2", "", title), iconButton("close", "Close", close));
  dialog.append(header, h("div", "stack", draw(close)));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
