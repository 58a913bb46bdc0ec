import { listen, realTimeout, scope, wrap } from "./native.js";

/** @import { Clock } from "./clock/clock.js" */

const submit = HTMLFormElement.prototype.submit;
const NO_REFRESH = "/__ibgamer/no-refresh";
const REFRESH = /^\s*(\d+)[\d.]*\s*(?:[;,\s]\s*(?:url\s*=\s*)?["']?([^"']*))?/i;

/**
 * Halts the clock instead of leaving the document. The driver takes over the episode's state and then
 * navigates, so a navigation happens at the same moment in every play.
 */
export class Navigation {
  /** Until the driver takes charge of a frame, its clock may be another's. @type {"early" | "held" | "leaving" | "forbidden"} */
  #mode = scope.top === scope ? "held" : "early";
  /** @type {{url: string, go: () => void} | null} */
  #wanted = null;
  #clock;

  /** @param {Clock} clock */
  constructor(clock) {
    this.#clock = clock;
    if (!scope.navigation) return;
    listen(scope.navigation, ["navigate"], (event) => this.#hear(event));
    listen(scope, ["load"], (event) => event.target === document && this.#takeOverRefresh());
    this.#takeOverHistory();
    awaitForms(clock);
  }

  /** The driver is in charge of this document, or is again after a navigation that failed. */
  hold() {
    this.#mode = "held";
    if (this.#wanted) this.#want(this.#wanted.url, this.#wanted.go);
  }

  leave() {
    const wanted = this.#wanted;
    this.#mode = "leaving";
    this.#wanted = this.#clock.halted = null;
    wanted?.go();
  }

  forbid() {
    this.#mode = "forbidden";
  }

  /** @param {any} event */
  #hear(event) {
    const { url, sameDocument } = event.destination;
    if (event.hashChange) awaitEvent(this.#clock, "hashchange");
    const decoy = url.endsWith(NO_REFRESH);
    if (sameDocument || !event.cancelable || (this.#mode === "leaving" && !decoy)) return;
    event.preventDefault();
    if (event.downloadRequest !== null || decoy || !/^(https?:|about:srcdoc)/.test(url)) return;
    const { formData, navigationType, sourceElement } = event;
    this.#want(url, () => {
      if (formData) post(url, formData, (sourceElement?.form ?? sourceElement)?.enctype);
      else if (navigationType === "reload") scope.location.reload();
      else scope.location[navigationType === "replace" ? "replace" : "assign"](url);
    });
  }

  /** As in a browser, the last of several wins. @param {string} url @param {() => void} go */
  #want(url, go) {
    if (this.#mode === "forbidden") return;
    this.#wanted = { url, go };
    const clock = this.#clock;
    if (this.#mode === "held" && clock.halted?.need !== "drawing") clock.halted = { need: "navigation", url };
  }

  /** The browser lets no one cancel a step to another document, and takes any step on real time. */
  #takeOverHistory() {
    const { history, navigation } = scope;
    const go = history.go.bind(history);
    const step = (/** @type {number} */ by) => {
      const entry = navigation.entries()[navigation.currentEntry?.index + by];
      if (!by) scope.location.reload();
      else if (entry?.sameDocument) {
        awaitEvent(this.#clock, "popstate");
        go(by);
      } else if (entry) this.#want(entry.url, () => go(by));
    };
    wrap(History.prototype, "back", () => () => step(-1));
    wrap(History.prototype, "forward", () => () => step(1));
    wrap(History.prototype, "go", () => (by) => step(by | 0));
  }

  /** Puts `<meta http-equiv=refresh>` on game time. Only a sooner one, which we ignore, calls the browser's off. */
  #takeOverRefresh() {
    const content = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
    const [, seconds, path] = content?.match(REFRESH) ?? [];
    const url = seconds && scope.URL.parse(path ?? "", document.baseURI)?.href;
    if (!url) return;
    const decoy = Object.assign(document.createElement("meta"), { httpEquiv: "refresh" });
    decoy.content = `0;url=${NO_REFRESH}`;
    document.head.appendChild(decoy).remove();
    const go = () => (path ? scope.location.replace(url) : scope.location.reload());
    if (Number(seconds)) this.#clock.at(this.#clock.now + Number(seconds) * 1000, go);
    else go();
  }
}

/** Game time waits for an event that the browser is about to send. @param {Clock} clock @param {string} type */
function awaitEvent(clock, type) {
  const load = clock.loads.add(`a ${type} event`, { visible: true });
  listen(scope, [type], () => load.finish());
}

/** The browser sends a form in a task of its own, so game time waits for the next. @param {Clock} clock */
function awaitForms(clock) {
  function wait() {
    const load = clock.loads.add("a form", { visible: true });
    realTimeout(() => realTimeout(() => load.finish(), 0), 0);
  }
  listen(scope, ["submit"], wait);
  wrap(
    HTMLFormElement.prototype,
    "submit",
    (original) =>
      function () {
        original.call(this);
        wait();
      },
  );
}

/** @param {string} action @param {FormData} fields @param {string | undefined} enctype */
function post(action, fields, enctype) {
  const form = Object.assign(document.createElement("form"), { action, enctype, method: "post" });
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of fields) formData.append(name, value);
  });
  submit.call(document.documentElement.appendChild(form));
  realTimeout(() => form.remove(), 0);
}
