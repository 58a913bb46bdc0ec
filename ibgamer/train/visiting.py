"""Starts a game in order to look around it, outside any episode."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar

from ibgamer.browser.bundle import bundle
from ibgamer.browser.lanes import Job, Lane
from ibgamer.browser.spec import Skipping
from ibgamer.browser.stage import DrawingNeeded, Stage
from ibgamer.errors import EpisodeFailed
from ibgamer.play.setup import Setup

T = TypeVar("T")

_SEED = 101


def visit(setup: Setup, look: Callable[[Stage], Awaitable[T]]) -> Job[T]:
    async def attempt(lane: Lane, skipping: Skipping) -> T:
        async with setup.started(lane, setup.page(_SEED, skipping)) as stage:
            return await look(stage)

    async def job(lane: Lane) -> T:
        try:
            return await attempt(lane, "all")
        except DrawingNeeded:
            return await attempt(lane, "none")

    return job


async def inspect(stage: Stage, job: Literal["describe", "witness", "motion"]) -> dict[str, Any]:
    """See perception/reader/main.js."""
    lexical = (await stage.tab.session.send("Runtime.globalLexicalScopeNames"))["names"]
    call = f"({bundle('reader/main.js')})({json.dumps({'job': job, 'lexical': lexical})})"
    result, error = await stage.evaluate(job, call)
    if not isinstance(result, dict):
        raise EpisodeFailed(f"The page cannot be looked at: {error}")
    return result
