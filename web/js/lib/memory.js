// What this tab remembers over a reload, such as a half-written note.

/** @template T @param {string} key @param {T} otherwise @returns {T} */
export function recall(key, otherwise) {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? otherwise;
}

/** @param {string} key @param {unknown} value null forgets it */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Too large for the storage: it is still on the page.
  }
}
