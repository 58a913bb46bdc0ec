// Work that the browser does off the page's thread: decoding, compiling, storage.
import { afterConstruct, define, fire, listen, override, report, scope, wrap } from "../native.js";
import { gate } from "./loads.js";

/** @import { Loads, PendingLoad } from "./loads.js" */

/** Methods that return a promise, by the global that has them or whose instances do. */
const PROMISING = {
  globalThis: ["createImageBitmap"],
  WebAssembly: ["compile", "instantiate", "compileStreaming", "instantiateStreaming"],
  Blob: ["text", "arrayBuffer", "bytes"],
  Response: ["text", "json", "arrayBuffer", "bytes", "blob", "formData"],
  Request: ["text", "json", "arrayBuffer", "bytes", "blob", "formData"],
  HTMLImageElement: ["decode"],
  OffscreenCanvas: ["convertToBlob"],
  ImageDecoder: ["decode"],
  FontFace: ["load"],
  FontFaceSet: ["load"],
  OfflineAudioContext: ["startRendering"],
  Worklet: ["addModule"],
  SubtleCrypto: ["digest", "encrypt", "decrypt", "sign", "verify", "importKey", "exportKey", "deriveKey"],
  CacheStorage: ["open", "match", "has", "keys", "delete"],
  Cache: ["match", "matchAll", "add", "addAll", "put", "keys", "delete"],
  IDBFactory: ["databases"],
  StorageManager: ["estimate", "persist", "persisted"],
  Permissions: ["query"],
  GPU: ["requestAdapter"],
  XRSystem: ["isSessionSupported"],
  Navigator: ["getBattery"],
};

/** @param {Loads} loads */
export function installJobs(loads) {
  for (const [name, methods] of Object.entries(PROMISING)) {
    for (const method of methods) {
      wrap(
        scope[name]?.prototype ?? scope[name],
        method,
        (original) =>
          function (...args) {
            return gate(loads, original.apply(this, args), `${name}.${method}`);
          },
      );
    }
  }
  wrap(
    Blob.prototype,
    "stream",
    () =>
      function () {
        return streamOf(this.arrayBuffer());
      },
  );
  wrap(
    scope.BaseAudioContext?.prototype,
    "decodeAudioData",
    (original) =>
      function (data, decoded, failed) {
        const result = gate(loads, original.call(this, data), "decodeAudioData");
        if (decoded || failed) result.then(decoded, failed ?? (() => {})).catch(report);
        return result;
      },
  );
  wrap(
    scope.HTMLCanvasElement?.prototype,
    "toBlob",
    (original) =>
      function (callback, ...options) {
        const { promise, resolve } = Promise.withResolvers();
        original.call(this, resolve, ...options);
        gate(loads, promise, "toBlob").then(callback).catch(report);
      },
  );
  installFileReader(loads);
  installIndexedDb(loads);
}

/** A stream of one chunk, because real chunks split where chance has it. @param {Promise<ArrayBuffer>} bytes */
export function streamOf(bytes) {
  return new ReadableStream({
    async start(controller) {
      const chunk = new Uint8Array(await bytes);
      if (chunk.length) controller.enqueue(chunk);
      controller.close();
    },
  });
}

/**
 * Holds back the events of a request or a reader, and sends the last of each kind when the load's turn comes.
 * Until then its `readyState` stays 1.
 * @param {EventTarget} target @param {() => PendingLoad | undefined} current
 */
export function holdProgress(target, current) {
  /** @type {Map<string, Event>} */
  const held = new Map();
  /** @type {{load?: PendingLoad, state: number}} */
  let shown = { state: 0 };
  const types = ["progress", "readystatechange", "load", "error", "loadend"];
  const isShown = () => shown.load !== undefined && shown.load === current() && !shown.load.late;
  override(target, "readyState", {
    get: () => (isShown() ? shown.state : Reflect.get(Object.getPrototypeOf(target), "readyState", target)),
  });
  listen(target, types, (event) => {
    const load = current();
    if (!event.isTrusted || !load || load.done || load.late) return;
    event.stopImmediatePropagation();
    if (shown.load !== load) held.clear();
    shown = { load, state: 1 };
    held.set(event.type, new event.constructor(event.type, event));
    if (event.type !== "loadend") return;
    load.finish(() => {
      for (const state of held.has("readystatechange") && held.has("load") ? [2, 3] : []) {
        shown.state = state;
        if (current() === load) fire(target, new Event("readystatechange"));
      }
      if (current() !== load) return;
      shown = { state: 0 };
      for (const twin of types.flatMap((type) => held.get(type) ?? [])) {
        if (current() === load || twin.type === "loadend") fire(target, twin);
      }
    });
  });
}

/** @param {Loads} loads */
function installFileReader(loads) {
  /** @type {WeakMap<FileReader, PendingLoad>} */
  const reading = new WeakMap();
  afterConstruct("FileReader", (reader) => holdProgress(reader, () => reading.get(reader)));
  for (const kind of ["Text", "ArrayBuffer", "DataURL", "BinaryString"]) {
    wrap(
      scope.FileReader.prototype,
      `readAs${kind}`,
      (original) =>
        function (...args) {
          original.apply(this, args);
          reading.set(this, loads.add("FileReader", {}));
        },
    );
  }
}

/** A transaction lives only during the browser's own events, so these are waited for but not reordered. */
function installIndexedDb(/** @type {Loads} */ loads) {
  /** @param {any} prototype @param {string} method @param {string[]} endings */
  function waitFor(prototype, method, endings) {
    wrap(
      prototype,
      method,
      (original) =>
        function (...args) {
          const target = original.apply(this, args);
          const load = loads.add("IndexedDB", { visible: true });
          listen(target, endings, (event) => event.target === target && load.finish());
          return target;
        },
    );
  }
  waitFor(scope.IDBFactory?.prototype, "open", ["success", "error", "blocked"]);
  waitFor(scope.IDBFactory?.prototype, "deleteDatabase", ["success", "error", "blocked"]);
  waitFor(scope.IDBDatabase?.prototype, "transaction", ["complete", "abort"]);
}

/**
 * What `import()` becomes in served scripts, since it cannot be wrapped: `importing(native)(specifier)`.
 * @param {Loads} loads @param {() => number} timersSet
 */
export function installImports(loads, timersSet) {
  /** @param {(...args: any[]) => Promise<any>} native */
  const importing =
    (native) =>
    (/** @type {any[]} */ ...args) =>
      new Promise((resolve, reject) => {
        const activity = () => `${loads.length} ${timersSet()}`;
        let before = "";
        const load = loads.add("import()", {
          url: `${args[0]}`,
          begin() {
            before = activity();
            native(...args)
              .then(resolve, reject)
              .then(() => load.finish());
          },
          // A module that awaits at its top level needs its own loads and timers served.
          poll: () => activity() !== before && load.finish(),
        });
      });
  define(scope, "__ibgamerImport", importing);
}
