// A request of the `files` trainer: its prompt to copy, and a place to paste the reply.
import { activity } from "../lib/activity.js";
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { recall, remember } from "../lib/memory.js";
import { button, errorPlace, field, form, submitButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { toast } from "../parts/toast.js";

/** @param {HTMLTextAreaElement} text @param {HTMLElement} status */
async function copy(text, status) {
  try {
    await navigator.clipboard.writeText(text.value);
    status.textContent = "Copied.";
  } catch {
    // A page that is not on loopback has no clipboard.
    text.select();
    status.textContent = "Selected. Press Ctrl+C or ⌘C to copy it.";
  }
}

/** @param {string} path @param {string[]} names */
function pictures(path, names) {
  const links = names.map((name) => {
    const href = `/api${path}/images/${encodeURIComponent(name)}`;
    return h("a", { href, download: name, title: name }, h("img", { src: href, alt: name }));
  });
  const hint = h("p", "hint", `Attach ${count(names.length, "picture")} too. Drag or click to save.`);
  return [hint, h("div", "attachments", links)];
}

/** @param {string} id */
export async function openRequest(id) {
  const path = `/trainer/requests/${id}`;
  const request = await get(path);
  const [errors, copied] = [errorPlace(), h("span", { class: "hint", role: "status" })];
  const prompt = h("textarea", { class: "mono", readonly: true, rows: 13 }, request.prompt);
  const reply = h(
    "textarea",
    { class: "mono", required: true, rows: 13, spellcheck: "false" },
    recall(path, ""),
  );
  reply.addEventListener("input", () => remember(path, reply.value));
  const copying = button("Copy the prompt", () => copy(prompt, copied), {
    icon: "copy",
    attributes: { autofocus: true },
  });
  const asking = h(
    "div",
    "stack",
    field("1. Give this prompt to any model", prompt),
    h("div", "row", copying, copied),
  );
  if (request.images.length) asking.append(...pictures(path, request.images));

  /** @param {() => void} close */
  function answering(close) {
    const send = async () => {
      await activity.order(`${path}/reply`, { text: reply.value });
      remember(path, null);
      close();
      toast("The reply is sent.");
    };
    const sending = h("div", "row", submitButton("Send the reply"));
    return form("stack", send, errors, field("2. Paste its whole reply", reply), sending, errors);
  }

  openDialog(
    `Request for ${request.game}: ${request.name}`,
    (close) => h("div", "halves", asking, answering(close)),
    "wide",
  );
}
