"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Nothing is markup: much of what we print comes from a page, a model or a file.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: object, style: str = "") -> Text:
    """Text that cannot move the cursor or recolour the terminal."""
    return Text(_CONTROL.sub("\ufffd", str(text)), style)


def say(text: object, style: str = "") -> None:
    out.print(plain(text, style))


def remark(label: str, text: object, style: str = "yellow") -> None:
    err.print(Text.assemble((f"{label}: ", f"bold {style}"), plain(text)))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2), flush=True)


def print_table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """A heading that starts with `>` is of a column of numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in headings:
        table.add_column(
            heading.lstrip(">"), justify="right" if heading.startswith(">") else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    out.print(table, soft_wrap=False)


def print_facts(facts: Mapping[str, object]) -> None:
    """A label and its text on each line. Empty ones are left out."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for label, fact in facts.items():
        if fact:
            table.add_row(label, plain(fact))
    out.print(table, soft_wrap=False)


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.{1 if abs(value) >= 10 else 2}f}".rstrip("0").removesuffix(".")
