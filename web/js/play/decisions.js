// Beside the picture: the action, its probabilities, the time it took, the state and the rules.
import { get, latestOnly } from "../lib/api.js";
import { fill, h, prose, redraw, write } from "../lib/dom.js";
import { clock, number } from "../lib/format.js";
import { button, keycap } from "../parts/controls.js";
import { stateTree } from "../parts/state-tree.js";

/** @import { Action, Decision, PlayStatus } from "../types.js" */

const KEPT = 120;
const COLOURS = 6;
const MOST_BARS = 6;

/** @param {number} index */
const colourOf = (index) => `var(--series-${index % COLOURS})`;

/** Of many actions, the likeliest. @param {Action[]} actions @param {Decision} decision */
function bars(actions, { action, probabilities }) {
  const rows = actions.map(({ id, description }, index) => {
    const share = probabilities?.[index] ?? (index === action ? 1 : 0);
    return { id, description, index, share };
  });
  const likeliest = rows.toSorted((a, b) => b.share - a.share).slice(0, MOST_BARS);
  return rows
    .filter((row) => likeliest.includes(row))
    .map(({ id, description, index, share }) =>
      h("div", { class: index === action ? "chosen" : null, title: description }, [
        h("span", "name", id),
        h("span", { class: "meter", "--share": share, "--colour": colourOf(index) }),
        h("span", "figure", probabilities ? `${Math.round(share * 100)} %` : "–"),
      ]),
    );
}

export class Decisions {
  /** The one on view. @type {Decision | undefined} */
  shown;
  /** @type {Decision[]} */
  #kept = [];
  /** @type {Action[]} */
  #actions = [];
  #job = "";
  #which = h("span", "hint");
  #action = h("div", "action");
  #took = h("span", "took");
  #bars = h("div", { class: "probabilities", role: "group", "aria-label": "Probabilities" });
  #ribbon = h("div", { class: "ribbon", "aria-hidden": true });
  #slider = h("input", {
    type: "range",
    min: 0,
    max: KEPT - 1,
    "aria-label": "Earlier decisions",
    disabled: true,
  });
  #state = stateTree();
  #rules = h("div", { class: "rules", tabindex: 0, role: "group", "aria-label": "Rules" });
  element = h("aside", { class: "panel decisions", "aria-label": "Decision" });

  /** @param {HTMLElement} tool goes beside the state */
  constructor(tool) {
    const recent = h(
      "div",
      { class: "recent", title: "While it is paused or over, go back through these." },
      this.#ribbon,
      this.#slider,
    );
    fill(this.element, [
      h("div", "row spread", h("h2", "eyebrow", "Decision"), this.#which),
      h("div", "row spread", this.#action, this.#took),
      this.#bars,
      recent,
      h("div", "row spread", h("h2", "eyebrow", "State"), tool),
      this.#state.element,
      h("h2", "eyebrow", "Rules"),
      this.#rules,
    ]);
    const lookBack = latestOnly((/** @type {number} */ place) => this.#lookBack(place));
    this.#slider.addEventListener("input", () => lookBack(this.#slider.valueAsNumber));
    this.begin("");
  }

  /** @param {string} job */
  begin(job) {
    this.#job = job;
    this.#kept = [];
    this.#ribbon.replaceChildren();
    this.#show(undefined, null);
  }

  /** @param {string} game @param {number | null} version */
  async showRules(game, version) {
    const profile = version && (await get(`/games/${game}/versions/${version}`));
    if (!profile) return fill(this.#rules, h("p", "hint", "There are none until the game is trained."));
    const code = h("pre", { hidden: true }, profile.teacher);
    const words = h("p", "", prose(profile.instructions));
    const flip = button(
      "Show the code",
      () => {
        [code.hidden, words.hidden] = [words.hidden, code.hidden];
        write(flip, code.hidden ? "Show the code" : "Show the words");
      },
      { kind: "quiet small" },
    );
    fill(this.#rules, words, code, profile.teacher && flip);
  }

  /** @param {PlayStatus} status */
  hear({ decisions, actions, state, still, job }) {
    this.#actions = actions;
    this.#slider.disabled = !(still || job.ended) || !(this.#kept.length || decisions.length);
    if (!decisions.length) return;
    const fresh = decisions.slice(-KEPT);
    this.#kept = [...this.#kept, ...fresh].slice(-KEPT);
    const colour = (/** @type {Decision} */ { action, byPerson }) =>
      byPerson ? "var(--ink)" : action === null ? "var(--line)" : colourOf(action);
    this.#ribbon.append(...fresh.map((decision) => h("i", { "--colour": colour(decision) })));
    while (this.#ribbon.children.length > KEPT) this.#ribbon.firstElementChild?.remove();
    this.#slider.valueAsNumber = KEPT - 1;
    this.#show(fresh.at(-1), state);
  }

  /** @param {number} place on the ribbon, whose right end is the newest */
  async #lookBack(place) {
    const decision = this.#kept.at(place - KEPT) ?? this.#kept[0];
    const found = await get(`/plays/${this.#job}/decisions/${decision.number}`).catch(() => null);
    if (found) this.#show(decision, found.state);
  }

  /** @param {Decision | undefined} decision @param {string | null} state */
  #show(decision, state) {
    this.shown = decision;
    const action = decision && decision.action !== null ? this.#actions[decision.action] : undefined;
    const otherwise = !decision ? "None yet" : decision.byPerson ? "Yours" : "Not asked";
    write(this.#which, decision ? `no. ${number(decision.number)} at ${clock(decision.gameMs, 2)}` : "");
    write(
      this.#took,
      decision && action ? `${decision.tookMs.toFixed(decision.tookMs < 10 ? 1 : 0)} ms` : "",
    );
    redraw(this.#action, [action, otherwise], () => [
      h("strong", { class: action ? null : "hint", title: action?.description }, action?.id ?? otherwise),
      action?.keys?.map(keycap),
    ]);
    const data = decision && [decision.action, decision.probabilities?.map((share) => share.toFixed(2))];
    redraw(this.#bars, data, () => decision && bars(this.#actions, decision));
    this.#state.show(state === null ? undefined : JSON.parse(state));
  }
}
