"""The model card and the licence at the root of a repo."""

import re
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ibgamer.share.contents import LICENCE, size_text
from ibgamer.share.index import Entry
from ibgamer.share.installing import TRUST

CARD = "README.md"


def _as_text(value: object) -> str:
    """On one line of a table, and never as Markdown or HTML."""
    return re.sub(r"[\\`*_\[\]<>|&!~$]", r"\\\g<0>", " ".join(str(value).split())[:300])


def _render(name: str, **variables: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": _as_text, "size": size_text, "score": lambda mean: f"{mean:,.10g}"}
    return environment.get_template(name).render(variables)


def model_card(repo: str, entries: list[Entry], licence: str) -> str:
    """`licence` is the text of the repo's."""
    apart = [entry.id for entry in entries if any(file.name == LICENCE for file in entry.files)]
    is_mit = licence.lstrip().startswith("MIT License")
    return _render("card.md", repo=repo, entries=entries, is_mit=is_mit, apart=apart, trust=TRUST)


def default_licence(repo: str) -> str:
    return _render("mit.txt", year=datetime.now(UTC).year, owner=repo.partition("/")[0])
