"""What is added to every request's prompt, whoever answers it."""

import json
import re

from ibgamer.llm.deadline import spoken
from ibgamer.llm.errors import BadReply
from ibgamer.llm.request import Request

MAX_SHOWN_REPLY = 60_000

_ADVICE = {
    "time-limit": "Think less, change less, and start writing the reply early.",
    "cut-off": "Write a shorter reply, and finish it.",
    "malformed": "Reply again with valid JSON.",
    "invalid": "Reply again with the whole object, corrected.",
}


def compose(request: Request, delivery: str, seconds: float, previous: BadReply | None) -> str:
    # Our own first line, so that a request cannot begin with a coding client's slash command.
    sections = [f"# Request: {request.name}", request.prompt.strip("\n")]
    if request.images:
        names = "\n".join(f"{number}. {name}" for number, name in enumerate(request.images, 1))
        sections += ["## Images", f"These come with the request, in this order:\n\n{names}"]
    if previous:
        sections += ["## The previous attempt failed", str(previous), _ADVICE[previous.flaw]]
        if previous.flaw in ("malformed", "invalid") and 0 < len(previous.text) <= MAX_SHOWN_REPLY:
            sections += ["Its reply was:", fenced(previous.text)]
    sections += [
        "## Time limit",
        f"You have {spoken(seconds)}, thinking included. A reply that is not complete by then is not used.",
        "## Reply format",
        "Reply with one JSON object that follows the JSON Schema below. Code goes in JSON strings, with its "
        f"quotes, backslashes and line breaks escaped. {delivery}",
        fenced(json.dumps(request.schema, ensure_ascii=False), "json"),
    ]
    # A page can produce half of a surrogate pair, which no encoding carries.
    return ("\n\n".join(sections) + "\n").encode(errors="backslashreplace").decode()


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"
