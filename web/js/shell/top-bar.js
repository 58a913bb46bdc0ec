import { activity, isRunning } from "../lib/activity.js";
import { h, prose, redraw } from "../lib/dom.js";
import { iconButton, spinner } from "../parts/controls.js";
import { doing } from "../parts/job-words.js";
import { trainerPill } from "./trainer.js";

/** @import { Job } from "../types.js" */

const THEMES = /** @type {const} */ (["system", "light", "dark"]);
const MOST_JOBS = 2;

function themeSwitch() {
  const element = h("div");
  const { dataset } = document.documentElement;
  const draw = () => {
    const theme = THEMES.find((name) => name === dataset.theme) ?? "system";
    const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length];
    const change = () => {
      dataset.theme = next;
      localStorage.setItem("theme", next);
      draw();
    };
    redraw(element, theme, () => {
      const control = iconButton(theme, `Theme: ${theme}. Change to ${next}`, change);
      control.dataset.key = "theme";
      return control;
    });
  };
  draw();
  return element;
}

/** @param {Job} job */
function jobLink(job) {
  const ofDraft = job.kind === "probe" || job.kind === "read";
  const tab = { play: "play", video: `runs/${job.order.of}`, playtest: "playtest" }[job.kind] ?? "train";
  const page = job.kind === "pull" ? `#/shared/${job.order.repo}` : `#/games/${job.game}/${tab}`;
  const href = ofDraft ? `#/add/${job.game}` : page;
  return h("a", { class: "button pill", href }, spinner(), doing(job), !ofDraft && ` ${job.game}`);
}

export function topBar() {
  const links = [
    h("a", { href: "#/" }, "Library"),
    h("a", { href: "#/shared" }, "Shared"),
    h("a", { href: "#/add" }, "Add game"),
  ];
  const running = h("div", "row running-jobs");
  const offline = h("p", { class: "offline", role: "alert" });
  activity.watch(() => {
    const jobs = activity.online ? activity.jobs.filter(isRunning).slice(-MOST_JOBS) : [];
    const ids = jobs.map(({ id }) => id);
    redraw(running, ids, () => jobs.map(jobLink));
    redraw(
      offline,
      activity.online,
      () => !activity.online && prose("The server does not answer. Start it again with `ibgamer ui`."),
    );
  });
  const mark = () => {
    const current = links.findLast((link) => location.hash.startsWith(link.hash)) ?? links[0];
    for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  };
  addEventListener("hashchange", mark);
  mark();
  const brand = h(
    "a",
    { class: "brand", href: "#/" },
    h("img", { src: "/web/icon.svg", alt: "" }),
    "ibgamer",
  );
  const bar = h(
    "div",
    "top-bar",
    brand,
    h("nav", { "aria-label": "Main" }, links),
    running,
    trainerPill(),
    themeSwitch(),
  );
  return h("header", "top", bar, offline);
}
