"""Arguments and options that several verbs share."""

import contextlib
import math
import re
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.games.definition import is_web_address
from ibgamer.games.profile import Plan
from ibgamer.games.record import MAX_LAG_MS, MAX_SEED, MAX_SEEDS

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A library id, or the path of a game folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Version = Annotated[int | None, typer.Option("--profile-version", min=1, help="By default, the active one.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=256, help="Games at once. By default, one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on a Ray cluster: HOST:6379, or auto.")
]
Mirror = Annotated[
    Path | None, typer.Option(help="A folder of <host>/<path> to serve in place of the network.")
]
Refresh = Annotated[
    bool, typer.Option("--refresh", help="Download the page again instead of using the cache.")
]
Headed = Annotated[bool, typer.Option("--headed", help="Show the browser's window.")]
Draw = Annotated[bool, typer.Option("--draw", help="Draw every frame, even if nobody looks.")]
Watch = Annotated[bool, typer.Option("--watch", help="Play at the game's own speed, in a window.")]
OtherUrl = Annotated[
    str | None,
    typer.Option("--url", help="Another copy of the game, such as a dev server or a build's folder."),
]


def other_url(text: str | None) -> str | None:
    """A path on the command line is from here, and not from the game's folder."""
    if text is None or is_web_address(text.strip()):
        return text
    if re.match(r"(localhost|127\.0\.0\.1)(:\d+)?(/|$)", text):
        raise BadInput(f"An address starts with http://. Did you mean http://{text}?")
    return settings.expand(text).absolute().as_posix()


def finite(flag: str, value: float | None) -> float | None:
    """A range lets `nan` through."""
    if value is not None and math.isnan(value):
        raise BadInput(f"{flag} must be a number.")
    return value


def is_headed(flag: bool) -> bool:
    return flag or not settings.flag("IBGAMER_HEADLESS", True)


def parse_seeds(text: str) -> list[int]:
    """`1-20,33`, in the order given."""
    seeds: list[int] = []
    for part in text.split(",") if text.strip(", ") else ["?"]:
        if not part.strip():
            continue
        low, high = _range(part, MAX_SEED, f'--seeds is "{text[:80]}"; give seeds such as 1-20,33,')
        if len(seeds) + high - low >= MAX_SEEDS:
            raise BadInput(f"--seeds names more than the limit of {MAX_SEEDS:,} games.")
        seeds += range(low, high + 1)
    return seeds


def parse_lag(text: str | None, flag: str = "--lag") -> tuple[int, int] | None:
    return (
        None
        if text is None
        else _range(text, MAX_LAG_MS, f'{flag} is "{text}"; give ms such as 45 or 45-90,')
    )


def parse_plan(text: str | None) -> Plan | None:
    """`8x50`: eight moments, 50 ms apart."""
    if text is None:
        return None
    if match := re.fullmatch(r"\s*([0-9]{1,6})\s*[xX\u00d7]\s*([0-9]{1,6})\s*(?:ms)?\s*", text):
        with contextlib.suppress(ValidationError):
            return Plan(slots=int(match[1]), slot_ms=int(match[2]))
    raise BadInput(
        f'--plan is "{text[:80]}"; give 2 to 16 moments by 10 to 1000 ms between them, such as 8x50.'
    )


def _range(text: str, limit: int, complaint: str) -> tuple[int, int]:
    if match := re.fullmatch(r"\s*([0-9]{1,12})\s*(?:[-\u2013]\s*([0-9]{1,12})\s*)?", text):
        low, high = int(match[1]), int(match[2] or match[1])
        if low <= high <= limit:
            return low, high
    raise BadInput(f"{complaint} from 0 to {limit} and the lower first.")
