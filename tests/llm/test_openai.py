import base64

import pytest

from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.request import Request
from ibgamer.llm.trainer import Trainer, TrainerFailed, TrainerUnavailable
from tests.llm.stand_ins import GOOD, PNG, REQUEST, SCHEMA, Server, completion, record, refusal

QWEN = TrainerChoice("openai", "qwen", "high")
KEY = "sk-made-up-0123"


def test_the_request_has_the_form_that_every_server_reads(server, work, monkeypatch):
    monkeypatch.setenv("IBGAMER_TRAINER_API_KEY", KEY)
    monkeypatch.setenv("IBGAMER_TRAINER_URL", f"{server.url}/")
    server.steps = [completion()]
    trainer = Trainer(QWEN, work)
    trainer.check()
    assert trainer.ask(REQUEST) == GOOD
    image = {"url": f"data:image/png;base64,{base64.b64encode(PNG).decode()}"}
    content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": server.prompts[0]}]
    schema = {"name": "improve", "schema": SCHEMA, "strict": True}
    assert server.posts == [
        {
            "model": "qwen",
            "messages": [{"role": "user", "content": content}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "reasoning_effort": "high",
        }
    ]
    assert server.keys == [f"Bearer {KEY}"] * 2


@pytest.mark.parametrize(
    ("step", "dropped"),
    [
        (
            refusal(500, "image input is not supported - hint: you may need to provide the mmproj"),
            "image_url",
        ),
        (refusal(400, "Invalid schema for response_format 'improve'"), "response_format"),
        (refusal(400, '"qwen" does not support thinking'), "reasoning_effort"),
    ],
)
def test_what_the_server_refuses_is_left_out_from_then_on(server, work, step, dropped):
    server.steps = [step, completion(), completion()]
    trainer = Trainer(QWEN, work)
    assert [trainer.ask(REQUEST), trainer.ask(REQUEST)] == [GOOD, GOOD]
    assert [dropped in str(post) for post in server.posts] == [True, False, False]


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (refusal(401, f"Incorrect key {KEY}"), TrainerUnavailable, "Incorrect key <key>.*_API_KEY"),
        (refusal(404, "model 'qwen' not found"), TrainerUnavailable, "IBGAMER_TRAINER_MODEL"),
        ({"status": 429, "body": {"error": {"code": "insufficient_quota"}}}, TrainerUnavailable, "used up"),
        (refusal(400, "the request exceeds the available context size"), TrainerFailed, "too long"),
        (refusal(400, "Something else"), TrainerFailed, "Something else"),
        ({"body": "<html>"}, TrainerFailed, "not answer with a chat completion"),
    ],
)
def test_a_refusal_is_explained_and_not_repeated(server, work, monkeypatch, step, error, message):
    monkeypatch.setenv("IBGAMER_TRAINER_API_KEY", KEY)
    server.steps = [step]
    with pytest.raises(error, match=message):
        Trainer(QWEN, work).ask(REQUEST)
    assert len(server.posts) == 1
    assert KEY not in record(work / "01-improve")["problem"]


def test_a_server_that_trickles_still_meets_the_time_limit(server, work, monkeypatch):
    monkeypatch.setenv("IBGAMER_TRAINER_TIMEOUT_MINUTES", "0.005")
    server.steps = [completion() | {"trickle": 100}] * 2
    with pytest.raises(TrainerFailed, match=r"(?s)time limit of 0\.3 seconds.*TIMEOUT_MINUTES"):
        Trainer(QWEN, work).ask(REQUEST)
    assert "within the time limit" in (work / "02-improve/prompt.md").read_text("utf-8")
    assert [record(work / name)["effort"] for name in ("01-improve", "02-improve")] == ["high", "medium"]


def test_a_prompt_that_the_server_shortened_is_reported(server, work):
    server.steps = [completion(usage={"prompt_tokens": tokens}) for tokens in (20_000, 4096)]
    said = []
    trainer = Trainer(QWEN, work, said.append)
    for _ in range(2):
        trainer.ask(Request("setup", "word " * 20_000, SCHEMA))
    assert len(said) == 1
    assert "only 4096 tokens" in said[0]


@pytest.mark.parametrize(
    ("model", "url", "message"),
    [
        ("lama", "{}", 'no model "lama". Did you mean "llama"'),
        (None, "{}", "IBGAMER_TRAINER_MODEL.*qwen:latest, llama"),
        ("qwen", "{}/chat", "ends in /v1"),
        ("qwen", "", "IBGAMER_TRAINER_URL is not set"),
        ("qwen", "no-scheme/v1", "not an http or https URL"),
    ],
)
def test_check_finds_a_wrong_setting_without_a_call(server, work, monkeypatch, model, url, message):
    monkeypatch.setenv("IBGAMER_TRAINER_URL", url.format(server.url))
    with pytest.raises(TrainerUnavailable, match=message):
        Trainer(TrainerChoice("openai", model), work).check()
    assert not server.posts


def test_check_finds_a_missing_key(server, work):
    server.models = refusal(401, "No key")
    with pytest.raises(TrainerUnavailable, match="IBGAMER_TRAINER_API_KEY"):
        Trainer(QWEN, work).check()


def test_check_finds_a_server_that_has_stopped_and_shows_no_password(work, monkeypatch):
    with Server() as server:
        server.shutdown()
    monkeypatch.setenv("IBGAMER_TRAINER_URL", server.url.replace("//", "//me:made-up@"))
    with pytest.raises(TrainerUnavailable, match=f"Cannot reach the trainer at {server.url} "):
        Trainer(QWEN, work).check()


@pytest.mark.parametrize(
    ("models", "chosen", "sent"),
    [
        ({"body": {"data": [{"id": "only"}]}}, None, "only"),
        ({"body": {"data": [{"id": "a.gguf", "owned_by": "llamacpp"}]}}, "any", "any"),
        (refusal(404, "No listing"), "qwen", "qwen"),
    ],
)
def test_a_server_with_one_model_or_no_list_is_usable(server, work, models, chosen, sent):
    server.models, server.steps = models, [completion()]
    trainer = Trainer(TrainerChoice("openai", chosen), work)
    trainer.check()
    trainer.ask(REQUEST)
    assert server.posts[0]["model"] == sent
