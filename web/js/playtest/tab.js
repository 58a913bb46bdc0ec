// The Playtest tab: starts one, shows a report, and lists what was flagged.
import { jobRow } from "../game/gate.js";
import { numberIn, parseSeeds } from "../game/train-fields.js";
import { activity } from "../lib/activity.js";
import { get } from "../lib/api.js";
import { h, prose } from "../lib/dom.js";
import { clock, count, when } from "../lib/format.js";
import { empty, errorPlace, field, form, panel, setOptions, submitButton } from "../parts/controls.js";
import { reportView, screenshotOf } from "./report.js";

/** @import { Place } from "../game/page.js" */
/**
 * @typedef {{id: string, startedAt: string, findings: number, error?: string}} Brief
 * @typedef {{run: string, note: string, seed: number, gameMs: number, createdAt: string, screenshot: string | null}} Flag
 */

/** @param {Place} place @param {string | null} rules the file of invariants */
function starter(place, rules) {
  const length = { type: "number", max: 86400, step: "any" };
  const budget = h("input", { ...length, min: 1, placeholder: 60 });
  const seconds = h("input", { ...length, min: 0.1, placeholder: "Its own" });
  const seeds = h("input", { placeholder: "1 and on" });
  const url = h("input", { placeholder: "Such as http://localhost:5173", spellcheck: "false" });
  const errors = errorPlace();
  async function start() {
    const order = {
      budgetSeconds: numberIn(budget),
      seeds: parseSeeds(seeds.value),
      seconds: numberIn(seconds),
      url: url.value,
    };
    await activity.order(`/games/${place.game.id}/playtest`, order);
    location.hash = `#/games/${place.game.id}/playtest`;
  }
  const invariants = rules
    ? `Invariants come from \`${rules.split(/[\\/]/).at(-1)}\` in the game's folder.`
    : "A `playtest.yaml` in the game's folder adds your own invariants.";
  return panel("Playtest", [
    form("stack", start, errors, [
      h(
        "div",
        "thirds",
        field("Budget, in seconds", budget),
        field("Seeds", seeds),
        field("Seconds a game", seconds),
      ),
      field("Another build", url),
      h("p", { class: "hint", title: rules }, prose(invariants)),
      errors,
      jobRow(submitButton("Run the playtest", "play"), place),
    ]),
  ]);
}

/** @param {string} game @param {Flag[]} flags */
function flagged(game, flags) {
  const items = flags.map(({ run, note, seed, gameMs, createdAt, screenshot }) => {
    const about = h("p", "hint", `Seed ${seed} at ${clock(gameMs)} · ${when(createdAt)}`);
    const words = h("div", "", h("p", "", note || "No note"), about);
    return h(
      "li",
      "",
      h("a", { href: `#/games/${game}/runs/${run}` }, screenshotOf(game, run, screenshot), words),
    );
  });
  const hint = flags.length
    ? `\`ibgamer judge ${game}\` has the trainer propose invariants from these.`
    : "Press Shift+F while you watch a game, to keep a moment that looks wrong.";
  return panel("Flags", flags.length > 0 && h("ul", "flags", items), h("p", "hint", prose(hint)));
}

/** @param {string} game @param {Brief[]} reports @param {string} shown */
function history(game, reports, shown) {
  /** @type {[string, string][]} */
  const options = reports.map(({ id, startedAt, findings, error }) => [
    id,
    error ? `${id}: cannot be read` : `${when(startedAt)}: ${count(findings, "finding")}`,
  ]);
  const select = setOptions(h("select", { "aria-label": "Playtest to show" }), options, shown);
  select.addEventListener("change", () => location.assign(`#/games/${game}/playtest/${select.value}`));
  return select;
}

/** @param {Place} place */
export async function playtestTab(place) {
  const { id } = place.game;
  /** @type {{reports: Brief[], flags: Flag[], rules: string | null}} */
  const { reports, flags, rules } = await get(`/games/${id}/playtests`);
  const shown = place.path[0] ?? reports.find(({ error }) => !error)?.id;
  const view =
    shown && reportView(id, await get(`/games/${id}/playtests/${shown}`), history(id, reports, shown));
  const idea =
    "Many players play many games, looking for errors, dead ends, bad balance and what is never reached. Each finding comes with a replay.";
  return h("div", "columns", [
    h("div", "stack", view ? view.main : h("div", "panel", empty("No playtest yet", idea))),
    h("div", "stack", starter(place, rules), view ? view.side : null, flagged(id, flags)),
  ]);
}
