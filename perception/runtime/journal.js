import { define, describe, listen, scope } from "./native.js";

const MAX_ENTRIES = 50;

/** @typedef {{kind: string, detail: string, count: number, stack?: string, step?: number}} Note */

/** What happened on the page that its user should hear of, each thing once, with a count. */
export class Journal {
  /** @type {Map<string, Note>} */
  #notes = new Map();
  /** In a playtest, the number of the observation that comes next. @type {number | undefined} */
  step;

  /** @param {string} kind @param {string} detail @param {string} [stack] */
  note(kind, detail, stack) {
    const key = `${kind} ${detail}`;
    const known = this.#notes.get(key);
    if (known) known.count++;
    else if (this.#notes.size < MAX_ENTRIES) {
      const [text, trace] = [detail.slice(0, 500), stack?.slice(0, 2000)];
      const note = { kind, detail: text.toWellFormed(), count: 1, stack: trace?.toWellFormed() };
      this.#notes.set(key, { ...note, step: this.step });
    }
  }

  /** The notes since the last call. */
  take() {
    const notes = [...this.#notes.values()];
    this.#notes.clear();
    return notes;
  }
}

/** Records a game's own errors, and dismisses its dialogs, which would stop the page. @param {Journal} journal */
export function watchPage(journal) {
  /** @param {any} error @param {string} [fallback] @param {string} [place] for an error with no stack */
  function failed(error, fallback, place) {
    const stack = typeof error?.stack === "string" && error.stack.includes("\n") ? error.stack : place;
    journal.note("game-error", describe(error ?? fallback), stack);
  }
  listen(scope, ["error"], ({ target, error, message, filename, lineno, colno }) => {
    if (target === scope)
      failed(error, message, filename ? `    at ${filename}:${lineno}:${colno}` : undefined);
  });
  listen(scope, ["unhandledrejection"], (event) => failed(event.reason));

  const answers = { alert: undefined, confirm: false, prompt: null, print: undefined };
  for (const [name, answer] of Object.entries(answers)) {
    define(scope, name, (text = "") => {
      journal.note("dialog", `${name}(${describe(text)})`);
      return answer;
    });
  }
  define(scope, "open", (url = "") => {
    journal.note("dialog", `window.open(${describe(url)})`);
    return null;
  });
}

/** Each console call would be sent to the driver, which costs more than a step. */
export function silenceConsole() {
  for (const name of Object.keys(scope.console)) {
    if (typeof scope.console[name] === "function" && name !== "createTask") scope.console[name] = () => {};
  }
}
