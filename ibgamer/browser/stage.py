"""The document that holds the game, driven through perception/runtime/driver.js."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import urlsplit

from playwright.async_api import Error, Frame
from pydantic import BaseModel, ValidationError

from ibgamer.browser.frames import child_frame, load_problem, show
from ibgamer.browser.hands import Hands, Stroke
from ibgamer.browser.line import Line
from ibgamer.browser.notes import Note
from ibgamer.browser.site import is_loopback
from ibgamer.browser.spec import FRAME_MS
from ibgamer.browser.tab import Tab
from ibgamer.browser.traffic import SANDBOX_PATH
from ibgamer.browser.watchdog import ScriptFailed
from ibgamer.errors import EpisodeFailed

_FRAME_WAIT_MS = 30000
_FRAME_POLL_MS = 10 * FRAME_MS
_MAX_NAVIGATIONS_AT_ONCE = 20
_REPLACED = (
    "The game's document was replaced in a way that cannot be followed, such as its frame being "
    "removed or going back in history. Point `url` at the page that holds the game itself."
)


class DrawingNeeded(Exception):
    """The game read back pixels whose drawing was skipped. It must be played again with less skipping."""


@dataclass(frozen=True)
class SandboxSpec:
    limit_ms: int
    spin: bool
    """The page waits for an answer without sleeping: quicker, if there is a core to spare."""


class _Halt(BaseModel):
    need: Literal["navigation", "drawing", "input"]
    url: str = ""


class _Reply(BaseModel):
    value: Any = None
    failure: str | None = None
    script: str | None = None
    time: float
    halted: _Halt | None
    notes: list[Note]


class Stage:
    def __init__(self, tab: Tab, sandbox: SandboxSpec | None = None, line: Line | None = None) -> None:
        self.tab = tab
        self.frame: Frame = tab.page.main_frame
        self.time: float = FRAME_MS
        """The clock, as of the last call."""
        self.documents = 1
        """How many the game has been in."""
        self.carried: Any = None
        """What the tick loop of the last document left for the next."""
        self._sandbox = sandbox
        self._line = line
        self._hands = Hands(tab.session)
        self._holds_game = True
        self._leaving_for: str | None = None

    async def call(self, method: str, *arguments: object) -> Any:
        request = json.dumps([method, *arguments])
        try:
            asking = self._ask(request, often=method == "run")
            reply = _Reply.model_validate(json.loads(await self.tab.guard(self.frame, asking)))
        except Error as error:
            raise EpisodeFailed(_lost_page(error)) from None
        except (ValidationError, ValueError, TypeError, RecursionError):
            raise EpisodeFailed(
                "The page has tampered with our runtime: its replies make no sense."
            ) from None
        self.time = reply.time
        for note in reply.notes:
            self.tab.notes.add(note)
        if reply.halted and reply.halted.need == "drawing":
            raise DrawingNeeded
        if reply.failure is not None:
            raise ScriptFailed(reply.script, reply.failure) if reply.script else EpisodeFailed(reply.failure)
        self._leaving_for = reply.halted.url if reply.halted else None
        return reply.value

    async def _ask(self, request: str, often: bool) -> Any:
        if not (often and self._line and self._line.is_open):
            return await self.frame.evaluate(
                "request => window.__ibgamerRuntime.driver.call(request)", request
            )
        if (reply := await self._line.ask(request)) is None:
            await self.frame.evaluate("0")  # After a crash, this says so.
            raise EpisodeFailed(_REPLACED)
        return reply

    async def attach(self, *, holds_game: bool = True) -> None:
        """Takes charge of the frame's document, and of each that it leads to at once."""
        self._holds_game = holds_game
        await self._attach()
        await self.follow_navigation()

    async def _attach(self) -> None:
        sandbox = self._sandbox if self._holds_game else None
        options = sandbox and {"path": SANDBOX_PATH, "limitMs": sandbox.limit_ms, "spin": sandbox.spin}
        await self.call("attach", {"style": self.tab.spec.style, "sandbox": options})
        if self._line:
            self._line.hang_up()
            # A page from the web is allowed no socket to this machine.
            hosts = (self.tab.spec.site.host, urlsplit(self.frame.url).hostname or "")
            if self._holds_game and all(map(is_loopback, hosts)):
                await self.call("openLine", self._line.url)

    async def enter_frames(self, selectors: Sequence[str]) -> None:
        """Moves into nested iframes, passing the outer page's time until each is there."""
        for depth, selector in enumerate(selectors, 1):
            deadline = self.time + _FRAME_WAIT_MS
            while not (frame := await self.tab.guard(self.frame, child_frame(self.frame, selector))):
                if self.time >= deadline:
                    raise EpisodeFailed(
                        f'No iframe matched frame "{selector}" in {_FRAME_WAIT_MS // 1000} s of game time. '
                        "`ibgamer probe` lists a page's frames; if a click starts the game, put it in `open`."
                    )
                await self.advance(_FRAME_POLL_MS)
            await self.tab.loaded(frame)
            await self.tab.guard(frame, show(frame))
            await self.call("handOver")
            self.frame = frame
            await self.attach(holds_game=depth == len(selectors))

    async def boot(self, boot_ms: int) -> None:
        first_frame = math.floor(self.time / FRAME_MS)
        await self._run_to((first_frame + math.ceil(boot_ms / FRAME_MS) + 1) * FRAME_MS)
        await self.call("endBoot")

    async def advance(self, ms: float) -> None:
        await self._run_to(self.time + ms)

    async def _run_to(self, target: float) -> None:
        await self.call("runTo", target)
        while self._leaving_for:
            await self.follow_navigation()
            await self.call("runTo", target)

    async def follow_navigation(self) -> None:
        """Goes where the page wanted to, if anywhere. The page holds that back until the episode is saved."""
        for _ in range(_MAX_NAVIGATIONS_AT_ONCE):
            if not (url := self._leaving_for):
                return
            self.carried = await self.call("carry") or self.carried
            await self.tab.start_documents_at((math.floor(self.time / FRAME_MS) + 1) * FRAME_MS)
            leave = self.frame.evaluate("window.__ibgamerRuntime.driver.leave()")
            if await self.tab.navigate(self.frame, leave):
                if problem := await self.tab.guard(self.frame, load_problem(self.frame)):
                    raise EpisodeFailed(f"The game has left for {url[:200]}, but {problem}.")
                self.documents += 1
                await self._attach()
            else:
                await self.call("stay")
        raise EpisodeFailed(f"The page keeps redirecting, last to {self._leaving_for}.")

    async def send(self, input: Mapping[str, object], *, trusted: bool = True) -> None:
        """Gives the page input; see `Input` in perception/runtime/input/controls.js."""
        if strokes := await self.call("input", input, trusted):
            await self.strike(strokes)

    async def strike(self, strokes: Sequence[Stroke]) -> None:
        """Sends, as real input, the strokes that the page has planned and now expects."""
        await self.tab.guard(self.frame, self._hands.strike(self.frame, strokes))
        await self.call("inputSent")

    async def evaluate(self, field: str, source: str) -> tuple[Any, str | None]:
        """A page expression's value, or what it threw. `field` names it if it does not compile."""
        reply = await self.call("evaluate", field, source)
        return reply.get("result"), reply.get("error")


def _lost_page(error: Error) -> str:
    if "destroyed" in error.message or "detached" in error.message:
        return _REPLACED
    return f"The page cannot be driven: {error.message.splitlines()[0][:300]}"
