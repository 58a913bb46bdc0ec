// Every way to read the time.
import { define, descriptor, override, scope, wrap } from "../native.js";
import { FRAME_MS } from "./clock.js";
import { EPOCH, installDate } from "./date.js";

/** @import { Clock } from "./clock.js" */

/** @param {Clock} clock @param {number} origin the clock's time at which this realm's `performance.now()` is 0 */
export function installTime(clock, origin) {
  const wall = () => EPOCH + Math.floor(clock.read() - FRAME_MS);
  const elapsed = () => clock.read() - origin;
  installDate(wall);
  installFormatters(wall);
  installPerformance(elapsed, EPOCH + origin);

  const stamps = new WeakMap();
  override(Event.prototype, "timeStamp", {
    get() {
      if (!stamps.has(this)) stamps.set(this, elapsed());
      return stamps.get(this);
    },
  });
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
