// The page's frame, and the view for each address.
import { gamePage } from "./game/page.js";
import { activity } from "./lib/activity.js";
import { messageOf } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { library } from "./library.js";
import { button, empty, linkButton } from "./parts/controls.js";
import { toast, toasts } from "./parts/toast.js";
import { shared } from "./shared.js";
import { topBar } from "./shell/top-bar.js";
import { wizard } from "./wizard/wizard.js";

const main = h("main", { tabindex: -1 });
let leaving = new AbortController();

/** @param {AbortSignal} signal is aborted when the view is left */
async function view(signal) {
  const [section, ...rest] = location.hash.split("/").slice(1).map(encodeURIComponent);
  if (!section) return library(signal);
  if (section === "shared") return shared(rest, signal);
  if (section === "add") return wizard(rest, signal);
  if (section === "games" && rest[0]) return gamePage(rest, signal);
  throw new Error("There is no such page.");
}

async function navigate() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const shown = await view(signal).catch((error) =>
    empty("This cannot be shown", messageOf(error), linkButton("Go to the library", "#/")),
  );
  if (signal.aborted) return;
  const tab = main.querySelector(".tabs :focus");
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  main.replaceChildren(shown);
  scrollTo(0, 0);
  const first = main.querySelector(tab ? ".tabs [aria-current]" : "[autofocus]");
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
  document.title = [main.querySelector("h1")?.textContent, "ibgamer"].filter(Boolean).join(" · ");
}

document.body.append(
  button("Skip to the content", () => main.focus(), { kind: "skip" }),
  topBar(),
  main,
  toasts,
);
addEventListener("hashchange", navigate);
// The trainer may be set up in a terminal meanwhile.
addEventListener("focus", () => activity.trainer?.ready || activity.checkTrainer().catch(() => null));
activity.checkTrainer().catch((error) => toast(messageOf(error), "bad"));
await activity.refresh();
activity.keepFresh();
await navigate();
