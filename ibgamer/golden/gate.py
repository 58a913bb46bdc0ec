"""The cases of a game that training holds a version's rules to."""

from dataclasses import dataclass
from typing import Any, Self

from ibgamer.browser.stage import Stage
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.golden.answers import quoted
from ibgamer.golden.cases import Case
from ibgamer.golden.checks import exact_problems, invariants_of
from ibgamer.golden.decisions import Decider, missing_windows
from ibgamer.golden.suites import Suite, suites_of
from ibgamer.play.engines import RULES

_SHOWN_STATE = 1500


@dataclass(frozen=True)
class Gate:
    """Only the checks that need no model count, so that acceptance stays exact."""

    game: Game
    cases: list[tuple[Suite, Case]]

    @classmethod
    def of(cls, game: Game) -> Self:
        """Files that are about another engine, or about one version, are left out."""
        suites = [
            suite
            for suite in suites_of(game)
            if suite.content.subject.engine in (None, RULES.name) and not suite.content.subject.version
        ]
        for suite in suites:
            suite.file.refuse(missing_windows(suite, game))
        return cls(game, [(suite, case) for suite in suites for case in suite.cases])

    async def failures(self, stage: Stage, profile: Profile) -> dict[int, str]:
        """By the index of the case."""
        decider, found = Decider(self.game, profile), {}
        for index, (suite, case) in enumerate(self.cases):
            state = await decider.state(stage, case)
            reply = state if state.error else await decider.in_sandbox(stage, state.answer)
            if problems := exact_problems(suite, case, reply):
                line = suite.file.line(*suite.location(case))
                found[index] = (
                    f'The golden case "{case.name}" ({suite.file.path.name}, line {line}) fails: '
                    f"{problems[0]}. The state was {quoted(state.answer, _SHOWN_STATE)}"
                )
        return found

    def shown(self) -> list[dict[str, Any]]:
        """For the trainer's prompt."""

        def entry(suite: Suite, case: Case) -> dict[str, Any]:
            given = {
                "name": case.name,
                "note": case.note,
                "state": case.input,
                "recorded": bool(case.recorded) or None,
                "expect": case.expect,
                "invariants": [item.to_json() for item in invariants_of(suite, case) if not item.ask] or None,
            }
            return {key: value for key, value in given.items() if value is not None}

        return [entry(suite, case) for suite, case in self.cases]
