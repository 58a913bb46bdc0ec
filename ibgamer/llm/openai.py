"""The `openai` provider: any server with OpenAI's chat completions, local or hosted."""

import base64
import re
from functools import cached_property
from typing import Any

from ibgamer.errors import did_you_mean
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.deadline import Deadline
from ibgamer.llm.endpoint import Endpoint, Response
from ibgamer.llm.errors import BadReply, Busy, TrainerFailed, TrainerUnavailable, excerpt
from ibgamer.llm.provider import IN_THE_MESSAGE, Answer, Call
from ibgamer.llm.shapes import at, list_at, text_at

CHECK_SECONDS = 10.0
MOST_CHARACTERS_A_TOKEN = 8

# What a server may refuse and we can do without, and how its refusal reads.
_OPTIONAL = {
    "images": r"image|mmproj|vision|multi-?modal",
    "response_format": r"response_format|schema|grammar|structured",
    "reasoning_effort": r"reasoning|effort|think",
}
_TOO_LONG = r"context.(size|length|window)|too long|too large"


class OpenAI:
    delivery = IN_THE_MESSAGE

    def __init__(self, choice: TrainerChoice) -> None:
        self._model = choice.model
        self._refused: set[str] = set()

    @cached_property
    def _endpoint(self) -> Endpoint:
        return Endpoint()

    def check(self) -> None:
        models = self._models()
        names = [name for model in models if (name := text_at(model, "id"))]
        listed = f" It has {excerpt(', '.join(names))}." if names else ""
        if not self._model:
            if len(names) != 1:
                raise TrainerUnavailable(
                    f"Set IBGAMER_TRAINER_MODEL to a model of {self._endpoint.shown}.{listed}"
                )
            self._model = names[0]
        spellings = {self._model, f"{self._model}:latest", f"models/{self._model}", self._model.split(":")[0]}
        any_name_goes = len(names) == 1 and text_at(models, 0, "owned_by") == "llamacpp"
        if names and spellings.isdisjoint(names) and not any_name_goes:
            raise TrainerUnavailable(
                f'{self._endpoint.shown} has no model "{self._model}".'
                f"{did_you_mean(self._model, names) or listed} Set IBGAMER_TRAINER_MODEL to one that it has."
            )

    def complete(self, call: Call) -> Answer:
        if not self._model:
            self.check()
        response = self._post(call)
        choice = at(response.body, "choices", 0)
        if not isinstance(at(choice, "message"), dict):
            raise TrainerFailed(
                f"{self._endpoint.shown} did not answer with a chat completion ({response.said}). "
                "Check IBGAMER_TRAINER_URL and the server's log."
            )
        tokens = at(response.body, "usage", "prompt_tokens")
        if isinstance(tokens, int) and 0 < tokens < len(call.prompt) / MOST_CHARACTERS_A_TOKEN:
            call.on_status(
                f"The server read only {tokens} tokens of a prompt of {len(call.prompt)} characters. "
                "Give the model a larger context (num_ctx in Ollama)."
            )
        parts = list_at(choice, "message", "content")
        text = text_at(choice, "message", "content") or "".join(text_at(part, "text") for part in parts)
        if at(choice, "finish_reason") == "length":
            raise BadReply("cut-off", "The reply was cut off at the model's output or context limit.", text)
        return Answer(text, text_at(response.body, "model") or self._model)

    def _post(self, call: Call) -> Response:
        while True:
            response = self._endpoint.send("chat/completions", self._payload(call), call.deadline)
            if response.status == 200:
                return response
            if not (part := self._refused_part(call, response)):
                raise self._failure(response)
            self._refused.add(part)
            call.on_status(f"The server refused {part} ({response.said}); asking without.")

    def _models(self) -> list[Any]:
        """Empty when the server does not list them."""
        try:
            response = self._endpoint.send("models", None, Deadline(CHECK_SECONDS))
        except (BadReply, Busy) as error:
            raise TrainerUnavailable(
                f"The trainer at {self._endpoint.shown} does not answer. {error} Check IBGAMER_TRAINER_URL "
                "and the server's log."
            ) from None
        wrong_address = response.status == 404 and not self._endpoint.shown.endswith("/v1")
        if response.status == 401 or 300 <= response.status < 400 or wrong_address:
            raise self._failure(response)
        return list_at(response.body, "data")

    def _payload(self, call: Call) -> dict[str, Any]:
        content: Any = call.prompt
        if call.request.images and "images" in self._refused:
            content = f"{call.prompt}\nThe images could not be sent to you. Work without them.\n"
        elif call.request.images:
            content = [_image_part(image) for image in call.request.images.values()]
            # Last, because Ollama drops the first parts when the context is full.
            content.append({"type": "text", "text": call.prompt})
        schema = {"name": call.request.name, "schema": call.request.schema, "strict": True}
        payload = {
            "model": self._model,
            "messages": [{"role": "user", "content": content}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "reasoning_effort": call.effort,
        }
        return {key: value for key, value in payload.items() if value and key not in self._refused}

    def _refused_part(self, call: Call, response: Response) -> str | None:
        if response.status not in (400, 404, 415, 422, 500, 501):
            return None
        sent = {"images": call.request.images, "response_format": True, "reasoning_effort": call.effort}
        said = response.said.replace(self._model or "", "")  # A model may be named "vision" or "thinking".
        for part, refusal in _OPTIONAL.items():
            if sent[part] and part not in self._refused and re.search(refusal, said, re.IGNORECASE):
                return part
        return None

    def _failure(self, response: Response) -> Exception:
        server, status = self._endpoint.shown, response.status
        said = f"HTTP {status}: {response.said}".removesuffix(": ")
        if status in (401, 403):
            return TrainerUnavailable(f"{server} wants a valid key ({said}). Set IBGAMER_TRAINER_API_KEY.")
        if status == 402 or text_at(response.body, "error", "code") == "insufficient_quota":
            return TrainerUnavailable(f"The quota at {server} is used up ({said}). Add credit, or wait.")
        if status in (404, 405) or 300 <= status < 400:
            return TrainerUnavailable(
                f"{server} has no such route or model ({said}). Check that IBGAMER_TRAINER_URL ends in /v1, "
                "and check IBGAMER_TRAINER_MODEL."
            )
        if status == 429:
            return Busy(f"{server} is rate-limited ({said}).", response.retry_after)
        if status == 413 or re.search(_TOO_LONG, said, re.IGNORECASE):
            return TrainerFailed(
                f"The prompt is too long for {server} ({said}). Give the model a larger context."
            )
        if status == 408 or status >= 500:
            return Busy(f"{server} is overloaded or failing ({said}).", response.retry_after)
        return TrainerFailed(f"{server} refused the request ({said}). See the server's log.")


def _image_part(image: bytes) -> dict[str, Any]:
    url = f"data:image/png;base64,{base64.b64encode(image).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
