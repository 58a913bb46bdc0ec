// Every way to read the time.
import { define, descriptor, listen, override, scope, wrap } from "../native.js";
import { FRAME_MS } from "./clock.js";
import { EPOCH, installDate } from "./date.js";

/** @import { Clock } from "./clock.js" */

const INPUTS = `keydown keyup keypress click mousedown mouseup mousemove
pointerdown pointerup pointermove touchstart touchend touchmove`.split(/\s/);

/** @param {Clock} clock @param {number} origin the clock's time at which this realm's `performance.now()` is 0 */
export function installTime(clock, origin) {
  const wall = () => EPOCH + Math.floor(clock.read() - FRAME_MS);
  const elapsed = () => clock.read() - origin;
  installDate(wall);
  installFormatters(wall);
  installPerformance(elapsed, EPOCH + origin);
  installStamps(elapsed);
}

/** An event is stamped when first read, or as it is sent if a game may keep it for later. @param {() => number} elapsed */
function installStamps(elapsed) {
  const stamps = new WeakMap();
  const stamp = (/** @type {Event} */ event) => stamps.has(event) || stamps.set(event, elapsed());
  override(Event.prototype, "timeStamp", {
    get() {
      stamp(this);
      return stamps.get(this);
    },
  });
  listen(scope, INPUTS, stamp);
  wrap(
    EventTarget.prototype,
    "dispatchEvent",
    (original) =>
      function (event) {
        if (event instanceof Event) stamp(event);
        return original.call(this, event);
      },
  );
}

/** @param {() => number} wall */
function installFormatters(wall) {
  const formats = Intl.DateTimeFormat.prototype;
  const { get } = descriptor(formats, "format");
  override(formats, "format", {
    get() {
      return (date = wall()) => get.call(this)(date);
    },
  });
  wrap(
    formats,
    "formatToParts",
    (original) =>
      function (date = wall()) {
        return original.call(this, date);
      },
  );

  const { Temporal } = scope;
  if (!Temporal) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(wall());
  const zoned = (zone = "UTC") => instant().toZonedDateTimeISO(zone);
  define(Temporal.Now, "instant", instant);
  define(Temporal.Now, "zonedDateTimeISO", zoned);
  for (const kind of ["DateTime", "Date", "Time"]) {
    define(Temporal.Now, `plain${kind}ISO`, (zone = "UTC") => zoned(zone)[`toPlain${kind}`]());
  }
}

/** @param {() => number} elapsed @param {number} timeOrigin */
function installPerformance(elapsed, timeOrigin) {
  const prototype = scope.Performance.prototype;
  define(prototype, "now", elapsed);
  override(prototype, "timeOrigin", { get: () => timeOrigin });
  wrap(
    prototype,
    "mark",
    (original) =>
      function (name, options) {
        return original.call(this, name, { startTime: elapsed(), ...options });
      },
  );
  wrap(
    prototype,
    "measure",
    (original) =>
      function (name, from, end) {
        const options = typeof from === "object" && from ? { ...from } : { start: from, end };
        if (options.duration === undefined) options.end ??= elapsed();
        return original.call(this, name, options);
      },
  );

  const timing = scope.PerformanceTiming?.prototype ?? {};
  for (const name of Object.keys(timing)) {
    if (descriptor(timing, name).get) override(timing, name, { get: () => timeOrigin });
  }
}
