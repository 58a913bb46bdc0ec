import { define, scope } from "../native.js";

export const EPOCH = 1767225600000;

/** Replaces `Date` with one whose present is `now()`. @param {() => number} now */
export function installDate(now) {
  const RealDate = scope.Date;
  /** @param {...any} args */
  function GameDate(...args) {
    if (!new.target) return new RealDate(now()).toString();
    return Reflect.construct(RealDate, args.length ? args : [now()], new.target);
  }
  GameDate.prototype = RealDate.prototype;
  define(RealDate.prototype, "constructor", GameDate);
  for (const [name, value] of Object.entries({
    name: "Date",
    length: RealDate.length,
    now,
    parse: RealDate.parse,
    UTC: RealDate.UTC,
  })) {
    define(GameDate, name, value);
  }
  define(scope, "Date", GameDate);
}
