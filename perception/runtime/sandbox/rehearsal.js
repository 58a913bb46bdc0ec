// Runs a profile's scripts over recorded frames, with no game.
import { stringify } from "../native.js";

/**
 * @typedef {object} Frame
 * @property {unknown} raw
 * @property {object} info
 * @property {{source: string, needsChoice: boolean}[]} expects
 */

/**
 * @param {import("./client.js").Sandbox} sandbox
 * @param {import("./policy.js").PolicyConfig | null} policy null carries on with the last, and its memory
 * @param {Frame[]} frames
 */
export async function rehearse(sandbox, policy, frames) {
  if (policy) await sandbox.load(policy, null);
  const outcomes = [];
  for (const { raw, info, expects } of frames) {
    const outcome = await sandbox.call(stringify({ decide: "first", info, raw }));
    const verdicts = [];
    for (const { source, needsChoice } of expects) {
      const choice = needsChoice ? (policy?.actions[outcome.action]?.id ?? null) : null;
      verdicts.push({ choice, ...(await sandbox.call(stringify({ expect: source, choice }))) });
    }
    outcomes.push({ ...outcome, verdicts });
  }
  return outcomes;
}
