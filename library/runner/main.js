import { Renderer } from "./render.js";
import { STEP_MS, World } from "./world.js";

/** After a stall the game slows down rather than running ahead unseen. */
const LONGEST_FRAME_MS = 100;
const JUMP_KEYS = ["Space", "ArrowUp", "KeyW", "TouchHigh"];
const DUCK_KEYS = ["ArrowDown", "KeyS", "TouchLow"];

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("view"));
const game = new World();
const renderer = new Renderer(canvas);
Object.assign(window, { game });

/** @type {Set<string>} */
const held = new Set();
let pressed = false;

/** @param {string} key */
function press(key) {
  if (JUMP_KEYS.includes(key) && !held.has(key)) pressed = true;
  held.add(key);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || ![...JUMP_KEYS, ...DUCK_KEYS].includes(event.code)) return;
  event.preventDefault();
  press(event.code);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => held.clear());
addEventListener("pointerdown", (event) => {
  const box = canvas.getBoundingClientRect();
  const low = event.clientY > box.top + 0.75 * box.height;
  press(low && game.mode === "running" ? "TouchLow" : "TouchHigh");
});
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    held.delete("TouchHigh");
    held.delete("TouchLow");
  });
}

/** @type {number | undefined} */
let lastTime;
let unspentMs = 0;

/** @param {number} time */
function frame(time) {
  unspentMs += Math.min(time - (lastTime ?? time), LONGEST_FRAME_MS);
  lastTime = time;
  for (; unspentMs >= STEP_MS; unspentMs -= STEP_MS) {
    const jump = JUMP_KEYS.some((key) => held.has(key));
    const duck = DUCK_KEYS.some((key) => held.has(key));
    game.step({ jump, duck, pressed });
    pressed = false;
  }
  renderer.draw(game, unspentMs / STEP_MS);
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
