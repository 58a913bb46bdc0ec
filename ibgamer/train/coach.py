"""One round with the trainer: the first version of a game, or the next."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ibgamer.files import write_json
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.window import save_window
from ibgamer.llm import schemas
from ibgamer.llm.brevity import shrunk
from ibgamer.llm.trainer import Trainer, TrainerFailed
from ibgamer.play.events import Listener, Status
from ibgamer.play.measuring import timestamp
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.train.acceptance import Verdict
from ibgamer.train.arena import Arena, behaviour
from ibgamer.train.candidates import first_version, next_version, planned, shown
from ibgamer.train.evidence import Evidence, gather
from ibgamer.train.game_code import Script, excerpts, scripts_of
from ibgamer.train.history import Attempt, History
from ibgamer.train.proposing import Proposal, Question, propose
from ibgamer.train.regression import Rehearser
from ibgamer.train.sampling import sample
from ibgamer.train.search import search, tunable
from ibgamer.train.seeds import Seeds
from ibgamer.train.standing import Standing
from ibgamer.train.tuning import changed_values
from ibgamer.train.visiting import visit

UNCHANGED = "the trainer found nothing to change"

_CODE_BUDGET = 50_000
_HISTORY_LINES = 10
_SHOWN_CASES = 30
_CASE_BUDGET = 1500
_FAILED_CASES = 8


@dataclass
class _Round:
    began: float
    tune_seconds: float = 0


@dataclass
class Coach:
    game: Game
    trainer: Trainer
    pool: LocalPool
    listener: Listener
    note: str | None
    tune_seconds: float

    def set_up(self, arena: Arena, seeds: Seeds) -> tuple[Standing, Attempt]:
        round = _Round(time.monotonic())
        self.listener(Status("sampling the game"))
        samples = sample(arena, seeds.train)
        rehearser = Rehearser(self.game, self.pool.lanes, opening=samples.opening, every_case=True)

        def examine(profile: Profile) -> list[str]:
            if problems := rehearser.problems(profile):
                return problems
            failure = arena.play(profile, seeds.quick).failure
            return [f"In play, {failure}"] if failure else []

        variables = self._context(arena, rehearser) | {"samples": samples}
        question = Question("setup", schemas.SETUP, variables, samples.images)
        proposal = propose(
            self.trainer,
            question,
            lambda reply: planned(first_version(reply, self.game.definition, bool(arena.lags)), arena.plan),
            examine,
            self.listener,
        )
        if proposal.value is None or proposal.problems:
            raise TrainerFailed(
                f"The trainer's first version does not work. {proposal.problems[0]} Train again."
            )
        standing = Standing(self.game, arena, seeds, proposal.value)
        tuned = self._tuned(standing, proposal.value, rehearser, round)
        if tuned is not proposal.value and not standing.judge.judge(tuned).kept:
            tuned = proposal.value
        self.listener(Status("measuring the first version"))
        standing.keep(tuned)
        write_json(self.game.folder / "samples/setup.json", {"format": 1, **proposal.reply})
        attempt = self._attempt(
            round, proposal, Verdict(True, "it is the first", standing.sheet.mean), standing, None
        )
        History.add(self.game, attempt, None, samples.known_kinds)
        return standing, attempt

    def improve(self, standing: Standing, findings: list[str]) -> Attempt:
        round = _Round(time.monotonic())
        best, history = standing.best, History.of(self.game)
        self.listener(Status(f"gathering evidence on v{best.version}"))
        evidence = gather(
            self.game, standing.arena, best, standing.sheet, standing.random, history.known_kinds
        )
        rehearser = Rehearser(self.game, self.pool.lanes, evidence.windows, evidence.opening, every_case=True)
        failed_cases = list(dict.fromkeys(rehearser.failed_cases(best).values()))
        evidence.problems += [*findings, *failed_cases[:_FAILED_CASES]]
        proposal = propose(
            self.trainer,
            self._question(standing, evidence, history, rehearser),
            lambda reply: planned(next_version(reply, best, bool(standing.arena.lags)), standing.arena.plan),
            lambda profile: rehearser.problems(profile) if profile.teacher else ["It has no teacher."],
            self.listener,
        )
        verdict = self._contest(standing, proposal, rehearser, round, bool(failed_cases))
        attempt = self._attempt(round, proposal, verdict, standing, best.version)
        History.add(self.game, attempt, shown(proposal.value) if proposal.value else None, evidence.new_kinds)
        return attempt

    def _contest(
        self,
        standing: Standing,
        proposal: Proposal[Profile],
        rehearser: Rehearser,
        round: _Round,
        mends: bool,
    ) -> Verdict:
        candidate = proposal.value
        if candidate is None or proposal.problems:
            return Verdict(False, f"it is broken: {proposal.problems[0].rstrip('.')}")
        if behaviour(candidate) == behaviour(standing.best):
            gave_up = not any(proposal.reply.get(key) for key in ("extractor", "teacher"))
            reason = UNCHANGED if gave_up else "it is the same as the best version, so it cannot beat it"
            return Verdict(False, reason, standing.sheet.mean)
        if verdict := standing.judge.screen(candidate):
            return verdict
        # Tuning can overfit the training seeds, so the trainer's own values get their turn too.
        tuned = self._tuned(standing, candidate, rehearser, round)
        if not (verdict := standing.judge.judge(tuned, mends)).kept and tuned is not candidate:
            tuned, verdict = candidate, standing.judge.judge(candidate, mends)
        if verdict.kept:
            for id in {test.window for test in tuned.tests} & set(rehearser.unsaved):
                save_window(self.game, rehearser.unsaved[id])
            standing.keep(tuned)
        return verdict

    def _tuned(self, standing: Standing, profile: Profile, rehearser: Rehearser, round: _Round) -> Profile:
        if (
            not self.tune_seconds
            or not tunable(profile)
            or standing.arena.play(profile, standing.seeds.train).failure
        ):
            return profile
        began = time.monotonic()
        found = search(
            standing.arena,
            profile,
            standing.seeds.train,
            lambda p: not rehearser.problems(p),
            self.tune_seconds,
        )
        round.tune_seconds = time.monotonic() - began
        if found.profile is profile:
            return profile
        return found.profile.changed(
            note=f"{profile.note or ''} Tuned {changed_values(profile, found.profile)}.".strip()
        )

    def _question(
        self, standing: Standing, evidence: Evidence, history: History, rehearser: Rehearser
    ) -> Question:
        last = history.attempts[-1] if history.attempts else None
        rejected = None
        if last and not last.kept and last.by != "tune":
            rejected = {"reason": last.reason, "analysis": last.analysis, "profile": history.last_rejected}
        lines = [f"{item.line()[:200]} {item.analysis[:300]}" for item in history.attempts[-_HISTORY_LINES:]]
        variables = {
            "profile": shown(standing.best),
            "evidence": evidence,
            "history": lines,
            "rejected": rejected,
        }
        return Question(
            "improve", schemas.IMPROVE, self._context(standing.arena, rehearser) | variables, evidence.images
        )

    def _context(self, arena: Arena, rehearser: Rehearser) -> dict[str, Any]:
        return {
            "cases": [shrunk(case, _CASE_BUDGET) for case in rehearser.gate.shown()[:_SHOWN_CASES]],
            "game": self.game.definition,
            "seconds": arena.seconds,
            "lags": arena.lags,
            "plan": arena.plan or (arena.scorer.plan if arena.lags and arena.scorer else None),
            "note": self.note,
            "reader_notes": History.of(self.game).reader_notes,
            "code": self._code,
        }

    @cached_property
    def _code(self) -> list[Script]:
        return excerpts(self.pool.lanes.run([visit(Setup.of(self.game), scripts_of)])[0], _CODE_BUDGET)

    def _attempt(
        self,
        round: _Round,
        proposal: Proposal[Profile],
        verdict: Verdict,
        standing: Standing,
        parent: int | None,
    ) -> Attempt:
        choice = self.trainer.choice
        own_seconds = time.monotonic() - round.began - proposal.waited_seconds - round.tune_seconds
        return Attempt(
            at=timestamp(),
            by=" ".join(filter(None, (choice.provider, choice.model))),
            parent=parent,
            kept=verdict.kept,
            version=standing.best.version if verdict.kept else None,
            reason=verdict.reason,
            mean=verdict.mean,
            analysis=proposal.reply.get("analysis", ""),
            calls=proposal.calls,
            trainer_seconds=int(proposal.trainer_seconds),
            own_seconds=int(own_seconds),
            tune_seconds=int(round.tune_seconds),
        )
