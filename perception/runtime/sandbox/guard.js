// Keeps advice out of a state: an engine must decide from facts, not echo the extractor.

const ADVICE =
  /recommend|advice|advise|suggest|(best|next).?action|^should|^(decision|choice|action|todo|answer)$/is;
const FACT = /heading|direction|facing|last|prev|current|moving|state|status|dir$/i;
const COUNTER = /^(tick|count|counter|time|timer|timestamp|age|frame)s?$/i;
const WORDS = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const MAX_DEPTH = 64;
const MAX_CACHED_KEYS = 10000;

/** @type {Map<string, {advice: boolean, fact: boolean, counter: boolean}>} */
const kinds = new Map();

/** @param {string} key */
function kindOf(key) {
  let kind = kinds.get(key);
  if (!kind) {
    const counter = key.match(WORDS)?.some((word) => COUNTER.test(word)) ?? false;
    kind = { advice: ADVICE.test(key), fact: FACT.test(key), counter };
    if (kinds.size < MAX_CACHED_KEYS) kinds.set(key, kind);
  }
  return kind;
}

/**
 * Strips advice from parsed JSON, in place.
 * @param {any} state @param {Set<string>} actionIds in lower case @param {string[]} stripped gets each key's name
 */
export function guard(state, actionIds, stripped) {
  /** @param {unknown} value @param {string} key */
  function namesAction(value, key) {
    return typeof value === "string" && !kindOf(key).fact && actionIds.has(value.toLowerCase());
  }

  /** @param {any} value @param {string} key @param {number} depth */
  function visit(value, key, depth) {
    if (depth > MAX_DEPTH) throw new RangeError(`the state is nested more than ${MAX_DEPTH} deep`);
    if (Array.isArray(value)) {
      let kept = 0;
      for (const item of value) {
        if (namesAction(item, key)) stripped.push(`${key}[]`);
        else value[kept++] = item;
        if (typeof item === "object" && item) visit(item, key, depth + 1);
      }
      value.length = kept;
      return;
    }
    for (const name of Object.keys(value)) {
      const item = value[name];
      if (kindOf(name).advice || namesAction(item, name)) {
        delete value[name];
        stripped.push(name);
      } else if (typeof item === "object" && item) visit(item, name, depth + 1);
    }
  }

  if (namesAction(state, "")) {
    stripped.push("(the whole state)");
    return null;
  }
  if (typeof state === "object" && state) visit(state, "", 1);
  return state;
}

/** For `JSON.stringify`: leaves out counters, which change even when nothing happens. */
export function withoutCounters(/** @type {string} */ key, /** @type {unknown} */ value) {
  return kindOf(key).counter ? undefined : value;
}
