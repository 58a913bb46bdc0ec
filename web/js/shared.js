// The games of a Hugging Face repo, each with what the library has of it and a way to get it.
import { activity, isRunning } from "./lib/activity.js";
import { get, latestOnly, messageOf } from "./lib/api.js";
import { fill, h, redraw, write } from "./lib/dom.js";
import { capital, count, engineName, number, span } from "./lib/format.js";
import { recall, remember } from "./lib/memory.js";
import {
  button,
  empty,
  errorPlace,
  field,
  form,
  linkButton,
  note,
  spinner,
  submitButton,
  tag,
} from "./parts/controls.js";
import { toast } from "./parts/toast.js";

/**
 * @import { Job } from "./types.js"
 *
 * @typedef {object} SharedGame
 * @property {string} id
 * @property {string} name
 * @property {string} goal
 * @property {string} scoreLabel
 * @property {number[]} versions
 * @property {{engine: string, live: boolean, version: number | null, mean: number | null}[]} plays
 * @property {number} size
 * @property {keyof typeof STATES} state
 * @property {string | null} atStake
 *
 * @typedef {{repo: string, commit: string, trust: string, games: SharedGame[], broken: Record<string, string>}} Shelf
 */

const STATES = {
  missing: { says: "", tone: "" },
  "built-in": { says: "You have a built-in one", tone: "" },
  installed: { says: "Installed", tone: "good" },
  update: { says: "An update is ready", tone: "warn" },
  local: { says: "You have your own", tone: "" },
};

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log2(bytes) / 10)));
  return `${number(Math.max(1, bytes / 1024 ** power))} ${["KB", "MB", "GB"][power - 1]}`;
}

/** @param {SharedGame} game */
function plays({ plays, scoreLabel }) {
  const each = plays.map(({ engine, live, version, mean }) =>
    h(
      "li",
      { title: [version && `v${version}`, mean !== null && `mean ${scoreLabel}`].filter(Boolean).join(", ") },
      [h("span", "hint", engineName(engine), live && " live"), h("span", "figure", number(mean))],
    ),
  );
  return h("ul", "shared-plays", each.length ? each : h("li", "hint", "Not trained yet."));
}

/** @param {Job} job */
function progressWords({ state, progress: { stage, done, total, secondsLeft } }) {
  if (state === "stopping") return "Stopping";
  if (!total) return capital(stage);
  return `${size(done)} of ${size(total)}${secondsLeft === null ? "" : ` · about ${span(secondsLeft)} left`}`;
}

/** @param {SharedGame} game @param {Shelf} shelf @param {() => Promise<void>} reload */
function row(game, shelf, reload) {
  const [actions, remark, words] = [h("div", "row end"), h("div", "shared-remark"), h("span", "hint")];
  const bar = h("progress", { "aria-label": `Download of ${game.name}` });
  const progress = h("div", "shared-progress", bar, words);
  let confirming = false;

  /** @param {boolean} replace */
  async function pull(replace) {
    confirming = false;
    const order = { repo: shelf.repo, revision: shelf.commit, replace };
    // A refusal may mean that the library has changed since the list was made.
    await activity.order(`/shared/${game.id}/pull`, order).catch((error) => {
      reload();
      throw error;
    });
  }

  /** @param {boolean} asking */
  function ask(asking) {
    confirming = asking;
    show();
    actions.querySelector("button")?.focus();
  }

  /** @param {Job | undefined} job */
  function buttons(job) {
    if (job && isRunning(job))
      return button("Stop", () => activity.order(`/jobs/${job.id}/stop`), { icon: "stop" });
    const { says, tone } = STATES[game.state];
    const primary = /** @type {const} */ ({ kind: "primary", icon: "download" });
    const action = {
      missing: () => button("Download", () => pull(false), primary),
      "built-in": () => button("Download", () => pull(false), primary),
      update: () => button("Update", () => pull(false), primary),
      installed: () => linkButton("Open", `#/games/${game.id}`, { icon: "play" }),
      local: () => button(confirming ? "Keep mine" : "Replace…", () => ask(!confirming)),
    };
    return [says && tag(says, tone), action[game.state]()];
  }

  /** @param {Job | undefined} job */
  function remarks(job) {
    if (confirming) {
      const text = `This replaces ${game.atStake}. The present folder goes to the trash, and its decision logs stay.`;
      return note(
        "warn",
        text,
        button("Replace it", () => pull(true), { kind: "danger small" }),
      );
    }
    if (job?.error) return note("bad", job.error);
    return (
      job?.state === "stopped" && game.state !== "installed" && note("plain", "Stopped. Nothing was changed.")
    );
  }

  function show() {
    const latest = activity.latest(game.id, ["pull"]);
    const job = latest?.order.repo === shelf.repo ? latest : undefined;
    const running = job !== undefined && isRunning(job);
    redraw(actions, [running && job.id, confirming], () => buttons(job));
    redraw(remark, [job?.id, job?.state, confirming], () => remarks(job));
    progress.hidden = !running;
    if (!running) return;
    write(words, progressWords(job));
    if (job.progress.total) bar.value = job.progress.done / job.progress.total;
    else bar.removeAttribute("value");
  }

  const element = h("li", { class: "shared-game", "aria-label": game.name }, [
    h(
      "div",
      "",
      h("h2", "", game.name, " ", h("span", "hint mono", game.id)),
      h("p", "shared-goal", game.goal),
    ),
    plays(game),
    h(
      "div",
      "shared-size",
      h("span", "hint", count(game.versions.length, "version")),
      h("span", "figure", size(game.size)),
    ),
    actions,
    progress,
    remark,
  ]);
  return { element, show };
}

/** @param {Job} job one that has just ended */
async function announce({ id, game }) {
  const { report } = await get(`/jobs/${id}`);
  if (report)
    toast(`${game} is in the library.${report.movedTo ? ` What you had is now in ${report.movedTo}.` : ""}`);
}

/** @param {string[]} address the repo's owner and name, if the address has them @param {AbortSignal} signal */
export function shared(address, signal) {
  const input = h("input", { type: "text", placeholder: "owner/name", spellcheck: "false", maxlength: 400 });
  let repo = address.length ? decodeURIComponent(address.join("/")) : recall("shared-repo", "");
  const list = h("div", "stack", h("p", { class: "row hint", role: "status" }, spinner(), "Asking the Hub"));
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];

  /** @param {Shelf} shelf */
  function draw(shelf) {
    remember("shared-repo", shelf.repo);
    if (!signal.aborted) history.replaceState(null, "", `#/shared/${shelf.repo}`);
    if (document.activeElement !== input) input.value = shelf.repo;
    rows = shelf.games.map((game) => row(game, shelf, reload));
    for (const { show } of rows) show();
    const games = h(
      "ul",
      "panel flush shared-games",
      rows.map(({ element }) => element),
    );
    fill(list, [
      note("warn", shelf.trust),
      rows.length
        ? games
        : empty("No games here", `\`ibgamer library push GAME --repo ${shelf.repo}\` shares one.`),
      Object.values(shelf.broken).map((problem) => note("bad", problem)),
      h(
        "p",
        "hint",
        `At commit ${shelf.commit.slice(0, 7)}. The scores are means, as recorded by whoever shared the game.`,
      ),
    ]);
  }

  const load = latestOnly(async (/** @type {string} */ wanted) => {
    try {
      draw(await get(wanted ? `/shared?${new URLSearchParams({ repo: wanted })}` : "/shared"));
    } catch (error) {
      rows = [];
      fill(list, empty("The games cannot be listed", messageOf(error), button("Try again", reload)));
    }
  });
  const reload = () => load(repo);

  const ended = () => activity.jobs.filter((job) => job.kind === "pull" && !isRunning(job));
  const known = new Set(ended().map(({ id }) => id));
  activity.watch(() => {
    for (const job of ended().filter(({ id }) => !known.has(id))) {
      known.add(job.id);
      reload();
      announce(job).catch(() => {});
    }
    for (const { show } of rows) show();
  }, signal);

  function choose() {
    repo = input.value.trim();
    return reload();
  }

  input.value = repo;
  reload();
  const chooser = form(
    "inline-form grown",
    choose,
    errorPlace(),
    field("Hugging Face repo", input),
    submitButton("Show", undefined, ""),
  );
  const title = h(
    "div",
    "",
    h("h1", "", "Shared games"),
    h("p", "lead", "Download games that others have trained."),
  );
  return h("div", "page stack loose", h("div", "shared-top", title, chooser), list);
}
