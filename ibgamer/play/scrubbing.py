"""Looks into a replay: the state at each step, and a picture of any."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate, islice, repeat
from typing import Any

from ibgamer.browser.lanes import Lane
from ibgamer.browser.site import Site
from ibgamer.browser.spec import FRAME_MS, PageSpec
from ibgamer.browser.stage import Stage
from ibgamer.browser.tab import Tab
from ibgamer.errors import EpisodeFailed
from ibgamer.files import DATA, MEGABYTE
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.window import WINDOW_FRAMES
from ibgamer.play.batch import Observation
from ibgamer.play.engines import IDLE
from ibgamer.play.episode import sandbox_spec
from ibgamer.play.events import Event, Phase, Picture, Traced
from ibgamer.play.player import policy_config
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import difference
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

MAX_STEPS = 30_000
_MAX_RAW_CHARACTERS = 128 * MEGABYTE
_FRAMES_A_CALL = 200


@dataclass(frozen=True)
class Moment:
    game_ms: int
    score: float | None
    state: str
    """JSON: what the version's extractor gives, or without a version, the raw frame."""


@dataclass(frozen=True)
class Scrubber:
    game: Game
    replay: Replay

    @cached_property
    def times_ms(self) -> list[int]:
        gaps = (gap for ms, count in self.replay.observed for gap in repeat(ms, count))
        return list(islice(accumulate(gaps), MAX_STEPS))

    @cached_property
    def profile(self) -> Profile | None:
        version = self.replay.version
        return self.game.profile(version) if version and version in self.game.versions() else None

    @cached_property
    def _setup(self) -> Setup:
        return Setup.of_build(self.game, fast=self.replay.fast, url=self.replay.url)

    def lead_up(self, game_ms: int, pool: LocalPool) -> list[Observation]:
        """The last frames up to that time, or none if the game no longer does what was recorded."""
        frames: deque[Observation] = deque(maxlen=WINDOW_FRAMES)

        def hear(event: Event) -> None:
            if isinstance(event, Phase):
                frames.clear()
            elif isinstance(event, Traced):
                frames.extend(seen for seen in event.observations if seen.game_ms <= game_ms)

        [result] = pool.run([EpisodeSpec(self._setup, self.replay, self.replay.seed, trace=True)], hear)
        if difference(self.replay, self._setup, result):
            return []
        return [seen.model_copy(update={"lag_ms": self.replay.lag_ms}) for seen in frames]

    def moments(self, pool: LocalPool) -> tuple[list[Moment], str | None]:
        """One for each step, as far as the limits go, and how the game now differs from the recording."""
        trace: list[Observation] = []
        characters = 0

        def hear(event: Event) -> None:
            nonlocal characters
            if isinstance(event, Phase):
                trace.clear()
                characters = 0
            elif isinstance(event, Traced) and characters < _MAX_RAW_CHARACTERS:
                trace.extend(event.observations)
                characters += sum(len(seen.raw) for seen in event.observations)

        setup, replay = self._setup, self._until(len(self.times_ms) - 1)
        [result] = pool.run([EpisodeSpec(setup, replay, replay.seed, trace=True)], hear)
        if not trace:
            raise EpisodeFailed(result.error or "The replay gave no frames.")
        whole = len(self.times_ms) == self.replay.steps
        agrees = not whole and not result.error and result.marks == replay.marks[: len(result.marks)]
        states = [seen.raw for seen in trace]
        if self.profile:
            [states] = pool.lanes.run([partial(self._extract, self.profile, trace)])
        moments = [
            Moment(seen.game_ms, self._score(seen, state), state)
            for seen, state in zip(trace, states, strict=True)
        ]
        return moments, None if agrees else difference(self.replay, setup, result)

    def film(self, steps: Sequence[int], pool: LocalPool, keep: Callable[[int, bytes], None]) -> None:
        """Gives `keep` a JPEG of each step, as soon as it is taken."""
        # Drawing resumes just before a picture, which is too late for one at the very start.
        first = [step for step in steps if self.times_ms[step] <= FRAME_MS]
        rest = [step for step in steps if self.times_ms[step] > FRAME_MS]
        for some, draw in ((first, True), (rest, False)):
            if some:
                self._film(some, draw, pool, keep)

    def input_after(self, step: int) -> dict[str, Any]:
        """The keys that are down once the step's decision has landed, its pointer, verbs and action."""
        sent = [item for item in self.replay.inputs if item.after <= step + 1]
        keys = next((item.keys for item in reversed(sent) if item.keys is not None), [])
        clicks = [item.click for item in sent if item.after == step + 1 and item.click]
        point = clicks[-1] if clicks else sent[-1].pointer if sent else None
        verbs = [call for item in sent if item.after == step + 1 for call in item.verbs or []]
        actions = self.profile.actions if self.profile else self.game.definition.controls or []
        fitting = [
            action.id
            for action in actions
            if set(action.keys or []) == set(keys)
            and bool(action.targets()) == bool(point)
            and [verb.name for verb in action.verbs] == [call.name for call in verbs]
        ]
        action = fitting[0] if len(fitting) == 1 else None
        return {
            "keys": keys,
            "pointer": point and point.to_json(),
            "verbs": [call.to_json() for call in verbs],
            "action": action,
        }

    def _film(
        self, steps: list[int], draw: bool, pool: LocalPool, keep: Callable[[int, bytes], None]
    ) -> None:
        def hear(event: Event) -> None:
            if isinstance(event, Picture):
                for step in steps:
                    if self.times_ms[step] == event.game_ms:
                        keep(step, event.jpeg)

        times = tuple(sorted({self.times_ms[step] for step in steps}))
        replay = self._until(max(steps))
        spec = EpisodeSpec(self._setup, replay, replay.seed, draw=draw, pictures_at_ms=times)
        [result] = pool.run([spec], hear)
        if result.error:
            raise EpisodeFailed(result.error)

    def _until(self, step: int) -> Replay:
        def runs(left: int) -> Iterator[list[int]]:
            for ms, count in self.replay.observed:
                if left > 0:
                    yield [ms, min(count, left)]
                left -= count

        inputs = [item for item in self.replay.inputs if item.after <= step]
        return self.replay.model_copy(update={"observed": list(runs(step + 1)), "inputs": inputs})

    async def _extract(self, profile: Profile, trace: list[Observation], lane: Lane) -> list[str]:
        seed = self.replay.seed if self.game.definition.seedable else 1
        policy: Any = policy_config(profile, IDLE, seed) | {"engineSeed": 1, "showState": True}
        states: list[str] = []
        async with Tab.open(lane, PageSpec(Site.local(DATA / "perception", "blank.html", None), 1)) as tab:
            stage = Stage(tab, sandbox_spec())
            await tab.load()
            await stage.attach()
            for start in range(0, len(trace), _FRAMES_A_CALL):
                frames = [self._frame(seen) for seen in trace[start : start + _FRAMES_A_CALL]]
                outcomes = await stage.call("rehearse", None if start else policy, frames)
                states += [outcome["state"] for outcome in outcomes]
        return states

    def _frame(self, seen: Observation) -> dict[str, Any]:
        info = {"lagMs": self.replay.lag_ms, "nowMs": seen.game_ms}
        return {"raw": json.loads(seen.raw), "info": info, "expects": []}

    def _score(self, seen: Observation, state: str) -> float | None:
        reading = json.loads(seen.reading if self.game.definition.score.expression else state)
        score = reading.get("score") if isinstance(reading, dict) else None
        return score if isinstance(score, int | float) else None
