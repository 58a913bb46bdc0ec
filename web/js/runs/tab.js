// The Runs tab: the games that have been played, or one of them opened.
import { get } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { clock, engineName, number, when } from "../lib/format.js";
import { button, empty, linkButton, table } from "../parts/controls.js";
import { endingTag, runView } from "./run.js";

/** @import { Place } from "../game/page.js" */
/** @import { Run } from "../types.js" */

const HEADINGS = ["Played", "Engine", "Version", "Clock", "#Seed", "#Length", "Ended", "#Score", " "];

/** @param {string} game @param {Run} run @param {number} best */
function row(game, run, best) {
  if (run.error)
    return [run.id, h("span", { class: "hint", title: run.error }, "Cannot be read"), ...Array(7).fill("")];
  return [
    h("a", { class: "whole-row", href: `#/games/${game}/runs/${run.id}` }, when(run.at)),
    engineName(run.engine),
    run.version ? `v${run.version}` : "–",
    run.clock,
    run.seed,
    clock(run.gameMs),
    endingTag(run.ended),
    h("strong", "", number(run.score)),
    h("span", { class: "meter", "--share": Math.max(0, run.score) / best }),
  ];
}

/** @param {Place} place */
export async function runsTab(place) {
  const { id } = place.game;
  if (place.path[0]) return runView(place, await get(`/games/${id}/runs/${place.path[0]}`));
  const element = h("div", "stack runs");
  /** @type {Run[]} */
  const runs = [];

  async function load() {
    const page = await get(`/games/${id}/runs?offset=${runs.length}`);
    runs.push(...page.runs);
    const best = Math.max(1e-9, ...runs.map((run) => run.score ?? 0));
    const rows = runs.map((run) => row(id, run, best));
    fill(
      element,
      h("div", "panel flush", table(HEADINGS, rows)),
      page.more && h("div", "row", button("Show older runs", load)),
    );
  }

  await load();
  const play = linkButton("Play one", `#/games/${id}/play`, { kind: "primary", icon: "play" });
  return runs.length
    ? element
    : empty("No runs yet", "Each game that is played here or with `ibgamer play` is kept as a replay.", play);
}
