// The game's picture, and what lies over it before the first frame and after the last.
import { h, prose, redraw } from "../lib/dom.js";
import { clock, count, ending, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { keycap, linkButton, spinner } from "../parts/controls.js";
import { thumbnail } from "../parts/thumbnail.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Game, PlayStatus } from "../types.js" */

const START_UP = [
  ["launching", "Starting the browser"],
  ["opening", "Loading the page"],
  ["booting", "Letting the game boot"],
  ["starting", "Pressing its start"],
  ["playing", "Waiting for the first frame"],
];

/** @param {PlayStatus} status @param {string | null} failure */
function startUp({ phases, now, job }, failure) {
  const steps = START_UP.map(([name, label]) => {
    const index = phases.findIndex((phase) => phase.name === name);
    if (index < 0) return h("li", "ahead", h("span", "sign"), label);
    const next = phases[index + 1];
    const seconds = (next?.began ?? job.ended ?? now) - phases[index].began;
    const sign = next ? icon("check") : failure ? icon("close") : spinner();
    const time = h("span", "time", `${Math.max(0, seconds).toFixed(1)} s`);
    return h("li", next ? "passed" : failure ? "failed" : "current", h("span", "sign", sign), label, time);
  });
  const why = failure && h("p", { class: "why", role: "alert" }, prose(failure));
  return h(
    "div",
    "sheet",
    h("h2", "", failure ? "The game did not start" : "Starting"),
    h("ol", "start-up", steps),
    why,
  );
}

/** @param {Game} game @param {PlayStatus} status */
function result(game, { job }) {
  const episode = job.report?.episodes[0];
  const problem = job.error ?? episode?.error ?? job.report?.pageChanged;
  const run = job.report?.run;
  return h("div", { class: "sheet result", role: "status" }, [
    h("h2", "", ending(episode?.ended ?? (job.error ? "error" : "stopped"))),
    episode && h("p", "final", h("strong", "", number(episode.score)), ` ${game.scoreLabel}`),
    episode &&
      h(
        "p",
        "hint",
        `${clock(episode.gameMs)} of play · ${count(episode.steps, "decision")} · seed ${episode.seed}`,
      ),
    problem && h("p", "why", prose(problem)),
    run && linkButton("Open the run", `#/games/${game.id}/runs/${run}`),
  ]);
}

/** @param {Game} game */
export function stage(game) {
  const canvas = h("canvas", { role: "img", "aria-label": "The game", hidden: true });
  const screen = /** @type {ImageBitmapRenderingContext} */ (canvas.getContext("bitmaprenderer"));
  const overlay = h("div", "overlay");
  const element = h("div", { class: "screen", tabindex: -1 }, thumbnail(game), canvas, overlay);

  /** @param {string} kind @param {unknown} data @param {() => Child} draw */
  function cover(kind, data, draw) {
    element.dataset.showing = kind;
    redraw(overlay, [kind, data], draw);
  }

  return {
    element,
    canvas,

    /** @param {ImageBitmap} picture */
    paint(picture) {
      if (canvas.width !== picture.width || canvas.height !== picture.height)
        Object.assign(canvas, { width: picture.width, height: picture.height });
      screen.transferFromImageBitmap(picture);
      canvas.hidden = false;
    },

    /** @param {PlayStatus} status */
    show(status) {
      const { job, phases, paused, takenOver } = status;
      const began = phases.some(({ name }) => name === "playing");
      if (job.error && !began) cover("failure", job.id, () => startUp(status, job.error));
      else if (job.ended) cover("result", job.id, () => result(game, status));
      else if (canvas.hidden) cover("start-up", status.now, () => startUp(status, null));
      else
        cover(takenOver ? "person" : "game", paused, () => [
          paused && h("span", "badge", icon("pause"), "Paused"),
          takenOver && h("span", "badge yours", "You have the controls.", keycap("`"), "gives them back."),
        ]);
    },

    /** @param {string} title @param {string} text */
    say(title, text) {
      cover("message", title, () =>
        h("div", "sheet result", h("h2", "", title), h("p", "hint", prose(text))),
      );
    },
  };
}
