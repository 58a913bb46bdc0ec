// The browser's own functions, taken before we or the game replace them, and the means to replace them.

/** The global object of a window or a worker. @type {any} */
export const scope = globalThis;

/** @type {() => number} */
export const realNow = scope.performance.now.bind(scope.performance);
/** @type {(run: () => void, ms: number) => number} */
export const realTimeout = scope.setTimeout.bind(scope);
/** @type {(id: number) => void} */
export const realClearTimeout = scope.clearTimeout.bind(scope);
/** @type {(error: unknown) => void} */
export const report = scope.reportError.bind(scope);
/** @type {(run: () => void) => void} */
export const microtask = scope.queueMicrotask.bind(scope);
export const stringify = JSON.stringify;
export const parse = JSON.parse;

const addEventListener = EventTarget.prototype.addEventListener;
const dispatchEvent = EventTarget.prototype.dispatchEvent;

/** @param {number} ms @returns {Promise<void>} */
export function realSleep(ms) {
  return new Promise((resolve) => realTimeout(resolve, ms));
}

/**
 * Listens in the capture phase, which is ahead of the game's listeners.
 * @param {EventTarget} target @param {string[]} types @param {(event: any) => void} listener
 */
export function listen(target, types, listener) {
  for (const type of types) addEventListener.call(target, type, listener, true);
}

/** @param {EventTarget} target @param {Event} event @returns {boolean} false when it was cancelled */
export function fire(target, event) {
  return dispatchEvent.call(target, event);
}

/** Hides an event that the browser sent on real time; we send its twin on game time. @param {Event} event */
export function muteTrusted(event) {
  if (event.isTrusted) event.stopImmediatePropagation();
}

/** @param {object} target @param {string} name @param {unknown} value */
export function define(target, name, value) {
  const enumerable = Object.getOwnPropertyDescriptor(target, name)?.enumerable ?? false;
  Object.defineProperty(target, name, { value, enumerable, configurable: true, writable: true });
}

/**
 * Replaces a method or a class, if this browser has it.
 * @param {any} target @param {string} name
 * @param {(original: any) => ((this: any, ...args: any[]) => any) | (new (...args: any[]) => any)} replace
 */
export function wrap(target, name, replace) {
  if (typeof target?.[name] === "function") define(target, name, replace(target[name]));
}

/**
 * Calls `made` with each new instance of a global class.
 * @param {string} name @param {(instance: any, args: any[]) => void} made
 */
export function afterConstruct(name, made) {
  wrap(
    scope,
    name,
    (original) =>
      new Proxy(original, {
        construct(target, args, newTarget) {
          const instance = Reflect.construct(target, args, newTarget);
          made(instance, args);
          return instance;
        },
      }),
  );
}

/**
 * Replaces the getter or the setter of a property.
 * @param {any} target @param {string} name
 * @param {{get?: (this: any) => any, set?: (this: any, value: any) => void}} accessors
 */
export function override(target, name, accessors) {
  if (target) Object.defineProperty(target, name, { ...accessors, configurable: true });
}

/** @param {object} target @param {string} name @returns {any} */
export function descriptor(target, name) {
  return Object.getOwnPropertyDescriptor(target, name);
}

/**
 * Calls `changed` after a property is set, directly or as an attribute.
 * @param {any} prototype @param {string[]} names @param {(element: any) => void} changed
 */
export function afterSet(prototype, names, changed) {
  for (const name of names) {
    const { set } = descriptor(prototype, name);
    override(prototype, name, {
      set(value) {
        set.call(this, value);
        changed(this);
      },
    });
  }
  wrap(
    prototype,
    "setAttribute",
    (original) =>
      function (name, value) {
        original.call(this, name, value);
        if (names.includes(name)) changed(this);
      },
  );
}

/** Why a script or a page expression is of no use. @param {unknown} error */
export function notCompiled(error) {
  const problem = describe(error).replace(/^Error: |Failed to execute 'importScripts' on '\w+': /, "");
  const hint = problem.startsWith("SyntaxError") ? " It must be one JavaScript expression." : "";
  return `does not compile (${problem}).${hint}`;
}

/** One bounded line about anything that was thrown. @param {any} error @returns {string} */
export function describe(error) {
  try {
    return String(error?.message ? `${error.name}: ${error.message}` : error)
      .slice(0, 500)
      .toWellFormed();
  } catch {
    return "a value that cannot be printed";
  }
}
