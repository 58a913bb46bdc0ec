/**
 * @typedef {object} Timer
 * @property {number} at when it is due
 * @property {number} id breaks ties: the older timer runs first
 * @property {number} depth how many tasks led to it in a row
 * @property {() => void} run
 * @property {number} index its place in the heap, or -1
 */

/** @param {Timer} a @param {Timer} b */
function before(a, b) {
  return a.at < b.at || (a.at === b.at && a.id < b.id);
}

/** Timers as a binary heap, the next one first. */
export class TimerQueue {
  /** @type {Timer[]} */
  #heap = [];

  /** @returns {Timer | undefined} */
  get first() {
    return this.#heap[0];
  }

  get all() {
    return [...this.#heap];
  }

  /** @param {Timer} timer */
  add(timer) {
    this.#heap.push(timer);
    this.#place(timer, this.#heap.length - 1);
  }

  /** @param {Timer} timer */
  remove(timer) {
    if (timer.index < 0) return;
    const last = /** @type {Timer} */ (this.#heap.pop());
    if (last !== timer) this.#place(last, timer.index);
    timer.index = -1;
  }

  /** Moves a timer from a vacant place to where it belongs. @param {Timer} timer @param {number} vacant */
  #place(timer, vacant) {
    const heap = this.#heap;
    let index = vacant;
    for (;;) {
      let other = (index - 1) >> 1;
      if (index === 0 || !before(timer, heap[other])) {
        other = 2 * index + 1;
        if (other + 1 < heap.length && before(heap[other + 1], heap[other])) other++;
        if (other >= heap.length || !before(heap[other], timer)) break;
      }
      heap[index] = heap[other];
      heap[index].index = index;
      index = other;
    }
    heap[index] = timer;
    timer.index = index;
  }
}
