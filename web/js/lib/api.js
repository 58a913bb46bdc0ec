// The server's routes. A failure is thrown with the server's own words.

export class Refusal extends Error {
  /** @param {string} message @param {number} status 0 when the server did not answer */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export async function request(method, path, body) {
  const sent = body === undefined ? {} : { body: JSON.stringify(body) };
  const headers = { "content-type": "application/json" };
  const response = await fetch(`/api${path}`, { method, headers, ...sent }).catch(() => {
    throw new Refusal("The server does not answer. Start it again with `ibgamer ui`.", 0);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.error ?? `The server answered ${response.status}.`, response.status);
}

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export async function call(method, path, body) {
  return (await request(method, path, body)).json();
}

/** @param {string} path */
export const get = (path) => call("GET", path);

/** @param {string} path @param {unknown} [body] */
export const post = (path, body) => call("POST", path, body);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Calls `work` now and then, until the view is left. @param {number} ms @param {AbortSignal} signal @param {() => void} work */
export function every(ms, signal, work) {
  if (signal.aborted) return;
  const timer = setInterval(work, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/**
 * One call at a time. Of those that are asked for meanwhile, only the last is made.
 * @template T
 * @param {(value: T) => Promise<void>} work
 * @returns {(value: T) => Promise<void>}
 */
export function latestOnly(work) {
  /** @type {T[]} */
  let waiting = [];
  let busy = false;
  return async (value) => {
    waiting = [value];
    if (busy) return;
    busy = true;
    try {
      while (waiting.length) await work(/** @type {T} */ (waiting.pop()));
    } finally {
      busy = false;
    }
  };
}
