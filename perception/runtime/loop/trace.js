// The observations that go to the driver, in order. One that awaits an answer holds back those after it.

/** @typedef {Record<string, any>} Entry */

export class Trace {
  /** How much text it has taken since the driver last had any. */
  characters = 0;
  /** @type {Entry[]} */
  #entries = [];
  /** By the number of their question. @type {Map<number, Entry>} */
  #open = new Map();

  /** @param {Entry} entry @param {number} [question] that it awaits the answer to */
  add(entry, question) {
    this.characters += entry.raw.length + (entry.state?.length ?? 0);
    this.#entries.push(entry);
    if (question !== undefined) this.#open.set(question, entry);
  }

  /** @param {number} question @param {Entry} decision */
  answer(question, decision) {
    Object.assign(this.#open.get(question) ?? {}, decision);
    this.#open.delete(question);
  }

  /** @param {boolean} all no more answers will come */
  take(all) {
    const [first] = this.#open.values();
    this.characters = 0;
    return this.#entries.splice(0, first && !all ? this.#entries.indexOf(first) : Infinity);
  }
}
