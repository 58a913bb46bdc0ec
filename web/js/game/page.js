// A game's page: its heading and checklist, its running job, and one of its tabs.
import { activity, isRunning } from "../lib/activity.js";
import { get, messageOf } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { recall, remember } from "../lib/memory.js";
import { empty } from "../parts/controls.js";
import { jobCard } from "../parts/job-card.js";
import { thumbnail } from "../parts/thumbnail.js";
import { playTab } from "../play/tab.js";
import { playtestTab } from "../playtest/tab.js";
import { runsTab } from "../runs/tab.js";
import { versionsTab } from "../versions/tab.js";
import { checklist } from "./checklist.js";
import { trainTab } from "./train-tab.js";

/** @import { Game, Job } from "../types.js" */
/**
 * @typedef {object} Place what a tab is given
 * @property {Game} game
 * @property {string[]} path what follows the tab's name in the address
 * @property {AbortSignal} signal
 * @property {() => Promise<void>} reload after a change to the game
 */

const LONG_JOBS = ["train", "tune", "teach", "playtest"];
/** @type {Record<string, [label: string, draw: (place: Place) => HTMLElement | Promise<HTMLElement>]>} */
const TABS = {
  play: ["Play", playTab],
  runs: ["Runs", runsTab],
  versions: ["Versions", versionsTab],
  train: ["Train", trainTab],
  playtest: ["Playtest", playtestTab],
};

/** @param {string} id @param {AbortSignal} signal @param {() => void} onEnd */
function currentJob(id, signal, onEnd) {
  /** With its report. @type {Job | undefined} */
  let finished;
  let running = "";
  let asked = "";
  const card = jobCard({
    onDismiss(job) {
      remember(`dismissed/${id}`, job.id);
      update();
    },
  });
  async function update() {
    const job = activity.latest(id, LONG_JOBS);
    if (job && isRunning(job)) running = job.id;
    else if (job && asked !== job.id) {
      asked = job.id;
      finished = await get(`/jobs/${job.id}`).catch(() => job);
      if (running === job.id) onEnd();
    }
    card.show(job?.id === recall(`dismissed/${id}`, "") ? null : job?.id === finished?.id ? finished : job);
  }
  activity.watch(update, signal);
  return card.element;
}

/** @param {string[]} address @param {AbortSignal} signal */
export async function gamePage([id, name = "play", ...path], signal) {
  if (!Object.hasOwn(TABS, name)) throw new Error("There is no such page.");
  const [heading, body] = [h("div", "game-heading"), h("div", "tab-body")];
  let leavingTab = new AbortController();

  async function reload() {
    /** @type {Game} */
    const game = await get(`/games/${id}`);
    leavingTab.abort();
    leavingTab = new AbortController();
    const place = { game, path, signal: AbortSignal.any([signal, leavingTab.signal]), reload };
    const tab = await Promise.resolve(TABS[name][1](place)).catch((error) =>
      empty("This cannot be shown", messageOf(error)),
    );
    if (place.signal.aborted) return;
    redraw(heading, game, () => [
      thumbnail(game),
      h(
        "div",
        "names",
        h("h1", "", game.name),
        h("p", { class: "hint", title: game.description }, game.description),
      ),
      checklist(game, signal),
    ]);
    body.replaceChildren(tab);
  }

  await reload();
  const links = Object.entries(TABS).map(([key, [label]]) =>
    h("a", { href: `#/games/${id}/${key}`, "aria-current": key === name ? "page" : null }, label),
  );
  const job = currentJob(id, signal, reload);
  return h("div", "page game", heading, h("nav", { class: "tabs", "aria-label": "Game" }, links), job, body);
}
