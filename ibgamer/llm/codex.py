"""The `codex` provider: `codex exec` on its own login, read-only and with its tools turned off."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ibgamer.errors import did_you_mean
from ibgamer.files import write_bytes
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.client import Client, events
from ibgamer.llm.errors import TrainerUnavailable
from ibgamer.llm.provider import IN_THE_MESSAGE, Answer, Call
from ibgamer.llm.shapes import list_at, text_at

_CLIENT = Client(
    title="Codex",
    program="codex",
    variable="CODEX_CLI",
    package="@openai/codex",
    login="codex login",
    login_variables=("CODEX_HOME",),
)
# `--disable` would abort on a feature that this version lacks; `-c` does not.
_FEATURES = ("shell_tool", "view_image", "apps", "plugins", "hooks", "multi_agent")
_CONFIG = (
    *(f"features.{name}=false" for name in _FEATURES),
    'web_search="disabled"',
    "project_doc_max_bytes=0",
)
# No --output-schema: it takes only strict schemas, which cannot describe a map such as `params`.
_ARGUMENTS = (
    *("--json", "--sandbox", "read-only", "--color", "never", "--skip-git-repo-check", "--ephemeral"),
    *("--ignore-user-config", "--ignore-rules"),
    *(part for setting in _CONFIG for part in ("-c", setting)),
)


class Codex:
    delivery = IN_THE_MESSAGE

    def __init__(self, choice: TrainerChoice) -> None:
        self._choice = choice

    def check(self) -> None:
        model, effort = self._choice.model, self._choice.effort
        _CLIENT.model_option(model)
        _CLIENT.check_login("login", "status")
        if not model or not (models := _models()):
            return
        if model not in models:
            raise _CLIENT.unknown_model(model, did_you_mean(model, models) or f" It has {', '.join(models)}.")
        if effort and models[model] and effort not in models[model]:
            raise TrainerUnavailable(
                f'{model} has no effort "{effort}". Set IBGAMER_TRAINER_EFFORT to one of '
                f"{', '.join(models[model])}."
            )

    def complete(self, call: Call) -> Answer:
        with tempfile.TemporaryDirectory(prefix="ibgamer-", ignore_cleanup_errors=True) as name:
            last_message = Path(name, "reply.txt")
            arguments = ["exec", *_images(call, Path(name)), *_ARGUMENTS]
            arguments += _CLIENT.model_option(self._choice.model)
            arguments += ["-c", f'model_reasoning_effort="{call.effort}"'] if call.effort else []
            finished = _CLIENT.run([*arguments, "-o", str(last_message), "-"], call.prompt, call.deadline)
            text = last_message.read_text("utf-8", "replace") if last_message.is_file() else ""
        stream = events(finished.stdout)
        failure = _last(stream, "turn.failed", "error", "message")
        if failure or finished.code:
            # Lines of the type "error" are often mere retry notices, so they come last.
            said = failure or finished.stderr.strip() or _last(stream, "error", "message")
            raise _CLIENT.failure(said or f"exit code {finished.code}")
        messages = [event for event in stream if text_at(event, "item", "type") == "agent_message"]
        return Answer(text or _last(messages, "item.completed", "item", "text"))


def _images(call: Call, folder: Path) -> list[str]:
    arguments = []
    for name, image in call.request.images.items():
        write_bytes(folder / name, image)
        # Codex splits at commas, which the path may hold. Its working folder is beside this one.
        arguments += ["-i", str(Path("..", folder.name, name) if "," in str(folder) else folder / name)]
    return arguments


def _last(stream: list[dict[str, Any]], kind: str, *path: str) -> str:
    return next((text_at(event, *path) for event in reversed(stream) if event.get("type") == kind), "")


def _models() -> dict[str, list[str]]:
    """Each model's efforts. Empty when this debugging command has changed or gone."""
    listing = None
    with suppress(ValueError, TrainerUnavailable):
        listing = json.loads(_CLIENT.query("debug", "models").stdout)
    return {
        slug: [text_at(level, "effort") for level in list_at(model, "supported_reasoning_levels")]
        for model in list_at(listing, "models") or list_at(listing)
        if (slug := text_at(model, "slug"))
    }
