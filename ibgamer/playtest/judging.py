"""The `judge` job: the trainer reads flags and transcripts, and proposes invariants. It changes no rule."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.files import write_json
from ibgamer.games.game import Game
from ibgamer.llm import schemas
from ibgamer.llm.choice import current_choice
from ibgamer.llm.render import compact, render
from ibgamer.llm.request import Request
from ibgamer.llm.trainer import Trainer, TrainerFailed
from ibgamer.play.events import Listener, Notice, Status, ignore
from ibgamer.play.pool import LocalPool
from ibgamer.playtest.flags import MAX_NOTE_CHARACTERS, flags_of
from ibgamer.playtest.folders import latest_report, new_folder
from ibgamer.playtest.judge_evidence import MAX_FLAGS, Evidence
from ibgamer.playtest.judge_trials import MAX_PROPOSALS, Proposal, try_proposals
from ibgamer.playtest.report import Report
from ibgamer.playtest.rulebook import Rulebook
from ibgamer.playtest.rules import Invariant, Rules
from ibgamer.playtest.targets import Page
from ibgamer.yaml_files import write_yaml

DEFAULT_GAMES = 60

_FIELD_LINES = 200
_CODE_BUDGET = 12_000


@dataclass(frozen=True)
class JudgeOptions:
    report: Path | None = None
    """A playtest's report.json or its folder. By default, the game's latest."""
    rules: Path | None = None
    note: str | None = None
    games: int = DEFAULT_GAMES
    """How many of the playtest's games to try the invariants on."""


@dataclass(frozen=True)
class Advice:
    game: str
    analysis: str
    offered: list[Proposal]
    """Those that break come first."""
    refused: list[Proposal]
    flags: list[str]
    """The folder of each flag, by its number."""
    folder: Path

    @property
    def file(self) -> Path | None:
        return self.folder / "proposed.yaml" if self.offered else None

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "game": self.game,
            "analysis": self.analysis,
            "offered": [proposal.to_json() for proposal in self.offered],
            "refused": [proposal.to_json() for proposal in self.refused],
            "flags": self.flags,
            "file": self.file and str(self.file),
        }


def judge(target: Game | Page, options: JudgeOptions, pool: LocalPool, listener: Listener = ignore) -> Advice:
    if len(options.note or "") > MAX_NOTE_CHARACTERS:
        raise BadInput(f"The note is longer than the limit of {MAX_NOTE_CHARACTERS:,} characters.")
    game = target if isinstance(target, Game) else None
    filed = game or Game(Path(target.id))
    rules = options.rules or (Rules.find(target) if isinstance(target, Game) else target.rules)
    existing = Rulebook.read(rules).rules.invariants
    report, flags = _report(filed, options.report), flags_of(filed)
    if not report and not flags:
        raise BadInput(
            f"{target.id} has no playtest and no flag to read. Run `ibgamer playtest` on it first."
        )
    if len(flags) > MAX_FLAGS:
        listener(Notice(f"Only the newest {MAX_FLAGS} of {len(flags)} flags are read."))
    # The same folder every time, so that a run finds the reply that one before it left.
    requests = settings.runs_folder() / target.id / "judge-requests"
    trainer = Trainer(current_choice(), requests, lambda text: listener(Notice(text)))
    trainer.check()

    listener(Status("reading flags and transcripts"))
    evidence = Evidence(game, new_folder(target.id, "judgings"), pool)
    for flag in flags[:MAX_FLAGS]:
        evidence.add_flag(flag)
    if report:
        evidence.add_playtest(report, options.games)
    if not evidence.recorded:
        raise BadInput(f"No recorded game of {target.id} has a state to judge. Run `ibgamer playtest` again.")
    variables = _about(game, report) | _shown(evidence, existing) | {"note": options.note}

    def attempt(trial: dict[str, Any] | None) -> tuple[dict[str, Any], list[Proposal]]:
        listener(Status("waiting for the trainer" + "'s second look" * bool(trial)))
        prompt = render("judge", **variables, trial=trial)
        reply = trainer.ask(Request("judge", prompt, schemas.JUDGE, evidence.images))
        listener(Status("trying the invariants"))
        return reply, try_proposals(reply["invariants"], existing, evidence, pool.lanes)

    with trainer:
        reply, proposals = attempt(None)
        if any(item.refusal or any(not seen.flag for seen, _ in item.breaches) for item in proposals):
            try:
                reply, proposals = attempt(
                    {"reply": reply, "results": [item.feedback() for item in proposals]}
                )
            except TrainerFailed as error:
                listener(Notice(f"The first reply stands. {error}"))
        offered = sorted((item for item in proposals if not item.refusal), key=lambda item: not item.breaches)
        refused = [item for item in proposals if item.refusal]
        read = [flag.folder for flag in flags[:MAX_FLAGS]]
        return _saved(Advice(target.id, reply["analysis"], offered, refused, read, evidence.folder))


def _report(game: Game, given: Path | None) -> Report | None:
    if given is None:
        return latest_report(game)
    report = Report.load(given / "report.json" if given.is_dir() else given)
    if report.game != game.id:
        raise BadInput(f'{given} is a playtest of "{report.game}", not of "{game.id}".')
    return report


def _about(game: Game | None, report: Report | None) -> dict[str, Any]:
    version = game and (report.version if report else game.active_version())
    profile = game.profile(version) if game and version and version in game.versions() else None
    return {
        "title": game.definition.name if game else report and report.name,
        "goal": game.definition.goal if game else "",
        "extractor": profile and profile.extractor[:_CODE_BUDGET],
        "instructions": profile and profile.instructions[:_CODE_BUDGET],
    }


def _shown(evidence: Evidence, existing: list[Invariant]) -> dict[str, Any]:
    return {
        "raw": evidence.game
        and evidence.has_raw
        and (evidence.game.definition.perception.format or "(no description)"),
        "limit": MAX_PROPOSALS,
        "fields": [
            line
            for name, shape in evidence.shapes.items()
            for line in islice(shape.lines(name), _FIELD_LINES)
        ],
        "existing": [compact(invariant.to_json())[:500] for invariant in existing],
        "flags": evidence.flags,
        "findings": evidence.findings,
        "games": evidence.games,
    }


def _saved(advice: Advice) -> Advice:
    if advice.file:
        invariants = [item.invariant.to_json() for item in advice.offered if item.invariant]
        write_yaml(advice.file, {"format": 1, "invariants": invariants})
    write_json(advice.folder / "judge.json", advice.to_json())
    return advice
