"""Brings a game from a blank tab to its first playable moment."""

import contextlib
import hashlib
import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from ibgamer.browser.lanes import Lane
from ibgamer.browser.site import Site
from ibgamer.browser.spec import PageSpec, Skipping
from ibgamer.browser.stage import SandboxSpec, Stage
from ibgamer.browser.tab import Tab
from ibgamer.browser.watchdog import ScriptFailed
from ibgamer.errors import BadInput
from ibgamer.files import read_text
from ibgamer.games.definition import Definition, is_web_address
from ibgamer.games.game import Game
from ibgamer.games.inputs import Step, coordinates
from ibgamer.keys import check_key

PhaseName = Literal["opening", "booting", "starting", "playing"]

_MAX_HELD_FROM = 8
_SHAPING = """url root viewport open frame bootMs start resume clickTarget pageStyle animationClock seedable
input touch storage perception score"""


@dataclass(frozen=True)
class Setup:
    """A game's definition with its files found."""

    definition: Definition
    source: str
    """Names the definition in messages."""
    site: Site
    script: str | None = None
    fast: bool = False
    """It is the game's build without rendering."""
    url: str | None = None
    """Given in place of the definition's own."""

    @classmethod
    def of_build(cls, game: Game, *, fast: bool = False, url: str | None = None) -> "Setup":
        """`url` is another copy of the game, such as a dev server: an address, or a path from its folder."""
        source = str(game.file("game.json") or game.id)
        definition = game.definition.fast_build(source) if fast else game.definition
        if url:
            known = {
                key: value for key, value in definition.to_json().items() if key in Definition.json_keys()
            }
            definition = Definition.parse(known | {"url": url, "root": None}, "The address")
        return replace(cls.of(game, definition), fast=fast, url=url)

    @classmethod
    def of(cls, game: Game, definition: Definition | None = None) -> "Setup":
        """`definition` is tried in place of the game's own."""
        definition = definition or game.definition
        source = str(game.file("game.json") or game.folder / "game.json")
        name = definition.perception.script
        if name and not game.file(name):
            raise BadInput(f'{source}: perception.script is "{name}", but the folder has no such file.')
        script = read_text(path) if name and (path := game.file(name)) else None
        try:
            return cls(definition, source, _site(definition, game.roots), script)
        except BadInput as error:
            raise BadInput(f"{source}: {error}") from None

    @property
    def hash(self) -> str:
        """Of everything that shapes what is observed."""
        written = self.definition.to_json()
        parts = [self.script, *(written.get(key) for key in _SHAPING.split())]
        parts += [written["verbs"]] if self.definition.verbs else []
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:8]

    def page(self, seed: int, skipping: Skipping = "none", headed: bool = False) -> PageSpec:
        definition = self.definition
        perception, viewport = definition.perception, definition.viewport
        draws = perception.adapter == "pixels" or not definition.skip_drawing
        return PageSpec(
            site=self.site,
            seed=seed if definition.seedable else None,
            viewport=(viewport.width, viewport.height) if viewport else PageSpec.viewport,
            adapters=(perception.adapter,),
            paths=perception.paths,
            offscreen=perception.offscreen,
            script=self.script,
            style=definition.page_style,
            storage=definition.storage,
            click_target=definition.click_target,
            touch=definition.touch,
            skipping="none" if draws else skipping,
            headed=headed,
            framed=definition.frame is not None,
        )

    @contextlib.asynccontextmanager
    async def started(
        self, lane: Lane, page: PageSpec, sandbox: SandboxSpec | None = None
    ) -> AsyncIterator[Stage]:
        """The game, loaded and booted, with its `start` steps done."""
        async with Tab.open(lane, page) as tab:
            stage = Stage(tab, sandbox)
            await self.start(stage)
            yield stage

    async def start(self, stage: Stage, tell: Callable[[PhaseName], object] = lambda _: None) -> None:
        definition = self.definition
        await stage.tab.load()
        tell("booting")
        await stage.attach(holds_game=not definition.frame)
        await self.run_steps(stage, definition.open, "open")
        if definition.frame:
            await stage.enter_frames([selector.strip() for selector in definition.frame.split(">>")])
        await stage.boot(definition.boot_ms)
        tell("starting")
        await self.run_steps(stage, definition.start, "start")

    async def run_steps(self, stage: Stage, steps: Sequence[Step], field: str) -> None:
        held: list[str] = []
        borrowed: list[str] = []
        for index, step in enumerate(steps):
            releases = bool(borrowed)
            borrowed = await _keys_from(stage, f"{field}[{index}].holdFrom", step.hold_from)
            held = held if step.hold is None else step.hold
            if releases or borrowed or step.hold is not None or step.press or step.click:
                click = {"click": coordinates(step.click)} if step.click else {}
                await stage.send({"keys": held + borrowed, "press": step.press, **click})
            if step.wait_ms and not self.definition.animation_clock:
                await stage.call("animate", step.wait_ms)
            await stage.advance(step.advance_ms)
        if borrowed:
            await stage.send({"keys": held})


def _site(definition: Definition, roots: Sequence[Path]) -> Site:
    hosts = tuple(definition.allow_hosts)
    if is_web_address(definition.url):
        return Site(definition.url, None, hosts)
    for root in roots[:-1]:
        with contextlib.suppress(BadInput):
            return Site.local(root, definition.url, definition.root, hosts)
    return Site.local(roots[-1], definition.url, definition.root, hosts)


async def _keys_from(stage: Stage, field: str, expression: str | None) -> list[str]:
    value = (await stage.evaluate(field, expression))[0] if expression else None
    names = [
        name for name in (value if isinstance(value, list) else [value]) if name and isinstance(name, str)
    ]
    try:
        return [check_key(name) for name in names[:_MAX_HELD_FROM]]
    except ValueError as error:
        raise ScriptFailed(field, str(error)) from None
