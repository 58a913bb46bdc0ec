"""A playtest as one HTML file, which has no script and loads nothing."""

import base64
import json
import shlex
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ibgamer.files import MEGABYTE
from ibgamer.playtest import plots
from ibgamer.playtest.report import Report
from ibgamer.wording import counted

MAX_LISTED_GAMES = 500
MAX_EMBEDDED_BYTES = 2 * MEGABYTE


def render(report: Report) -> str:
    html = (
        _environment()
        .get_template("report.html")
        .render(
            report=report,
            scores=plots.strips(report.games, lambda game: game.score),
            lengths=plots.strips(report.games, lambda game: game.game_ms / 1000),
            curves=plots.curves(report.games),
            actions=plots.action_shares(report.games),
            listed=sorted(report.games, key=lambda game: game.error is None)[:MAX_LISTED_GAMES],
        )
    )
    # A page can produce half of a surrogate pair, which no file can hold.
    return html.encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["WIDTH"] = plots.WIDTH
    environment.filters |= {
        "short": plots.short,
        "number": _number,
        "duration": _duration,
        "embedded": _embedded,
        "indented": _indented,
        "quoted": shlex.quote,
        "counted": counted,
    }
    return environment


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 600:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def _embedded(path: str | None, kind: str) -> str | None:
    """A file as a `data:` address, unless it is gone or too large."""
    try:
        if not path or Path(path).stat().st_size > MAX_EMBEDDED_BYTES:
            return None
        return f"data:{kind};base64,{base64.b64encode(Path(path).read_bytes()).decode()}"
    except OSError:
        return None


def _indented(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text
