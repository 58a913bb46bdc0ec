"""Trains the instructions that a hosted text engine reads, so that it decides as the rules do."""

import time
from collections import Counter
from typing import Any

from ibgamer.distill.teachers import logged_rows, spread
from ibgamer.games.profile import Profile
from ibgamer.llm import schemas
from ibgamer.llm.trainer import Trainer
from ibgamer.play.engines import Engine
from ibgamer.play.events import Notice, Status
from ibgamer.play.labelling import label
from ibgamer.play.measuring import timestamp
from ibgamer.play.pool import LocalPool
from ibgamer.train.candidates import shown
from ibgamer.train.comparing import compared_seeds, engine_mean
from ibgamer.train.history import Attempt, History
from ibgamer.train.proposing import Question, propose
from ibgamer.train.standing import Standing

MAX_CHARACTERS = 6000

_MAX_LABELLED = 5000
_EXAMPLES = 8
_MAX_STATE_CHARACTERS = 1000


class Instructor:
    def __init__(self, standing: Standing, engine: Engine, pool: LocalPool, note: str | None) -> None:
        self._game, self._arena, self._engine, self._pool = standing.game, standing.arena, engine, pool
        self._seeds, self._note = compared_seeds(standing, engine), note
        self.best = standing.best
        self.attempts: list[Attempt] = []

    def attempt(self, trainer: Trainer, mean: float) -> Attempt:
        """Asks once. New instructions become a version if the engine beats `mean` with them."""
        listener, parent, began = self._arena.listener, self.best, time.monotonic()
        with trainer:
            proposal = propose(trainer, self._question(mean), self._candidate, self._problems, listener)
        scored, kept = None, False
        if proposal.value is None or proposal.problems:
            reason = f"it is broken: {proposal.problems[0].rstrip('.')}"
        else:
            listener(Status(f"{self._engine.name} plays by the new instructions"))
            scored = self.mean_of(proposal.value)
            kept = scored > mean
            beats = "beats" if kept else "does not beat"
            reason = f"{self._engine.name}'s mean of {scored:.6g} {beats} {mean:.6g}"
            if kept:
                self._keep(proposal.value)
        attempt = Attempt(
            at=timestamp(),
            by=" ".join(filter(None, (trainer.choice.provider, trainer.choice.model))),
            parent=parent.version,
            kept=kept,
            version=self.best.version if kept else None,
            reason=reason,
            mean=scored,
            analysis=proposal.reply["analysis"],
            calls=proposal.calls,
            trainer_seconds=int(proposal.trainer_seconds),
            own_seconds=int(time.monotonic() - began - proposal.waited_seconds),
        )
        History.add(self._game, attempt, None, [])
        self.attempts.append(attempt)
        listener(Notice(attempt.line()))
        return attempt

    def mean_of(self, profile: Profile) -> float:
        return engine_mean(self._arena, profile, self._seeds, self._engine.ready(self._game, profile))

    def _candidate(self, reply: dict[str, Any]) -> Profile:
        return self.best.changed(
            version=max(self._game.versions()) + 1,
            parent=self.best.version,
            origin="instructions",
            created_at=timestamp(),
            note=reply["analysis"][:2000],
            instructions=reply["instructions"],
        )

    def _problems(self, candidate: Profile) -> list[str]:
        if (length := len(candidate.instructions)) > MAX_CHARACTERS:
            return [f"The instructions have {length:,} characters; the limit is {MAX_CHARACTERS:,}."]
        return ["The instructions are the same as before."] * (candidate.hash == self.best.hash)

    def _keep(self, candidate: Profile) -> None:
        active = self._game.active_version()
        self.best = self._game.add_version(candidate)
        self._game.activate(self.best.version if active in (None, candidate.parent) else active)

    def _question(self, mean: float) -> Question:
        variables = {
            "game": self._game.definition,
            "profile": shown(self.best),
            "mean": mean,
            "note": self._note,
            "limit": MAX_CHARACTERS,
            "confusions": self._confusions(),
            "history": [f"{each.line()} {each.analysis[:300]}" for each in self.attempts if not each.kept],
        }
        return Question("instruct", schemas.INSTRUCT, variables)

    def _confusions(self) -> list[dict[str, Any]]:
        """Where the engine's logged decisions differ from the rules', the commonest kind first."""
        best, actions = self.best, [action.id for action in self.best.actions]
        logged = {row.state: row for row in logged_rows(self._game, best)}
        states = spread(list(logged), _MAX_LABELLED) if best.teacher else []
        found: dict[tuple[str, str], list[str]] = {}
        for state, target in zip(states, label(self._pool.lanes, best, states), strict=True):
            chosen = logged[state].choice
            if not isinstance(target, str) and target[chosen] < max(target):
                wanted = actions[target.index(max(target))]
                found.setdefault((actions[chosen], wanted), []).append(state[:_MAX_STATE_CHARACTERS])
        counts = Counter({pair: len(states) for pair, states in found.items()})
        return [
            {"chosen": pair[0], "wanted": pair[1], "count": count, "states": spread(found[pair], _EXAMPLES)}
            for pair, count in counts.most_common(_EXAMPLES)
        ]
