// Step 2: how the game gets past its title, with a picture of where that leads.
import { activity, isRunning } from "../lib/activity.js";
import { latestOnly, messageOf, request } from "../lib/api.js";
import { fill, h, write } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { recall, remember } from "../lib/memory.js";
import { button, choices, field, iconButton, note, spinner } from "../parts/controls.js";
import { clickMove, describe, keyMove, keysOf, movesOf, pointOf, waitMove } from "./moves.js";

/** @import { Draft, Point } from "../types.js" */
/** @import { Move } from "./moves.js" */
/** @import { Desk, Sheet } from "./wizard.js" */

const MAX_MOVES = 20;
const NUDGE = 0.02;
/** @type {[string, string, string][]} */
const WAYS = [
  ["itself", "By itself", "It runs once it has loaded."],
  ["keys", "By keys", "Such as Enter on a title."],
  ["clicks", "By clicks", "Placed on the picture."],
];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A picture on which the mouse, or the arrows and Enter, place a click. @param {(point: Point) => void} onPlace */
function clickPad(onPlace) {
  const image = h("img", { alt: "The game after these steps" });
  const [marks, cross] = [h("span"), h("span", "cross")];
  const label = "Place a click. The arrow keys aim, and Enter places it.";
  const element = h(
    "button",
    { type: "button", class: "click-pad", "aria-label": label, hidden: true },
    image,
    marks,
    cross,
  );
  let aim = { x: 0.5, y: 0.5 };
  /** @param {number} x @param {number} y */
  function aimAt(x, y) {
    const fit = (/** @type {number} */ value) => Math.round(Math.min(1, Math.max(0, value)) * 1000) / 1000;
    aim = { x: fit(x), y: fit(y) };
    for (const [name, value] of Object.entries(aim)) cross.style.setProperty(`--${name}`, `${value}`);
  }
  element.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    aimAt(aim.x + NUDGE * ARROWS[event.key][0], aim.y + NUDGE * ARROWS[event.key][1]);
  });
  element.addEventListener("click", (event) => {
    const box = image.getBoundingClientRect();
    if (event.detail) aimAt((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    onPlace(aim);
  });
  return { element, image, marks };
}

/** @param {(code: string) => void} onKey */
function keyCatcher(onKey) {
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (["Tab", "Shift", "Control", "Alt", "Meta"].includes(event.key) || event.ctrlKey || event.metaKey)
      return;
    event.preventDefault();
    if (!event.repeat) onKey(event.code);
  }
  return field(
    "Add a key",
    h("input", { placeholder: "Click here, then press it", readonly: true, onkeydown }),
  );
}

/** @param {Move[]} moves */
const wayOf = (moves) =>
  moves.some(pointOf) ? "clicks" : moves.some((move) => keysOf(move).length) ? "keys" : "itself";

/** @param {Desk} desk @returns {Sheet} */
export function startStep(desk) {
  const draft = () => /** @type {Draft} */ (desk.draft);
  const [path, key] = [`/drafts/${draft().id}`, `start/${draft().id}`];
  const found = () => movesOf(draft().definition?.start ?? []);
  let moves = recall(key, found());
  let shown = "";
  const way = choices("How does it start?", WAYS, wayOf(moves));
  const [list, caption, problem] = [
    h("ol", "moves"),
    h("p", { class: "hint row", role: "status" }),
    h("div", "errors"),
  ];
  const add = (/** @type {Move} */ move) => moves.length < MAX_MOVES && change([...moves, move]);
  const pad = clickPad((point) => add(clickMove(point)));
  const catcher = keyCatcher((code) => add(keyMove(code)));

  const preview = latestOnly(async (/** @type {Move[]} */ wanted) => {
    fill(caption, spinner(), "Trying this start");
    try {
      const picture = await (await request("POST", `${path}/preview`, { start: wanted.flat() })).blob();
      URL.revokeObjectURL(pad.image.src);
      pad.image.src = URL.createObjectURL(picture);
      await pad.image.decode();
      pad.element.hidden = false;
      shown = JSON.stringify(wanted);
      problem.replaceChildren();
      write(
        caption,
        `The game after ${wanted.length ? count(wanted.length, "step") : "loading"}. It should be in play.`,
      );
    } catch (error) {
      fill(problem, note("bad", messageOf(error)));
      caption.replaceChildren();
    }
    desk.recheck();
  });

  function draw() {
    const remove = (/** @type {number} */ index) =>
      iconButton("close", `Remove step ${index + 1}`, () => change(moves.toSpliced(index, 1)));
    fill(
      list,
      ...moves.map((move, index) => h("li", "", h("span", "mark", index + 1), describe(move), remove(index))),
    );
    const mark = (/** @type {Point | null} */ point, /** @type {number} */ index) =>
      point && h("span", { class: "mark", "--x": point.x, "--y": point.y }, index + 1);
    fill(pad.marks, moves.map(pointOf).map(mark));
    pad.element.disabled = way.value() !== "clicks";
    catcher.hidden = way.value() !== "keys";
    if (JSON.stringify(moves) !== shown) preview(moves);
    desk.recheck();
  }

  /** @param {Move[]} changed */
  function change(changed) {
    moves = changed;
    remember(key, moves);
    draw();
  }

  way.element.addEventListener("change", () => (way.value() === "itself" ? change([]) : draw()));
  desk.signal.addEventListener("abort", () => URL.revokeObjectURL(pad.image.src));
  draw();
  desk.watch(() => {
    // The trainer may find another start meanwhile. It never replaces the person's own.
    if (recall(key, null) !== null || JSON.stringify(moves) === JSON.stringify(found())) return;
    moves = found();
    way.choose(wayOf(moves));
    draw();
  });
  const waiting = h(
    "div",
    "row",
    button("Wait a second more", () => add(waitMove()), { kind: "small", icon: "plus" }),
  );
  return {
    body: h(
      "div",
      "halves start",
      h("div", "stack", way.element, list, catcher, waiting, problem),
      h("div", "stack", h("div", "pad-place", pad.element), caption),
    ),
    waitingFor() {
      if (isRunning(draft().probing)) return "Waiting for the probe to finish.";
      if (way.value() === "keys" && !moves.some((move) => keysOf(move).length))
        return "Waiting for a key to be added.";
      if (way.value() === "clicks" && !moves.some(pointOf)) return "Waiting for a click on the picture.";
      return shown !== JSON.stringify(moves) && "Waiting for a picture of this start.";
    },
    async next() {
      const edited = recall(key, null) !== null && JSON.stringify(moves) !== JSON.stringify(found());
      if (!edited && draft().probing.state === "done") return;
      await request("PUT", `${path}/start`, { start: moves.flat() });
      await activity.refresh();
    },
  };
}
