// A wait that ends once every microtask has run.
//
// A browser drains microtasks after each listener of an event that it dispatches itself. One message with
// many listeners therefore gives many drained turns for one real task, at a tenth of the cost of a task each.

const TURNS_PER_TASK = 1024;

const channel = new MessageChannel();
const post = channel.port2.postMessage.bind(channel.port2);
let left = 0;
let ready = false;
/** @type {Promise<void> | null} */
let waiting = null;
/** @type {() => void} */
let wake;

function prepare() {
  ready = true;
  for (let i = 1; i <= TURNS_PER_TASK; i++) {
    addListener("message", (/** @type {Event} */ event) => {
      if (waiting && (i === 1 || left > 0)) {
        left = TURNS_PER_TASK - i;
        waiting = null;
        wake();
      } else {
        left = 0;
        event.stopImmediatePropagation();
      }
    });
  }
  start();
}

const addListener = channel.port1.addEventListener.bind(channel.port1);
const start = channel.port1.start.bind(channel.port1);

/** @returns {Promise<void>} */
export function turn() {
  if (!ready) prepare();
  if (!waiting) {
    if (left === 0) post(0);
    waiting = new Promise((resolve) => {
      wake = resolve;
    });
  }
  return waiting;
}

/** A turn in a task of its own, which lets the browser render and take messages. */
export function realTurn() {
  left = 0;
  return turn();
}

/** Whether a real task is due soon, so that the caller can choose the moment. */
export function turnsRunLow() {
  return left < TURNS_PER_TASK / 2;
}
