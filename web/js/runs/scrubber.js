// Moves through a run. A step's picture and its state are always shown together.
import { get, latestOnly, messageOf, post, request, sleep } from "../lib/api.js";
import { fill, h, redraw, svg, write } from "../lib/dom.js";
import { clock, number } from "../lib/format.js";
import { openCase } from "../parts/case-dialog.js";
import { button, iconButton, keycap, note, spinner } from "../parts/controls.js";
import { stateTree } from "../parts/state-tree.js";
import { thumbnail } from "../parts/thumbnail.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Action, Game, Point } from "../types.js" */
/**
 * @typedef {object} Reel
 * @property {boolean} ready
 * @property {string | null} error
 * @property {string | null} difference
 * @property {number} steps
 * @property {number[]} stops
 * @property {(number | null)[]} scores at the stops
 * @property {number} filmed
 * @property {Action[] | null} actions null without a version, when the raw frame stands in for the state
 * @typedef {{step: number, gameMs: number, score: number | null, state: unknown, keys: string[], pointer: Point | null, verbs: {name: string, args?: unknown[]}[], action: string | null}} Moment
 */

const POLL_MS = 300;

/** @param {Reel} reel */
function scoreCurve({ stops, scores, steps }) {
  const values = scores.map((score) => score ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(1e-9, ...values)];
  const points = stops.map(
    (step, n) => `${step / Math.max(1, steps - 1)},${(high - values[n]) / (high - low)}`,
  );
  const attributes = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true };
  return svg(
    "svg",
    attributes,
    svg("polygon", { points: `0,1 ${points.join(" ")} 1,1` }),
    svg("polyline", { points: points.join(" ") }),
  );
}

/** @param {Moment} moment */
function input({ action, keys, pointer, verbs }) {
  const calls = verbs.map(({ name, args = [] }) =>
    h("code", "", `${name}(${JSON.stringify(args).slice(1, -1)})`),
  );
  const place = pointer && h("span", "hint", `pointer at ${pointer.x.toFixed(2)}, ${pointer.y.toFixed(2)}`);
  const name = action ?? (keys.length || pointer || verbs.length ? null : "No input");
  return [name && h("strong", "", name), keys.map(keycap), calls, place];
}

/** @param {string} path the run's route @param {Game} game @param {Child} heading @param {AbortSignal} signal @param {boolean} atEnd */
export function scrubber(path, game, heading, signal, atEnd) {
  const canvas = h("canvas", { role: "img", "aria-label": "The game at this step", hidden: true });
  const [overlay, problems, curve] = [h("div", "overlay"), h("div", "errors"), h("div", "curve")];
  const screen = h("div", "screen", thumbnail(game), canvas, overlay);
  const slider = h("input", {
    type: "range",
    min: 0,
    max: 0,
    value: 0,
    disabled: true,
    "aria-label": "Step",
  });
  const [which, time, score, action] = [h("span", "hint"), h("span"), h("strong"), h("div", "action")];
  const [state, stateTitle] = [stateTree(), h("h2", "eyebrow", "State")];
  /** @type {Reel | undefined} */
  let reel;
  let dragging = false;
  /** @type {Moment | undefined} */
  let shown;
  const saveCase = () =>
    shown && reel?.actions && openCase(game.id, `${path}/reel/${shown.step}`, reel.actions, shown.action);
  const save = button("Save as a case", saveCase, {
    kind: "quiet tiny",
    icon: "star",
    attributes: { disabled: true },
  });

  /** @param {string} showing @param {Child} child */
  function cover(showing, child) {
    screen.dataset.showing = showing;
    redraw(overlay, showing, () => child);
  }

  /** @param {number} step */
  async function fetchAndShow(step) {
    const [moment, picture] = await Promise.all([
      /** @type {Promise<Moment>} */ (get(`${path}/reel/${step}`)),
      request("GET", `${path}/reel/${step}/picture`).then(async (answer) =>
        createImageBitmap(await answer.blob()),
      ),
    ]);
    Object.assign(canvas, { width: picture.width, height: picture.height, hidden: false });
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
    write(which, `step ${number(step)} of ${number(Number(slider.max))}`);
    write(time, clock(moment.gameMs, 2));
    write(score, number(moment.score));
    fill(action, input(moment));
    state.show(moment.state);
    shown = moment;
    save.disabled = !reel?.actions;
  }

  const show = latestOnly(async (/** @type {number} */ step) => {
    if (!canvas.hidden) cover("seeking", h("span", "badge late", spinner(), "Filming this step"));
    try {
      await fetchAndShow(step);
      cover("game", null);
    } catch (error) {
      cover("game", null);
      fill(problems, note("bad", messageOf(error)));
    }
  });

  /** While the slider is dragged, the nearest step that has its picture stands in. */
  function seek() {
    const wanted = slider.valueAsNumber;
    const filmed = dragging && reel ? reel.stops.slice(0, Math.max(1, reel.filmed)) : [wanted];
    show(filmed.reduce((best, step) => (Math.abs(step - wanted) < Math.abs(best - wanted) ? step : best)));
  }

  /** @param {number} by */
  function nudge(by) {
    slider.valueAsNumber += by;
    if (reel?.ready) seek();
  }

  async function develop() {
    cover(
      "message",
      h("div", "sheet result", spinner(), h("p", "hint", "Playing the run again, to see each step")),
    );
    for (let found = await post(`${path}/reel`); !signal.aborted; found = await get(`${path}/reel`)) {
      const opening = found.ready && !reel?.ready;
      reel = /** @type {Reel} */ (found);
      if (reel.error) throw new Error(reel.error);
      if (opening) {
        Object.assign(slider, { max: reel.steps - 1, disabled: false, value: atEnd ? reel.steps - 1 : 0 });
        fill(curve, scoreCurve(reel));
        fill(
          problems,
          reel.difference && note("warn", `This is not quite the game that was played. ${reel.difference}`),
        );
        write(stateTitle, reel.actions ? "State" : "Raw frame");
        slider.focus({ preventScroll: true });
      }
      if (reel.filmed && canvas.hidden) seek();
      curve.style.setProperty("--filmed", `${reel.filmed / Math.max(1, reel.stops.length)}`);
      if (reel.ready && reel.filmed === reel.stops.length) return;
      await sleep(POLL_MS);
    }
  }

  slider.addEventListener("input", seek);
  slider.addEventListener("pointerdown", () => {
    dragging = true;
  });
  const drop = () => {
    if (!dragging) return;
    dragging = false;
    seek();
  };
  addEventListener("pointerup", drop, { signal });
  develop().catch((error) => {
    cover("game", null);
    fill(problems, note("bad", messageOf(error)));
  });

  const transport = h("div", "transport", [
    iconButton("back", "One step back", () => nudge(-1)),
    iconButton("step", "One step on", () => nudge(1)),
    h("div", "track", curve, slider),
    h("div", "readout", time, h("span", "score", score, ` ${game.scoreLabel}`)),
  ]);
  const side = h("aside", { class: "panel decisions", "aria-label": "Step" }, [
    h("div", "row spread", h("h2", "eyebrow", "Input"), which),
    action,
    h("div", "row spread", stateTitle, save),
    state.element,
  ]);
  return h(
    "div",
    "theatre",
    h("div", "stack", heading, problems, h("div", "viewer", screen, transport)),
    side,
  );
}
