"""Asks a version's rules, or an MLP, about states that were seen earlier: in the sandbox, with no game."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import TypeVar

from ibgamer.browser.lanes import Lane, Lanes
from ibgamer.browser.site import Site
from ibgamer.browser.spec import PageSpec
from ibgamer.browser.stage import Stage
from ibgamer.browser.tab import Tab
from ibgamer.files import DATA
from ibgamer.games.profile import Profile
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.episode import sandbox_spec
from ibgamer.play.player import policy_config

T = TypeVar("T")
Label = tuple[float, ...] | str
"""A probability for each action, or what the teacher threw."""

# The sandbox's time limit is for a whole group, and its channel holds 25 of the largest states.
_GROUP = 12
_GROUPS_A_CALL = 40
_STATES_A_LANE = 5000


@contextlib.asynccontextmanager
async def blank_stage(lane: Lane) -> AsyncIterator[Stage]:
    """A sandbox on an empty page."""
    blank = PageSpec(Site.local(DATA / "perception", "blank.html", None), seed=1)
    async with Tab.open(lane, blank) as tab:
        stage = Stage(tab, sandbox_spec())
        await tab.load()
        await stage.attach()
        yield stage


def label(lanes: Lanes, profile: Profile, states: Sequence[str], engine: Engine = RULES) -> list[Label]:
    """`states` are JSON."""
    policy = policy_config(profile, engine, seed=1) | {"engineSeed": 1}

    async def work(share: Sequence[str], lane: Lane) -> list[Label]:
        groups = _split(share, _GROUP)
        labels: list[Label] = []
        async with blank_stage(lane) as stage:
            for index, part in enumerate(_split(groups, _GROUPS_A_CALL)):
                answers = await stage.call("label", part, None if index else policy)
                labels += (item if isinstance(item, str) else tuple(item) for item in answers)
        return labels

    shares = lanes.run([partial(work, share) for share in _split(states, _STATES_A_LANE)])
    return [item for share in shares for item in share]


def _split(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
