// Entry point of the sandbox: a worker whose own content security policy forbids every load and `eval`.
import { turn } from "../clock/turns.js";
import { describe, notCompiled, parse, scope, stringify } from "../native.js";
import { Witness } from "../playtest/witness.js";
import { ANSWERED, ASKED, Channel, RUNNING, SCRIPTS } from "./channel.js";
import { Policy } from "./policy.js";
import { lockDown, Scripts } from "./scripts.js";

export function main() {
  const post = scope.postMessage.bind(scope);
  scope.onmessage = async (/** @type {MessageEvent} */ event) => {
    const channel = new Channel(event.data);
    await turn();
    lockDown();
    post("started");
    serve(channel);
  };
}

/** @param {Channel} channel */
async function serve(channel) {
  const { header } = channel;
  const scripts = new Scripts((name) => {
    header[RUNNING] = SCRIPTS.indexOf(name);
  });
  /** @type {Policy | undefined} */
  let policy;
  /** @type {Witness | undefined} */
  let witness;
  for (let sequence = 1; ; sequence++) {
    while (Atomics.load(header, ASKED) !== sequence) Atomics.wait(header, ASKED, sequence - 1);
    const request = parse(channel.receive());
    let answer;
    try {
      if (request.load) {
        policy = new Policy(request.load, scripts);
        await policy.compile(request.carried);
      }
      if (request.witness !== undefined) {
        witness = request.witness ? new Witness(request.witness, scripts) : undefined;
        await witness?.compile();
      }
      if (request.state !== undefined) policy?.recall(request.state);
      if (request.info && policy) {
        answer = await policy.step(request);
        if (witness) answer.testimony = await witness.see(request, answer, policy.extraction);
      } else if (request.view) answer = await witness?.read(request.view, request.gameMs);
      else if (request.chosen !== undefined) answer = await policy?.aim(request.chosen);
      else if (request.label) answer = await policy?.label(request.label);
      else if (request.expect) answer = await policy?.expect(request.expect, request.choice);
      else answer = request.carry ? policy?.carry() : {};
      answer = stringify(answer);
    } catch (error) {
      const failure = request.load !== undefined ? notCompiled(error) : describe(error);
      answer = stringify({ script: SCRIPTS[header[RUNNING]], failure });
    }
    channel.send(answer, ANSWERED, sequence);
  }
}
