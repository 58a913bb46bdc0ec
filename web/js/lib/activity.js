// What the server is doing, kept up to date for the whole page.
import { get, post, sleep } from "./api.js";

/** @import { Job, Trainer, WaitingRequest } from "../types.js" */

const BUSY_MS = 500;
const IDLE_MS = 2000;

/** @param {Job | null | undefined} job */
export const isRunning = (job) => job?.state === "running" || job?.state === "stopping";

class Activity extends EventTarget {
  /** Oldest first, and without their reports. @type {Job[]} */
  jobs = [];
  /** @type {WaitingRequest[]} */
  requests = [];
  /** @type {Trainer | null} */
  trainer = null;
  online = true;
  #skew = 0;
  #asked = 0;
  #heard = 0;

  /** The server's clock, in seconds. */
  get now() {
    return Date.now() / 1000 + this.#skew;
  }

  async refresh() {
    const turn = ++this.#asked;
    const answer = await get("/jobs").catch(() => null);
    if (turn < this.#heard) return;
    this.#heard = turn;
    this.online = answer !== null;
    if (answer) {
      this.jobs = answer.jobs;
      this.requests = answer.requests;
      this.#skew = answer.now - Date.now() / 1000;
    }
    this.dispatchEvent(new Event("change"));
  }

  async keepFresh() {
    for (;;) {
      await sleep(this.jobs.some((job) => isRunning(job) && job.kind !== "play") ? BUSY_MS : IDLE_MS);
      if (!document.hidden || this.jobs.some(isRunning)) await this.refresh();
    }
  }

  async checkTrainer() {
    this.setTrainer(await get("/trainer"));
  }

  /** @param {Trainer} trainer */
  setTrainer(trainer) {
    this.trainer = trainer;
    this.dispatchEvent(new Event("change"));
  }

  /** Calls `listener` now, and at each change until the view is left. @param {() => void} listener @param {AbortSignal} [signal] */
  watch(listener, signal) {
    this.addEventListener("change", listener, { signal });
    listener();
  }

  /** Posts to a route that starts or stops a job. @param {string} path @param {unknown} [body] */
  async order(path, body) {
    const answer = await post(path, body);
    await this.refresh();
    return answer;
  }

  /** @param {string} game @param {string[]} kinds */
  latest(game, kinds) {
    return this.jobs.findLast((job) => job.game === game && kinds.includes(job.kind));
  }
}

export const activity = new Activity();
