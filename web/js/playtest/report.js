// One playtest: its totals, what each oracle says, its findings and its players.
import { post } from "../lib/api.js";
import { fill, h, prose } from "../lib/dom.js";
import { capital, clock, count, number, sentence, span } from "../lib/format.js";
import { button, linkButton, note, panel, table, tag } from "../parts/controls.js";

/**
 * @typedef {object} Finding
 * @property {string} run
 * @property {string} oracle
 * @property {string} kind
 * @property {string} message
 * @property {string | null} detail
 * @property {string | null} stack
 * @property {string | null} screenshot
 * @property {string | null} accepted
 * @property {string} player
 * @property {number} seed
 * @property {number} gameMs
 * @property {number} games
 * @property {number} inputs
 * @property {boolean} confirmed
 *
 * @typedef {object} Report
 * @property {string} id
 * @property {number} episodes
 * @property {number} steps
 * @property {number} gameMs
 * @property {number} seconds
 * @property {boolean} passed
 * @property {boolean} stopped
 * @property {Finding[]} findings
 * @property {Finding[]} accepted
 * @property {Record<string, string | null>} oracles why each could not judge
 * @property {string[]} notes
 * @property {{name: string, games: number, earliestMs: number | null}[]} milestones
 * @property {{player: string, games: number, mean: number | null, best: number | null, meanSeconds: number | null}[]} players
 */

/** @param {string} oracle */
const oracleName = (oracle) => capital(oracle.replace("-", " "));

/** @param {string} game @param {string} run @param {string | null} screenshot */
export function screenshotOf(game, run, screenshot) {
  const picture =
    screenshot && h("img", { src: `/api/games/${game}/runs/${run}/screenshot`, alt: "", loading: "lazy" });
  return h("div", "evidence", picture || h("span", "hint", "No picture"));
}

/** @param {string} game @param {Finding} finding */
function findingCard(game, finding) {
  const { run, stack, detail, accepted } = finding;
  const verdict = h("div", { class: "errors", role: "status" });
  async function recheck() {
    const { cured, finding: now, difference } = await post(`/games/${game}/runs/${run}/recheck`);
    if (cured) fill(verdict, note("good", "Cured: the replay no longer shows it."));
    else
      fill(verdict, note("warn", now.present ? "It is still there." : `There is no telling. ${difference}`));
  }
  const about = [
    `In ${count(finding.games, "game")}`,
    `here seed ${finding.seed}, ${finding.player}, at ${clock(finding.gameMs)}`,
    count(finding.inputs, "input"),
    finding.confirmed ? "confirmed in a fresh browser" : "not seen again in a fresh browser",
  ];
  return h("article", "panel finding", screenshotOf(game, run, finding.screenshot), [
    h("div", "stack", [
      h(
        "div",
        "row",
        tag(oracleName(finding.oracle), accepted === null ? "bad" : ""),
        h("span", "hint", finding.kind),
      ),
      h("h3", "", prose(finding.message)),
      accepted !== null && h("p", "", `Accepted: ${accepted}`),
      detail && h("p", "lead", prose(detail)),
      h("p", "hint", about.join(" · ")),
      stack && h("details", "", h("summary", "", "Stack trace"), h("pre", "", stack)),
      h("div", "row", [
        linkButton("Open the replay", `#/games/${game}/runs/${run}`, { kind: "small", icon: "play" }),
        button("Is it cured?", recheck, { kind: "small", errors: verdict }),
      ]),
      verdict,
    ]),
  ]);
}

/** @param {Report} report */
function oracles({ oracles, findings }) {
  return Object.entries(oracles).map(([oracle, gap]) => {
    const found = findings.filter((finding) => finding.oracle === oracle).length;
    const mark = found
      ? tag(count(found, "finding"), "bad")
      : gap
        ? tag("Could not judge")
        : tag("Nothing found", "good");
    return h(
      "li",
      "",
      h("div", "row spread", oracleName(oracle), mark),
      gap && h("p", "hint", prose(sentence(gap))),
    );
  });
}

/** @param {string} game @param {Report} report @param {HTMLElement} history */
export function reportView(game, report, history) {
  const { findings, passed, stopped, players, milestones, notes } = report;
  const headline = findings.length
    ? count(findings.length, "finding")
    : passed
      ? "Nothing found"
      : "Some games failed";
  const totals = `${count(report.episodes, "game")} and ${count(report.steps, "step")}: ${span(report.gameMs / 1000)} of play in ${span(report.seconds)}${stopped ? ", until it was stopped" : ""}.`;
  const download = linkButton("Download the report", `/api/games/${game}/playtests/${report.id}/html`, {
    icon: "download",
  });
  const heading = h(
    "div",
    "panel verdict",
    h("div", "row", h("h2", `grow ${passed ? "good" : "bad"}`, headline), history, download),
    h("p", "lead", totals),
  );
  const played = players.map((it) => [
    it.player,
    number(it.games),
    number(it.mean),
    number(it.best),
    it.meanSeconds === null ? "–" : clock(it.meanSeconds * 1000),
  ]);
  const reached = milestones.map((it) => [
    it.name,
    number(it.games),
    it.earliestMs === null ? "Never" : clock(it.earliestMs),
  ]);
  return {
    main: [
      heading,
      ...[...findings, ...report.accepted].map((finding) => findingCard(game, finding)),
      h("div", "panel flush", table(["Player", "#Games", "#Mean", "#Best", "#Mean length"], played)),
    ],
    side: [
      panel("Oracles", h("ul", "oracles", oracles(report)), ...notes.map((text) => note("plain", text))),
      reached.length > 0 && h("div", "panel flush", table(["Milestone", "#Games", "#Earliest"], reached)),
    ],
  };
}
