"""Drives one episode: starts the game, then serves whatever the page's tick loop stops for."""

import contextlib
import time
from typing import Any, get_args
from urllib.parse import urlsplit

from playwright.async_api import Error
from pydantic import ValidationError

from ibgamer import settings
from ibgamer.browser.lanes import Lane
from ibgamer.browser.line import Line
from ibgamer.browser.spec import Skipping
from ibgamer.browser.stage import DrawingNeeded, SandboxSpec, Stage
from ibgamer.browser.tab import Tab, Unreachable
from ibgamer.browser.watchdog import PROFILE_SCRIPTS, PageDied, ScriptFailed
from ibgamer.errors import EpisodeFailed
from ibgamer.play.asking import Asker, no_answer
from ibgamer.play.batch import Batch
from ibgamer.play.events import Finished, Flagged, Inspected, Listener, Phase, Picture, Progress, Traced
from ibgamer.play.player import Player
from ibgamer.play.result import Result
from ibgamer.play.spec import EpisodeSpec
from ibgamer.play.steering import Steering, unless

_LEVELS: tuple[Skipping, ...] = get_args(Skipping)


def sandbox_spec(spin: bool = False) -> SandboxSpec:
    return SandboxSpec(round(settings.number("IBGAMER_SCRIPT_SECONDS", 5) * 1000), spin)


class Episode:
    def __init__(self, index: int, spec: EpisodeSpec, tell: Listener) -> None:
        self.result: Result | None = None
        """From the moment that it opens; until it ends, it reads as stopped."""
        self.tab: Tab | None = None
        self._index = index
        self._spec = spec
        self._tell = tell

    @property
    def stopped(self) -> bool:
        remote, until = self._spec.remote, self._spec.until
        return bool((remote and remote.stopped) or (until and self.result and until(self.result)))

    async def run(self, lane: Lane, spin: bool, needed: dict[str, Skipping]) -> Result:
        """`needed` remembers, by game, the most skipping that has been found safe."""
        game = f"{self._spec.setup.source} {self._spec.setup.site.url}"
        while True:
            skipping = max(self._spec.skipping, needed.get(game, "all"), key=_LEVELS.index)
            result = self.result = Result(self._spec.seed)
            try:
                await self._attempt(lane, result, skipping, spin)
            except DrawingNeeded:
                needed[game] = _LEVELS[_LEVELS.index(skipping) + 1]
                continue
            except (EpisodeFailed, Error) as error:
                result.ended, result.error = "error", self._explain(error)
                result.unplayable = isinstance(error, Unreachable) or _does_not_compile(error)
                result.death = error.with_traceback(None) if isinstance(error, PageDied) else None
            self.tab = None
            self._tell(Finished(self._index, result))
            return result

    async def _attempt(self, lane: Lane, result: Result, skipping: Skipping, spin: bool) -> None:
        spec = self._spec
        began = time.perf_counter()
        self._tell(Phase(self._index, "opening"))
        lockstep = isinstance(spec.player, Player) and spec.player.engine.awaited
        lining = Line() if lockstep else contextlib.nullcontext()
        async with Tab.open(lane, spec.page(skipping)) as tab, lining as line:
            self.tab = tab
            stage = Stage(tab, sandbox_spec(spin) if isinstance(spec.player, Player) else None, line)
            try:
                starting = spec.setup.start(stage, lambda name: self._tell(Phase(self._index, name)))
                await unless(spec.remote, lambda remote: remote.stopped, starting)
                if self.stopped:
                    return
                result.scripts = dict(tab.traffic.scripts)
                tab.traffic.home = urlsplit(stage.frame.url).hostname if spec.confined else None
                steering = Steering(spec.remote, stage) if spec.remote else None
                async with steering.showing() if steering else contextlib.nullcontext():
                    await self._play(stage, steering, result, began)
            finally:
                result.notes, result.files = tab.notes.all(), tab.traffic.files
            if not self.stopped and (failure := result.never_worked()):
                raise ScriptFailed(failure[0], f"it never worked: {failure[1]}")
            if spec.end_screen:
                result.end_screen = await tab.screenshot()

    async def _play(self, stage: Stage, steering: Steering | None, result: Result, began: float) -> None:
        config, player = self._spec.config(), self._spec.player
        await stage.call("begin", config, None)
        result.start_seconds = time.perf_counter() - began
        self._tell(Phase(self._index, "playing", result))
        self._date_notes(stage, result)
        documents = stage.documents
        answers: list[dict[str, Any]] = []
        asker = Asker(player, self._spec.seed, stage.tab.notes) if isinstance(player, Player) else None
        with contextlib.closing(asker) if asker else contextlib.nullcontext():
            while not self.stopped:
                orders = await steering.orders() if steering else None
                batch = await _run(stage, answers + (asker.arrived() if asker else []), orders)
                self._report(batch, result, began)
                self._date_notes(stage, result)
                if batch.flagged and self._spec.watch:
                    self._tell(Flagged(self._index, await stage.tab.screenshot("jpeg")))
                if batch.ended:
                    if asker:
                        await unless(self._spec.remote, lambda remote: remote.stopped, asker.finish())
                    result.ended = batch.ended
                    return
                if steering and batch.need == "orders":
                    await steering.stand_still(batch.totals.steps)
                answers = await self._serve(stage, asker, batch)
                if stage.documents != documents:
                    documents = stage.documents
                    await stage.call("begin", config, stage.carried)

    def _report(self, batch: Batch, result: Result, began: float) -> None:
        result.absorb(batch)
        result.play_seconds = time.perf_counter() - began - result.start_seconds
        self._tell(Progress(self._index, batch.totals.game_ms, batch.totals.score))
        if batch.trace:
            self._tell(Traced(self._index, batch.trace))
        if batch.inspection:
            self._tell(Inspected(self._index, batch.inspection))

    def _date_notes(self, stage: Stage, result: Result) -> None:
        """Those that the page could not date had happened by now."""
        for note in stage.tab.notes.all() if self._spec.inspection else ():
            note.step = note.step or max(1, sum(count for _, count in result.observed))

    async def _serve(self, stage: Stage, asker: Asker | None, batch: Batch) -> list[dict[str, Any]]:
        """Gives the engine's answer, if the page has to wait for one."""
        setup = self._spec.setup
        match batch.need:
            case "plan" if asker and self._spec.live:
                asker.send_off(batch)
            case "decision" | "plan" if asker:
                deciding = asker.decide(batch)
                answer = await unless(self._spec.remote, lambda it: it.stopped or it.taken_over, deciding)
                return [answer or no_answer(batch)]
            case "input":
                await stage.strike(batch.strokes)
            case "resume":
                await setup.run_steps(stage, setup.definition.resume, "resume")
            case "picture":
                self._tell(Picture(self._index, batch.at_ms, await stage.tab.screenshot("jpeg")))
            case "navigation":
                await stage.follow_navigation()
        return []

    def _explain(self, error: Exception) -> str:
        player = self._spec.player
        if isinstance(error, Error):
            return f"The browser failed: {error.message.splitlines()[0]}"
        if not isinstance(error, ScriptFailed):
            return str(error)
        of_profile = isinstance(player, Player) and error.script in (*PROFILE_SCRIPTS, "engine")
        source = player.source if isinstance(player, Player) and of_profile else self._spec.setup.source
        return f"{source}: {error}"


async def _run(stage: Stage, answers: list[dict[str, Any]], orders: dict[str, Any] | None) -> Batch:
    try:
        return Batch.model_validate(await stage.call("run", answers, orders))
    except ValidationError:
        raise EpisodeFailed("The page has tampered with the tick loop.") from None


def _does_not_compile(error: Exception) -> bool:
    return isinstance(error, ScriptFailed) and error.problem.startswith("does not compile")
