import gzip
import json
import subprocess
import sys

import httpx
import pytest
import typesafe_sdk
from ibgamer_laya.serve import serve

from ibgamer.errors import BadInput, CannotRun
from tests.laya_student.tiny import ACTIONS, CRITERIA

QUESTION = {"type": "choice", "criteria": CRITERIA, "instructions": {"goal": "Survive. " * 200}}
SERVER = """
import pathlib, sys
from ibgamer_laya.serve import serve
serve(dict.fromkeys(["fox", "dino"], pathlib.Path(sys.argv[1])), 0, lambda url: print(url, flush=True))
"""


def moment(kind, ms):
    return {"fox": {"landsInMs": 0}, "hazard": {"kind": kind, "inMs": ms}}


def body(**changes):
    return json.dumps({"state": {"game": moment("rock", 200)}, "questions": {"action": QUESTION}} | changes)


@pytest.fixture(scope="module")
def url(taught):
    command = [sys.executable, "-c", SERVER, taught.played]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().strip()
        process.terminate()


@pytest.fixture(scope="module")
def http(url):
    with httpx.Client(base_url=url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("compression", ["zstd", False])
def test_the_official_client_works(url, compression):
    with typesafe_sdk.TypeSafeClient(
        api_key="any", model="dino", base_url=url, compression=compression
    ) as sdk:
        reply = sdk.system_one({"game": moment("bats", 200)}, {"action": QUESTION})
        answer = reply.answers["action"]
        assert (reply.model, answer.choice, list(answer.probabilities)) == ("dino", "duck", ACTIONS)
        assert answer.confidence == pytest.approx((3 * answer.probabilities["duck"] - 1) / 2)

        slots = [moment("rock", 500), moment("rock", 200), moment("bats", 200)]
        plan = sdk.system_one({"game": {"slots": slots}}, {f"slot{k}": QUESTION for k in (1, 2, 3)})
        assert [each.choice for each in plan.answers.values()] == ["run", "jump", "duck"]

        assert [model.name for model in sdk.models.list().models] == ["fox", "dino"]
        with pytest.raises(typesafe_sdk.TypeSafeError, match='Did you mean "dino"'):
            sdk.system_one({}, {"action": QUESTION}, model="dyno")


def test_health_and_the_default_model(http, url, taught):
    assert url.startswith("http://127.0.0.1:")
    health = http.get("/health").json()
    assert (health["loaded"], health["checkpoints"]["fox"]) == (["fox", "dino"], str(taught.played))
    assert health["weights_mtime_ns"]["fox"] == str((taught.played / "model.onnx").stat().st_mtime_ns)
    packed = gzip.compress(body().encode())
    reply = http.post("/v1/systemone", content=packed, headers={"Content-Encoding": "gzip"}).json()
    assert (reply["model"], reply["answers"]["action"]["choice"]) == ("fox", "jump")
    assert reply["inference_ms"] > 0


def test_bad_requests_are_refused_with_their_cause(http, url):
    for content, headers, status, message in [
        (body(), {"Host": "elsewhere.example"}, 403, "Only programs"),
        (body(), {"Host": "127.0.0.1:1"}, 403, "Only programs"),
        (body(), {"Origin": "http://elsewhere.example"}, 403, "Only programs"),
        (body(), {"Origin": "null"}, 403, "Only programs"),
        (body(model="cat"), {}, 404, "fox, dino"),
        (" " * (2**21 + 1), {}, 413, "2 MiB"),
        (gzip.compress(b" " * 2**23), {"Content-Encoding": "gzip"}, 413, "2 MiB"),
        (body(), {"Content-Encoding": "br"}, 415, "zstd"),
        (body(), {"Content-Encoding": "zstd"}, 422, "valid zstd"),
        ("{", {}, 422, "not valid JSON"),
        ("[]", {}, 422, "dictionary"),
        ("[" * 100_000, {}, 422, "nested"),
        (body(state=float("nan")), {}, 422, "NaN"),
        (body(model="\ud800"), {}, 422, "surrogates"),
        (body(questions={}), {}, 422, "at least 1"),
        (body(questions={"a": {"type": "noul"}}), {}, 422, "choice"),
        (body(questions={"a": QUESTION | {"criteria": {"fly": None}}}), {}, 422, "not taught"),
        (body(questions={"slot1": QUESTION}), {}, 422, "state.game.slots"),
        (body(state=[0] * 600), {}, 400, "max_tokens_exceeded"),
    ]:
        reply = http.post("/v1/systemone", content=content, headers=headers)
        assert (reply.status_code, message in reply.text) == (status, True), reply.text
    assert http.post("/v1/systemone", content=body(), headers={"Origin": url}).status_code == 200


def test_it_says_why_it_cannot_start(url, taught):
    with pytest.raises(CannotRun, match=r"in use\. Choose another with --port"):
        serve({"fox": taught.played}, httpx.URL(url).port, pytest.fail)
    with pytest.raises(BadInput, match="0 to 65535"):
        serve({"fox": taught.played}, 70_000, pytest.fail)
    with pytest.raises(BadInput, match="laya distill"):
        serve({}, 0, pytest.fail)
