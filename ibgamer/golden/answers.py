"""An answer is text or JSON. This reads it either way."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ibgamer.llm.errors import BadReply, excerpt
from ibgamer.llm.reply import read_reply
from ibgamer.llm.shapes import at


@dataclass(frozen=True)
class Reply:
    """What one run of a subject gave."""

    answer: Any = None
    error: str | None = None


def structured(answer: Any) -> Any:
    """The JSON that a text holds, even amid prose or in a code fence; otherwise the answer as it is."""
    if not isinstance(answer, str):
        return answer
    try:
        return json.loads(re.sub(r"\A\s*```\w*\n|```\s*\Z", "", answer), parse_constant=str)
    except (ValueError, RecursionError):
        try:
            return read_reply(answer, {})
        except BadReply:
            return answer


def part(answer: Any, path: str) -> Any:
    """The field at a path such as `a.b[0]`, or None. An empty path is the whole answer."""
    if not path:
        return answer
    value = structured(answer)
    if isinstance(value, dict) and path in value:
        return value[path]
    for index, key in re.findall(r"\[(\d{1,9})\]|([^.\[\]]+)", path):
        value = at(value, key or int(index)) if isinstance(value, dict | list) else None
    return value


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}[{index}]")
    else:
        yield path, value


def text_of(value: Any) -> str:
    """A line for each field. As JSON, an escaped line break would run into the word after it."""
    lines = ((path, item if isinstance(item, str) else json.dumps(item)) for path, item in leaves(value))
    return "\n".join(f"{path}: {text}" if path else text for path, text in lines)


def quoted(value: Any, limit: int = 160) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), limit)
