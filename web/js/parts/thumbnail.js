import { h } from "../lib/dom.js";

/** @param {import("../types.js").Card} game */
export function thumbnail({ id, name, hasThumbnail }) {
  if (!hasThumbnail) return h("span", { class: "thumbnail initial", "aria-hidden": true }, [...name][0]);
  return h("img", { class: "thumbnail", src: `/api/games/${id}/thumbnail`, alt: "" });
}
