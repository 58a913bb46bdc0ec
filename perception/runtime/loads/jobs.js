// Work that the browser does off the page's thread: decoding, compiling, storage.
import { afterConstruct, define, fire, listen, report, scope, wrap } from "../native.js";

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
            return loads.gate(original.apply(this, args), `${name}.${method}`);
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
        const result = loads.gate(original.call(this, data), "decodeAudioData");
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
        loads.gate(promise, "toBlob").then(callback).catch(report);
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
 * @param {EventTarget} target @param {() => PendingLoad | undefined} current
 */
export function holdProgress(target, current) {
  /** @type {Map<string, Event>} */
  const held = new Map();
  const types = ["readystatechange", "progress", "load", "error", "timeout", "loadend"];
  listen(target, types, (event) => {
    const load = current();
    if (!event.isTrusted || !load || load.done || load.late) return;
    event.stopImmediatePropagation();
    held.set(event.type, new event.constructor(event.type, event));
    if (event.type !== "loadend") return;
    const events = types.flatMap((type) => held.get(type) ?? []);
    const order = (/** @type {Event} */ twin) => (twin.type === "progress" ? 0 : 1);
    held.clear();
    load.finish(() => {
      for (const twin of events.sort((a, b) => order(a) - order(b)))
        if (current() === load) fire(target, twin);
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
          reading.set(this, loads.add("FileReader"));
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
 * @param {Loads} loads @param {() => number | null} nextTimerAt
 */
export function installImports(loads, nextTimerAt) {
  /** @param {(...args: any[]) => Promise<any>} native */
  const importing =
    (native) =>
    (/** @type {any[]} */ ...args) =>
      new Promise((resolve, reject) => {
        const activity = () => `${loads.length} ${nextTimerAt()}`;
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
