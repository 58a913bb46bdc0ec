// The library: a card for each game.
import { activity, isRunning } from "./lib/activity.js";
import { get } from "./lib/api.js";
import { h, redraw } from "./lib/dom.js";
import { engineName, number } from "./lib/format.js";
import { icon } from "./lib/icons.js";
import { linkButton, note, spinner, tag } from "./parts/controls.js";
import { doing } from "./parts/job-words.js";
import { thumbnail } from "./parts/thumbnail.js";

/** @import { Card } from "./types.js" */

/** @param {Card} game */
function standing({ mean, randomMean, activeVersion, scoreLabel }) {
  if (mean === null) return h("p", "standing hint", activeVersion ? "Not measured yet." : "Not trained yet.");
  const top = Math.max(mean, randomMean ?? 0, 1e-9);
  /** @param {string} name @param {number} value @param {string} kind */
  const bar = (name, value, kind) => [
    h("span", "hint", name),
    h("span", { class: `meter ${kind}`, "--share": Math.max(0, value) / top }),
    h("span", `figure ${kind}`, number(value)),
  ];
  const bars = [
    bar(`v${activeVersion}`, mean, "ours"),
    randomMean !== null && bar("Random", randomMean, "random"),
  ];
  return h("div", { class: "standing bars", title: `Mean score, in ${scoreLabel}` }, bars);
}

/** @param {Card} game @param {AbortSignal} signal */
function card(game, signal) {
  const busy = h("span", "busy");
  activity.watch(() => {
    const job = activity.jobs.find((job) => job.game === game.id && isRunning(job));
    redraw(busy, job?.id, () => job && [spinner(), doing(job)]);
  }, signal);
  const ratio = game.mean && game.randomMean && game.randomMean > 0 ? game.mean / game.randomMean : 0;
  const engines = game.ready.map((engine) => tag(engineName(engine), "good"));
  return h("a", { class: "card", href: `#/games/${game.id}/play` }, [
    h("div", "cover", thumbnail(game), busy),
    h("div", "card-body", [
      h(
        "div",
        "row spread",
        h("h2", "", game.name),
        ratio > 0 && h("span", "ratio", `${number(ratio)}× random`),
      ),
      h("p", "about", game.description),
      standing(game),
      h(
        "div",
        "row engines",
        engines.length ? engines : tag("No engine is ready"),
        h("span", "hint source", game.source),
      ),
    ]),
  ]);
}

/** @param {AbortSignal} signal */
export async function library(signal) {
  /** @type {{games: Card[], broken: Record<string, string>}} */
  const { games, broken } = await get("/games");
  // Games that need no network come first.
  const ordered = games.toSorted((a, b) => Number(b.offline) - Number(a.offline));
  const invitation = h("a", { class: "card invitation", href: "#/add" }, [
    icon("plus"),
    h("strong", "", "Add your own"),
    h("span", "hint", "Any address, folder or HTML file"),
  ]);
  return h("div", "page stack loose", [
    h("div", "row spread", [
      h(
        "div",
        "",
        h("h1", "", "Library"),
        h("p", "lead", "Watch a game being played, or add one and train it."),
      ),
      linkButton("Add game", "#/add", { kind: "primary", icon: "plus" }),
    ]),
    Object.entries(broken).map(([id, problem]) => note("bad", `${id} cannot be read. ${problem}`)),
    h("div", "cards", ...ordered.map((game) => card(game, signal)), invitation),
  ]);
}
