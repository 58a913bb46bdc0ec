"""A game as the subject: a case's input is a state, and the answer is an engine's decision on it."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.browser.stage import Stage
from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.window import Window, load_window
from ibgamer.golden.answers import Reply
from ibgamer.golden.cases import Case
from ibgamer.golden.suites import Suite
from ibgamer.play.engines import IDLE, RANDOM, RULES, Answer, Engine, Question, WrongAnswer
from ibgamer.play.jev import JEV, jev_engine
from ibgamer.play.labelling import blank_stage
from ibgamer.play.player import Player, policy_config
from ibgamer.play.roster import find_engine
from ibgamer.yaml_files import Location

_DIGITS = 4


@dataclass(frozen=True)
class Decider:
    """One version of a game on one engine."""

    game: Game
    profile: Profile
    engine: Engine = RULES

    def frames(self, case: Case) -> Window | None:
        """Those to make the state from, unless the case's own state is this extractor's."""
        if not case.recorded:
            return None
        version = case.recorded.version
        known = case.input is not None and version is not None and version in self.game.versions()
        if known and version and self.game.profile(version).extractor == self.profile.extractor:
            return None
        return load_window(self.game, case.recorded.window)

    async def state(self, stage: Stage, case: Case) -> Reply:
        if (window := self.frames(case)) is None:
            return Reply(case.input)
        frames = [
            {"raw": raw, "info": window.info(index), "expects": []}
            for index, raw in enumerate(window.raw_frames)
            if not window.info(index).get("unread")
        ]
        if not frames:
            return Reply(error="its window has no frames")
        last = (await stage.call("rehearse", self._policy(IDLE), frames))[-1]
        thrown = dict(last.get("errors", [])).get("extractor")
        return Reply(error=f"the extractor threw {thrown}") if thrown else Reply(json.loads(last["state"]))

    async def in_sandbox(self, stage: Stage, state: Any) -> Reply:
        [odds] = await stage.call("label", [[json.dumps(state)]], self._policy(self.engine))
        if isinstance(odds, str):
            return Reply(error=f"the teacher threw {odds}")
        ids = [action.id for action in self.profile.actions]
        return _decision(Answer.likeliest(dict(zip(ids, odds, strict=True))))

    def outside(self, state: Any, run: int) -> Reply:
        actions = {action.id: action.description for action in self.profile.actions}
        if self.engine is RANDOM:
            return _decision(random.Random(json.dumps([state, run])).choice(list(actions)))
        if self.engine.decide is None:
            return Reply({"action": None})
        try:
            return _decision(self.engine.decide(Question(state, actions, seed=run, step=0, game_ms=0)))
        except WrongAnswer as error:
            return Reply(error=f"{self.engine.name} gave no usable answer: {error}")

    def _policy(self, engine: Engine) -> dict[str, Any]:
        return policy_config(self.profile, engine, seed=1) | {"engineSeed": 1, "showState": True}


def _decision(answer: Answer | str) -> Reply:
    if isinstance(answer, str):
        return Reply({"action": answer})
    odds = {id: round(share, _DIGITS) for id, share in answer.probabilities.items()}
    return Reply({"action": answer.choice, "probabilities": odds})


def missing_windows(suite: Suite, game: Game) -> Iterator[tuple[Location, str]]:
    for case in suite.cases:
        try:
            if case.recorded:
                load_window(game, case.recorded.window)
        except BadInput as error:
            fix = 'Restore it, or remove "recorded".'
            yield (*suite.location(case), "recorded"), f"{str(error).rstrip('.')}. {fix}"


@dataclass(frozen=True)
class GameSubject:
    decider: Decider
    lanes: Lanes

    @classmethod
    def of(cls, suite: Suite, game: Game, engine: str | None, version: int | None, lanes: Lanes) -> Self:
        """`engine` and `version` take the place of the file's."""
        subject, source = suite.content.subject, "" if engine else suite.file.where("subject", "engine")
        chosen = find_engine(engine or subject.engine or RULES.name, source)
        version = version or subject.version or game.active_version()
        if version is None:
            raise BadInput(f"{game.id} has no profile yet. Make one with `ibgamer train {game.reference}`.")
        suite.file.refuse(missing_windows(suite, game))
        # A test's answers are not rows to learn from.
        player = Player.of(game, jev_engine(log=False) if chosen is JEV else chosen, version)
        return cls(Decider(game, player.profile, player.engine), lanes)

    @property
    def name(self) -> str:
        return f"{self.decider.game.id} v{self.decider.profile.version} on {self.decider.engine.name}"

    def question(self, case: Case) -> Any:
        return case.input

    def replies(self, cases: Sequence[Case], runs: int) -> list[list[Reply]]:
        decider = self.decider
        sandboxed = decider.engine.built_in in ("teacher", "mlp")
        found = [[Reply(case.input)] * runs for case in cases]
        if sandboxed or any(map(decider.frames, cases)):
            [found] = self.lanes.run([partial(self._in_browser, cases, runs, sandboxed)])
        if sandboxed:
            return found
        return [
            [state if state.error else decider.outside(state.answer, run) for run, state in enumerate(states)]
            for states in found
        ]

    async def _in_browser(
        self, cases: Sequence[Case], runs: int, decides: bool, lane: Lane
    ) -> list[list[Reply]]:
        """Decisions, or else the states to decide on."""
        found: list[list[Reply]] = []
        while len(found) < len(cases):
            async with blank_stage(lane) as stage:
                try:
                    for case in cases[len(found) :]:
                        state = await self.decider.state(stage, case)
                        if state.error or not decides:
                            found.append([state] * runs)
                        else:
                            found.append(
                                [await self.decider.in_sandbox(stage, state.answer) for _ in range(runs)]
                            )
                except EpisodeFailed as error:  # A script that runs away takes its sandbox with it.
                    found.append([Reply(error=str(error))] * runs)
        return found
