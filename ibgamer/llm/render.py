"""Fills in the prompts of templates/. A missing variable is an error."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ibgamer.llm.prompt import fenced


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "fenced": fenced,
        "json": compact,
        "number": lambda value: f"{round(value, 2):.10g}",
    }
    return environment


def render(name: str, **variables: Any) -> str:
    return _environment().get_template(f"{name}.md").render(variables)
