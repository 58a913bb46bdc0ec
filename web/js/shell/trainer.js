// The Trainer pill, and the dialog in which the trainer is chosen.
import { activity } from "../lib/activity.js";
import { call, get } from "../lib/api.js";
import { fill, h, redraw } from "../lib/dom.js";
import {
  button,
  choices,
  errorPlace,
  field,
  form,
  note,
  setOptions,
  submitButton,
} from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { openRequest } from "./request.js";

/** @import { Trainer } from "../types.js" */

/** @type {Record<string, [label: string, hint: string]>} */
const PROVIDERS = {
  "claude-code": ["Claude Code", "The claude command, under your login."],
  codex: ["Codex", "The codex command, under your login."],
  openai: ["OpenAI-compatible", "Any server at IBGAMER_TRAINER_URL."],
  files: ["Files", "Copy each prompt to any chat, and paste the reply."],
};

/** @param {Trainer} trainer */
function verdict({ provider, ready, problem, warning }) {
  return [
    warning && note("warn", warning),
    ready ? note("good", `${PROVIDERS[provider][0]} is ready.`) : note("warn", `Not ready. ${problem}`),
  ];
}

export async function openTrainer() {
  const trainer = /** @type {Trainer} */ (await get("/trainer"));
  activity.setTrainer(trainer);
  const options = trainer.providers.map(
    (id) => /** @type {[string, string, string]} */ ([id, ...PROVIDERS[id]]),
  );
  const provider = choices("Provider", options, trainer.provider);
  const model = h("input", { value: trainer.model, placeholder: "The provider's own", maxlength: 200 });
  const efforts = trainer.efforts.map((name) => /** @type {[string, string]} */ ([name, name]));
  const effort = setOptions(h("select"), [["", "The provider's own"], ...efforts], trainer.effort ?? "");
  const [errors, status] = [errorPlace(), h("div", { class: "stack", role: "status" }, verdict(trainer))];
  provider.element.addEventListener("change", () => {
    // One provider's model means nothing to another.
    model.value = provider.value() === trainer.provider ? (trainer.model ?? "") : "";
  });
  const save = async () => {
    const choice = { provider: provider.value(), model: model.value, effort: effort.value };
    const saved = await call("PUT", "/trainer", choice);
    activity.setTrainer(saved);
    fill(status, verdict(saved));
  };
  openDialog("Trainer", (close) => [
    h("p", "lead", "The language model that reads a game and writes its rules. Playing never needs it."),
    form("stack", save, errors, [
      provider.element,
      h("div", "halves", field("Model", model), field("Effort", effort)),
      status,
      errors,
      h("div", "row end", button("Done", close), submitButton("Save and check")),
    ]),
  ]);
}

export function trainerPill() {
  const element = h("div", "row");
  activity.watch(() => {
    const { trainer, requests } = activity;
    redraw(element, [trainer, requests], () => {
      const chosen = trainer
        ? [trainer.provider, trainer.model, trainer.effort].filter(Boolean).join(" · ")
        : "…";
      const state =
        trainer && h("span", trainer.ready ? "ready" : "unready", trainer.ready ? "ready" : "not ready");
      return [
        requests.map(({ id, game }) =>
          button(`${game} waits for a reply`, () => openRequest(id), { kind: "pill waiting" }),
        ),
        button([h("strong", "", "Trainer"), h("span", "chosen", chosen), state], openTrainer, {
          kind: "pill",
          attributes: { "data-key": "trainer" },
        }),
      ];
    });
  });
  return element;
}
