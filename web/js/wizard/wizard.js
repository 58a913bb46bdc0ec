// Add game: four steps around a draft, which lives in the server.
import { gate } from "../game/gate.js";
import { activity, isRunning } from "../lib/activity.js";
import { call, get, latestOnly } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { button, errorPlace, form, linkButton, submitButton } from "../parts/controls.js";
import { jobCard } from "../parts/job-card.js";
import { engineStep } from "./engine-step.js";
import { gameStep } from "./game-step.js";
import { pageStep } from "./page-step.js";
import { startStep } from "./start-step.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Draft } from "../types.js" */
/**
 * @typedef {object} Desk what a step is given
 * @property {Draft | null} draft as it is now
 * @property {(listener: () => void) => void} watch calls it now, and whenever the draft may have changed
 * @property {() => void} recheck asks again what Next is waiting for
 * @property {HTMLElement} errors
 * @property {AbortSignal} signal
 *
 * @typedef {object} Sheet what a step gives
 * @property {Child} [ahead] of the form that Next submits
 * @property {Child} body
 * @property {() => string | false | null} waitingFor
 * @property {() => unknown} [next] throws, or lets the wizard go on
 * @property {{label: string, other: HTMLElement}} [last]
 */

/** @type {[name: string, label: string, draw: (desk: Desk) => Sheet][]} */
const STEPS = [
  ["page", "Page", pageStep],
  ["start", "Start", startStep],
  ["game", "Game", gameStep],
  ["engine", "Engine", engineStep],
];

/** @param {string | undefined} id @param {number} current */
function stepper(id, current) {
  const items = STEPS.map(([name, label], index) => {
    const words = [h("span", "mark", index < current ? icon("check") : index + 1), label];
    if (index < current) return h("li", "done", h("a", { href: `#/add/${id}/${name}` }, words));
    return h("li", { "aria-current": index === current ? "step" : null }, h("span", "", words));
  });
  return h("ol", { class: "stepper", "aria-label": "Steps" }, items);
}

/** @param {Draft | null} draft @param {AbortSignal} signal @param {() => void} recheck @returns {Desk} */
function openDesk(draft, signal, recheck) {
  /** @type {(() => void)[]} */
  const listeners = [recheck];
  /** @param {() => void} listener */
  function watch(listener) {
    listeners.unshift(listener);
    listener();
  }
  const desk = { draft, signal, recheck, watch, errors: errorPlace() };
  const refresh = latestOnly(async () => {
    if (draft) desk.draft = await get(`/drafts/${draft.id}`).catch(() => desk.draft);
    if (!signal.aborted) for (const listener of listeners) listener();
  });
  activity.addEventListener("change", refresh, { signal });
  return desk;
}

/** The draft's jobs, wherever the step does not show them itself. @param {Desk} desk */
function background(desk) {
  const [probing, reading] = [jobCard(), jobCard()];
  desk.watch(() => {
    const { draft } = desk;
    probing.show(draft?.probing.state === "done" ? null : draft?.probing);
    reading.show(draft?.reading, draft?.definition?.id);
  });
  return [probing.element, reading.element];
}

/** @param {string[]} address @param {AbortSignal} signal */
export async function wizard([id, name], signal) {
  /** @type {Draft | null} */
  const draft = id ? await get(`/drafts/${id}`) : null;
  const asked = STEPS.findIndex(([step]) => step === name);
  const current = draft?.report ? Math.max(0, asked) : 0;
  const desk = openDesk(draft, signal, () => queueMicrotask(() => block(sheet.waitingFor())));
  const sheet = STEPS[current][2](desk);
  const next = submitButton(sheet.last?.label ?? "Next", sheet.last && "spark");
  const { reason, block } = gate(next);
  block(sheet.waitingFor());

  async function goOn() {
    await sheet.next?.();
    if (!sheet.last) location.hash = `#/add/${id}/${STEPS[current + 1][0]}`;
  }

  async function discard() {
    await call("DELETE", `/drafts/${id}`);
    await activity.refresh();
    location.hash = "#/";
  }

  const footer = h("footer", "row", [
    current > 0 && linkButton("Back", `#/add/${id}/${STEPS[current - 1][0]}`, { icon: "left" }),
    draft && button("Discard", discard, { kind: "quiet" }),
    reason,
    sheet.last?.other,
    next,
  ]);
  const jobs = background(desk);
  const page = form("stack", goOn, desk.errors, sheet.body, desk.errors, footer);
  page.addEventListener("input", desk.recheck);
  if (isRunning(draft?.probing) || isRunning(draft?.reading)) activity.refresh();
  return h("div", "page wizard stack", [
    h("div", "row spread", h("h1", "", "Add game"), stepper(id, current)),
    h("div", "panel stack", sheet.ahead, jobs, page),
  ]);
}
