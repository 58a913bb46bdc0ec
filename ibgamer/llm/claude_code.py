"""The `claude-code` provider: `claude -p` on its own login, with no tools."""

import base64
import json
from typing import Any

from ibgamer.errors import did_you_mean
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.client import Client, events
from ibgamer.llm.errors import TrainerUnavailable
from ibgamer.llm.provider import IN_THE_MESSAGE, Answer, Call
from ibgamer.llm.shapes import list_at, text_at

ALIASES = ("opus", "sonnet", "haiku", "fable")
EFFORTS = ("low", "medium", "high", "xhigh", "max")

_CLIENT = Client(
    title="Claude Code",
    program="claude",
    variable="CLAUDE_CODE_CLI",
    package="@anthropic-ai/claude-code",
    login="claude auth login",
    login_variables=("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"),
    fixed_variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
)
_ARGUMENTS = (
    *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
    *("--tools", "", "--strict-mcp-config", "--safe-mode", "--setting-sources="),
    *("--disable-slash-commands", "--no-session-persistence"),
)


class ClaudeCode:
    delivery = IN_THE_MESSAGE

    def __init__(self, choice: TrainerChoice) -> None:
        self._choice = choice

    def check(self) -> None:
        model, effort = self._choice.model or "", self._choice.effort
        _CLIENT.model_option(model)
        # No command lists the models, so only a mistyped alias can be caught without a call.
        if (
            model.isalpha()
            and not model.lower().startswith(ALIASES)
            and (hint := did_you_mean(model, ALIASES))
        ):
            raise _CLIENT.unknown_model(model, hint)
        if effort and effort not in EFFORTS:
            raise TrainerUnavailable(
                f'Claude Code has no effort "{effort}". Set IBGAMER_TRAINER_EFFORT to one of '
                f"{', '.join(EFFORTS)}."
            )
        _CLIENT.check_login("auth", "status")

    def complete(self, call: Call) -> Answer:
        effort = ["--effort", call.effort] if call.effort else []
        arguments = [*_ARGUMENTS, *_CLIENT.model_option(self._choice.model), *effort]
        finished = _CLIENT.run(arguments, _user_line(call), call.deadline)
        stream = events(finished.stdout)
        result = next((event for event in reversed(stream) if event.get("type") == "result"), None)
        if result is None:
            raise _CLIENT.failure(
                finished.stderr or (not stream and finished.stdout) or f"exit code {finished.code}, no result"
            )
        # A failure of the API keeps the subtype "success".
        if result.get("is_error") or text_at(result, "subtype").startswith("error"):
            said = text_at(result, "result") or " ".join(map(str, list_at(result, "errors")))
            raise _CLIENT.failure(said or text_at(result, "subtype"), result.get("api_error_status"))
        models = [text_at(event, "model") for event in stream if event.get("subtype") == "init"]
        return Answer(_whole_text(stream) or text_at(result, "result"), models[0] if models else None)


def _user_line(call: Call) -> str:
    content: list[dict[str, Any]] = [{"type": "text", "text": call.prompt}]
    for image in call.request.images.values():
        source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(image).decode()}
        content.append({"type": "image", "source": source})
    line = {
        "type": "user",
        "message": {"role": "user", "content": content},
        "parent_tool_use_id": None,
        # Turns off @path mentions and slash commands, so the prompt needs no escaping.
        "client_composed": True,
    }
    return json.dumps(line) + "\n"


def _whole_text(stream: list[dict[str, Any]]) -> str:
    """A long reply spans several messages, and the result holds only the last."""
    parts: list[str] = []
    for event in stream:
        for block in list_at(event, "message", "content") if event.get("type") == "assistant" else []:
            if text_at(block, "type") == "tool_use":
                parts.clear()
            parts.append(text_at(block, "text"))
    return "".join(parts)
