// The Play tab: starts a game, or joins the one that is running, and controls it.
import { activity } from "../lib/activity.js";
import { post } from "../lib/api.js";
import { h, isTyping, redraw, write } from "../lib/dom.js";
import { clock, number } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { openCase } from "../parts/case-dialog.js";
import { button, keycap } from "../parts/controls.js";
import { Connection } from "./connection.js";
import { Decisions } from "./decisions.js";
import { openFlag } from "./flag-dialog.js";
import { captureHands } from "./hands.js";
import { orderForm } from "./order-form.js";
import { stage } from "./stage.js";

/** @import { Place } from "../game/page.js" */
/** @import { Job, PlayStatus } from "../types.js" */

class Theatre {
  /** @type {Connection | undefined} */
  #connection;
  /** @type {PlayStatus | undefined} */
  #status;
  /** While the person has the controls. @type {AbortController | undefined} */
  #hands;
  #job = "";
  #game;
  #stage;
  #save = button("Save as a case", () => this.#saveCase(), { kind: "quiet tiny", icon: "star" });
  #decisions = new Decisions(this.#save);
  #score = h("strong");
  #time = h("span");
  #bar = h("progress", { value: 0, "aria-label": "Game time" });
  #pause = this.#control("Pause", "pause", "Space", () =>
    this.#command(this.#status?.paused ? "resume" : "pause"),
  );
  #step = this.#control("Step", "step", ".", () => this.#command("step"));
  #stop = this.#control("Stop", "stop", null, () => activity.order(`/jobs/${this.#job}/stop`));
  #takeOver = this.#control("Take over", "hands", "`", () => this.#handOver(!this.#hands));
  #flag = this.#control("Flag", "flag", "Shift+F", () => this.#whilePaused(() => openFlag(this.#job)));

  /** @param {Place} place */
  constructor(place) {
    const { game, signal } = place;
    this.#game = game;
    this.#stage = stage(game);
    this.#stage.say(
      "Ready when you are",
      "Play shows the game at its own speed, with each decision beside it.",
    );
    const form = orderForm(place, (job) => {
      this.#join(job);
      this.#stage.element.focus({ preventScroll: true });
    });
    const readout = h("div", "readout", this.#time, h("span", "score", this.#score, ` ${game.scoreLabel}`));
    const transport = h(
      "div",
      "transport",
      this.#pause,
      this.#step,
      this.#stop,
      this.#takeOver,
      this.#flag,
      readout,
    );
    const viewer = h("div", "viewer", this.#stage.element, this.#bar, transport);
    this.element = h("div", "theatre", h("div", "stack", form, viewer), this.#decisions.element);
    this.#showControls();
    // Ahead of `captureHands`, which leaves alone what has been used here.
    addEventListener("keydown", (event) => this.#shortcut(event), { signal, capture: true });
    signal.addEventListener("abort", () => this.#leave());
    const last = activity.latest(game.id, ["play"]);
    if (last) this.#join(last);
    else this.#decisions.showRules(game.id, game.activeVersion);
  }

  /** @param {string} label @param {import("../lib/icons.js").IconName} name @param {string | null} key @param {() => unknown} work */
  #control(label, name, key, work) {
    return button(label, work, {
      kind: "small",
      icon: name,
      attributes: { title: key && `Shortcut: ${key}` },
    });
  }

  /** @param {string} command */
  #command(command) {
    return post(`/plays/${this.#job}/${command}`);
  }

  /** The game stands still for as long as the dialog is open. @param {() => HTMLDialogElement} open */
  async #whilePaused(open) {
    const moving = this.#status?.job.state === "running" && !this.#status.paused;
    const pausing = moving && this.#command("pause").catch(() => null);
    open().addEventListener("close", async () => {
      if (await pausing) await this.#command("resume").catch(() => null);
    });
  }

  #saveCase() {
    const [decision, actions] = [this.#decisions.shown, this.#status?.actions];
    if (!decision || !actions) return;
    const route = `/plays/${this.#job}/decisions/${decision.number}`;
    return this.#whilePaused(() =>
      openCase(this.#game.id, route, actions, actions[decision.action ?? -1]?.id),
    );
  }

  /** @param {Job} job */
  #join(job) {
    this.#leave();
    this.#job = job.id;
    this.#stage.canvas.hidden = true;
    this.#decisions.begin(job.id);
    this.#decisions.showRules(this.#game.id, job.order.version);
    this.#connection = new Connection(job.id, {
      frame: (picture) => {
        this.#stage.paint(picture);
        if (this.#status) this.#stage.show(this.#status);
      },
      status: (status) => this.#hear(status),
      lost: () => {
        if (this.#status?.job.ended) return;
        this.#leave();
        this.#stage.say(
          "The connection is lost",
          "If the server still runs, reload the page to go on watching.",
        );
        this.#showControls();
      },
    });
  }

  #leave() {
    this.#handOver(false);
    this.#connection?.close();
    this.#status = undefined;
  }

  /** @param {PlayStatus} status */
  #hear(status) {
    this.#status = status;
    if (status.job.ended) {
      this.#handOver(false);
      activity.refresh();
    }
    this.#stage.show(status);
    this.#decisions.hear(status);
    this.#showControls();
  }

  #showControls() {
    const status = this.#status;
    const running = status?.job.state === "running";
    for (const control of [this.#pause, this.#step, this.#stop, this.#takeOver]) control.disabled = !running;
    this.#flag.disabled = !(status && this.#decisions.shown);
    this.#save.disabled = this.#flag.disabled || !status?.job.order.version;
    const paused = running && status.paused;
    redraw(this.#pause, paused, () => (paused ? [icon("play"), "Resume"] : [icon("pause"), "Pause"]));
    const yours = Boolean(this.#hands);
    redraw(this.#takeOver, yours, () => [icon("hands"), yours ? "Hand back" : "Take over", keycap("`")]);
    const budgetMs = 1000 * (status?.job.order.seconds ?? this.#game.definition.budgets.gameSeconds);
    write(this.#time, `${clock(status?.gameMs ?? 0)} / ${clock(budgetMs)}`);
    write(this.#score, number(status?.score ?? 0));
    this.#bar.value = (status?.gameMs ?? 0) / budgetMs;
  }

  /** @param {boolean} toPerson */
  #handOver(toPerson) {
    if (toPerson === Boolean(this.#hands)) return;
    this.#hands?.abort();
    this.#hands = toPerson ? new AbortController() : undefined;
    this.#connection?.send({ takeOver: toPerson });
    if (!this.#hands) return;
    captureHands(this.#stage.canvas, (hands) => this.#connection?.send({ hands }), this.#hands.signal);
    this.#stage.element.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #shortcut(event) {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    const onAControl = event.target instanceof Element && event.target.closest("button, summary");
    /** @type {Record<string, HTMLButtonElement | null>} */
    const watching = { Space: onAControl ? null : this.#pause, Period: this.#step };
    /** @type {Record<string, HTMLButtonElement | null>} */
    const always = { Backquote: this.#takeOver, KeyF: event.shiftKey ? this.#flag : null };
    const control = always[event.code] ?? (this.#hands ? null : watching[event.code]);
    if (!control || control.disabled) return;
    event.preventDefault();
    if (!event.repeat || control === this.#step) control.click();
  }
}

/** @param {Place} place */
export const playTab = (place) => new Theatre(place).element;
