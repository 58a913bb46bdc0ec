// The Versions tab: scores, the trainer's analysis, what changed, and what was rejected.
import { get, post } from "../lib/api.js";
import { h, prose } from "../lib/dom.js";
import { count, number, sentence, span, when } from "../lib/format.js";
import { button, empty, facts, linkButton, panel, table, tag } from "../parts/controls.js";
import { toast } from "../parts/toast.js";
import { chart } from "./chart.js";
import { diff } from "./diff.js";

/** @import { Place } from "../game/page.js" */
/** @import { Version } from "../types.js" */
/** @typedef {{at: string, by: string, kept: boolean, version: number | null, parent: number | null, reason: string, mean: number | null, analysis: string}} Attempt */

const ORIGINS = new Map([
  ["setup", "trainer"],
  ["tuner", "trainer"],
  ["tune", "tuning"],
]);

/** @param {Place} place @param {Version[]} versions @param {Version} shown */
function list({ game, reload }, versions, shown) {
  /** @param {number} version */
  async function activate(version) {
    const { pinned } = await post(`/games/${game.id}/versions/${version}/activate`);
    await reload();
    toast(`v${version} is active.${pinned ? ` But \`configs\` in game.json still plays v${pinned}.` : ""}`);
  }
  const rows = versions.toReversed().map(({ version, active, origin, liveOnly, results }) => [
    h(
      "a",
      {
        class: "whole-row",
        href: `#/games/${game.id}/versions/${version}`,
        "aria-current": version === shown.version,
      },
      `v${version}`,
    ),
    [ORIGINS.get(origin) ?? origin, liveOnly && [" ", tag("live only")]],
    number(results?.mean),
    number(results?.test?.mean),
    active
      ? tag("Active", "good")
      : button("Activate", () => activate(version), {
          kind: "small",
          attributes: { "aria-label": `Activate v${version}` },
        }),
  ]);
  return h(
    "div",
    "panel flush version-list",
    table(["Version", "Origin", "#Training", "#Unseen", "# "], rows),
  );
}

/** @param {Version} shown @param {Attempt | undefined} made */
function analysis({ version, note, createdAt, results }, made) {
  const text = made?.analysis || note;
  /** @type {[string, string | undefined | null][]} */
  const known = [
    ["Made", when(createdAt) + (made ? `, by ${made.by}` : "")],
    ["Kept because", made?.reason],
    [
      "Measured on",
      results && `${count(results.scores.length, "seed")}, ${span(results.gameSeconds)} a game`,
    ],
    ["Fresh seeds", results?.fresh && number(results.fresh.mean)],
    ["In real time", results?.realtime && number(results.realtime.mean)],
  ];
  const words = text ? h("p", "analysis", prose(text)) : h("p", "hint", "It came with no analysis.");
  return panel(`Analysis of v${version}`, words, facts(known.filter(([, value]) => value)));
}

/** @param {Attempt[]} attempts */
function rejected(attempts) {
  const items = attempts.toReversed().map(({ at, by, parent, reason, mean, analysis }) => {
    const about = [when(at), by, parent && `from v${parent}`, mean !== null && `mean ${number(mean)}`];
    const said =
      analysis && h("details", "", h("summary", "", "Its analysis"), h("p", "analysis", prose(analysis)));
    return h(
      "li",
      "",
      h("p", "", prose(sentence(reason))),
      h("p", "hint", about.filter(Boolean).join(" · ")),
      said,
    );
  });
  return panel("Rejected attempts", items.length ? h("ul", "attempts", items) : h("p", "hint", "None."));
}

/** @param {Place} place */
export async function versionsTab(place) {
  const { game, path } = place;
  /** @type {{versions: Version[], attempts: Attempt[]}} */
  const { versions, attempts } = await get(`/games/${game.id}/versions`);
  const shown =
    versions.find(({ version }) => `${version}` === path[0]) ?? versions.find(({ active }) => active);
  if (!shown) {
    const train = linkButton("Train the rules", `#/games/${game.id}/train`, {
      kind: "primary",
      icon: "spark",
    });
    return empty("No versions yet", "Training writes the first, and keeps each one that beats it.", train);
  }
  const made = attempts.find(({ version }) => version === shown.version);
  return h("div", "columns", [
    h(
      "div",
      "stack",
      panel(`Score by version, in ${game.scoreLabel}`, chart(versions, shown.version)),
      await diff(game.id, shown, versions),
    ),
    h(
      "div",
      "stack",
      list(place, versions, shown),
      analysis(shown, made),
      rejected(attempts.filter(({ kept }) => !kept)),
    ),
  ]);
}
