import { scope } from "../runtime/native.js";

/** @typedef {{at: number, sample: boolean, input: import("../runtime/input/controls.js").Input | null}} Beat */

/**
 * Plays timed inputs and samples in one call. Stops early for what only the driver can do: a navigation,
 * or real input.
 * @param {import("./activity.js").Activity} activity @param {Beat[]} beats @param {boolean} trusted
 */
export async function playBeats(activity, beats, trusted) {
  const { driver, stage } = scope.__ibgamerRuntime;
  const played = { count: 0, samples: /** @type {object[]} */ ([]), strokes: [] };
  for (const { at, sample, input } of beats) {
    await driver.runTo(at);
    if (stage.clock.halted) break;
    played.count += 1;
    if (sample) played.samples.push(activity.take());
    if (input) played.strokes = await driver.input(input, trusted);
    if (played.strokes.length) break;
  }
  return played;
}
