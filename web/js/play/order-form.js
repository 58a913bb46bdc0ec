// What to play: the engine, the clock, the version, the seed and the length.

import { busyReason, gate } from "../game/gate.js";
import { numberIn } from "../game/train-fields.js";
import { activity } from "../lib/activity.js";
import { h } from "../lib/dom.js";
import { engineName } from "../lib/format.js";
import { recall, remember } from "../lib/memory.js";
import { errorPlace, field, form, setOptions, submitButton } from "../parts/controls.js";

/** @import { Place } from "../game/page.js" */
/** @import { Game, Job } from "../types.js" */

const MAX_SEED = 2147483646;

/** @param {Game} game @param {string | undefined} last */
function firstEngine({ definition, ready, clocks }, last) {
  if (last && clocks.some(({ engine }) => engine === last)) return last;
  const wanted = [definition.preferredConfig?.engine, definition.preferredEngine, ...ready];
  return wanted.find((engine) => engine && ready.includes(engine)) ?? "random";
}

/** @param {Place} place @param {(job: Job) => void} onStart */
export function orderForm({ game, signal }, onStart) {
  const key = `play/${game.id}/${game.activeVersion}`;
  const last = recall(key, /** @type {Record<string, string>} */ ({}));
  const [engine, clock, version] = [h("select"), h("select"), h("select")];
  const seed = h("input", { type: "number", min: 0, max: MAX_SEED, placeholder: "Random", value: last.seed });
  const budget = game.definition.budgets.gameSeconds;
  const seconds = h("input", {
    type: "number",
    min: 0.1,
    max: 86400,
    step: "any",
    placeholder: budget,
    value: last.seconds,
  });
  const [play, errors] = [submitButton("Play", "play"), errorPlace()];
  const { reason, block } = gate(play);
  const offers = () => game.clocks.filter((offer) => offer.engine === engine.value);

  /** @param {string} wanted */
  function offerClocks(wanted) {
    /** @type {[string, string][]} */
    const options = offers().map(({ live }) => (live ? ["live", "Real time"] : ["paused", "Game waits"]));
    setOptions(clock, options, wanted);
  }

  /** @param {string} [wanted] by default, the config's */
  function offerVersions(wanted) {
    const offer = offers().find(({ live }) => live === (clock.value === "live"));
    /** @type {[string, string][]} */
    const options = game.versions.map((it) => [
      `${it.version}`,
      `v${it.version}${it.active ? " (active)" : ""}`,
    ]);
    setOptions(
      version,
      options.length ? options.reverse() : [["", "None yet"]],
      wanted ?? `${offer?.version}`,
    );
    version.disabled = !options.length;
  }

  function check() {
    const playing = activity.latest(game.id, ["play"])?.ended === null;
    block(game.obstacles[version.value][engine.value] ?? busyReason(game.id));
    reason.hidden = playing;
  }

  async function start() {
    const fields = { engine, clock, version, seed, seconds };
    remember(key, Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value])));
    const order = {
      engine: engine.value,
      live: clock.value === "live",
      version: Number(version.value) || null,
    };
    onStart(
      await activity.order(`/games/${game.id}/play`, {
        ...order,
        seed: numberIn(seed),
        seconds: numberIn(seconds),
      }),
    );
  }

  const usable = (/** @type {string} */ name) => Object.values(game.obstacles).some((found) => !found[name]);
  /** @type {[string, string][]} */
  const engines = [...new Set(game.clocks.map((offer) => offer.engine))].map((name) => [
    name,
    engineName(name) + (usable(name) ? "" : " (not ready)"),
  ]);
  setOptions(engine, engines, firstEngine(game, last.engine));
  offerClocks(last.clock ?? (game.definition.preferredConfig?.live ? "live" : "paused"));
  offerVersions(last.version);
  engine.addEventListener("change", () => offerClocks(clock.value));
  for (const select of [engine, clock]) select.addEventListener("change", () => offerVersions());
  activity.watch(check, signal);

  const fields = [
    field("Engine", engine),
    field("Clock", clock),
    field("Version", version),
    field("Seed", seed),
    field("Seconds", seconds),
  ];
  const element = form("order", start, errors, h("div", "order-fields", fields, play), reason, errors);
  element.addEventListener("change", check);
  return element;
}
