import base64
import json
import tempfile

import pytest

from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.trainer import Trainer, TrainerFailed, TrainerUnavailable
from tests.llm.stand_ins import GOOD, GOOD_TEXT, PAGE_TEXT, PNG, REQUEST, claude_says, record

CLAUDE = TrainerChoice("claude-code", "opus", "high")
CODEX = TrainerChoice("codex", "gpt-test", "high")
MODELS = json.dumps({"models": [{"slug": "gpt-test", "supported_reasoning_levels": [{"effort": "high"}]}]})


def claude_fails(text, status=None):
    result = {"type": "result", "subtype": "success", "is_error": True, "result": text}
    return {"events": [result | {"api_error_status": status}], "code": 1}


def codex_fails(text):
    return {"events": [{"type": "turn.failed", "error": {"message": text}}], "code": 1}


def test_claude_gets_the_prompt_unchanged_with_no_way_to_read_a_file(claude, work):
    claude.script(claude_says(GOOD_TEXT[:20], GOOD_TEXT[20:]))
    assert Trainer(CLAUDE, work).ask(REQUEST) == GOOD
    [run] = claude.runs
    line = json.loads(run["stdin"])
    text, image = line["message"]["content"]
    assert PAGE_TEXT in text["text"]
    assert not text["text"].startswith("/")
    assert base64.b64decode(image["source"]["data"]) == PNG
    assert line["client_composed"] is True
    assert run["environment"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    command = " ".join(argument or "''" for argument in run["arguments"])
    for part in ("--tools ''", "--strict-mcp-config", "--safe-mode", "--model opus", "--effort high"):
        assert part in command
    assert run["folder"] == []
    assert record(work / "01-improve")["model"] == "claude-opus-test"


@pytest.mark.parametrize("temporary", ["plain", "with, comma"])
def test_codex_runs_read_only_and_outlasts_its_retry_notices(codex, work, tmp_path, monkeypatch, temporary):
    (tmp_path / temporary).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / temporary))
    codex.script({"events": [{"type": "error", "message": "Reconnecting... 429"}], "last_message": GOOD_TEXT})
    assert Trainer(CODEX, work).ask(REQUEST) == GOOD
    [run] = codex.runs
    assert PAGE_TEXT in run["stdin"]
    assert (run["images"], run["folder"]) == ([PNG.hex()], [])
    command = " ".join(run["arguments"])
    for part in ("--sandbox read-only", "features.shell_tool=false", 'model_reasoning_effort="high"'):
        assert part in command
    assert command.endswith("reply.txt -")
    assert not list((tmp_path / temporary).iterdir())


def test_a_client_sees_its_own_login_and_no_other_secret(claude, codex, work, monkeypatch):
    secrets = {
        "HF_TOKEN",
        "TYPESAFE_API_KEY",
        "IBGAMER_TRAINER_API_KEY",
        "ANTHROPIC_API_KEY",
        "CODEX_API_KEY",
    }
    given = {*secrets, "CLAUDE_CODE_OAUTH_TOKEN", "CODEX_HOME"}
    for name in given:
        monkeypatch.setenv(name, "made-up")
    claude.script(claude_says(GOOD_TEXT))
    codex.script({"last_message": GOOD_TEXT})
    for choice, program, login in [(CLAUDE, claude, "CLAUDE_CODE_OAUTH_TOKEN"), (CODEX, codex, "CODEX_HOME")]:
        Trainer(choice, work).ask(REQUEST)
        assert program.runs[0]["environment"].keys() & {*given, "HOME"} == {login, "HOME"}


@pytest.mark.parametrize(("choice", "variable"), [(CLAUDE, "CLAUDE_CODE_CLI"), (CODEX, "CODEX_CLI")])
def test_check_says_how_to_install_a_missing_client(work, choice, variable):
    with pytest.raises(TrainerUnavailable, match=f"not installed.*npm install.*{variable}"):
        Trainer(choice, work).check()


def test_check_says_how_to_log_in(claude, codex, work):
    for choice, program, fix in [(CLAUDE, claude, "claude auth login"), (CODEX, codex, "codex login")]:
        Trainer(choice, work).check()
        program.script(logged_in=False)
        with pytest.raises(TrainerUnavailable, match=f"not logged in.*{fix}"):
            Trainer(choice, work).check()
        assert not program.runs


def test_a_client_may_be_named_by_a_relative_path(claude, work, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path / "user"))
    monkeypatch.setenv("CLAUDE_CODE_CLI", str(claude.path.relative_to(tmp_path)))
    claude.script(claude_says(GOOD_TEXT))
    assert Trainer(CLAUDE, work).ask(REQUEST) == GOOD


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (TrainerChoice("claude-code", "sonet"), 'Did you mean "sonnet"'),
        (TrainerChoice("claude-code", "--bare"), 'no model "--bare"'),
        (TrainerChoice("claude-code", "opus", "ultra"), 'no effort "ultra"'),
        (TrainerChoice("codex", "gpt-tset"), 'Did you mean "gpt-test"'),
        (TrainerChoice("codex", "gpt-test", "max"), 'no effort "max"'),
    ],
)
def test_check_finds_an_unknown_model_or_effort(claude, codex, work, choice, message):
    codex.script(models=MODELS)
    with pytest.raises(TrainerUnavailable, match=message):
        Trainer(choice, work).check()


@pytest.mark.parametrize(
    ("choice", "step", "error", "message"),
    [
        (CLAUDE, claude_fails("Login expired"), TrainerUnavailable, "claude auth login"),
        (CLAUDE, claude_fails("You've hit your weekly limit", 429), TrainerUnavailable, "usage limit"),
        (CLAUDE, claude_fails("There is an issue", 404), TrainerUnavailable, "refused the model"),
        (CLAUDE, claude_fails("Prompt is too long"), TrainerFailed, "larger context"),
        (CLAUDE, {"stderr": "error: unknown option '--safe-mode'", "code": 1}, TrainerUnavailable, "Update"),
        (CLAUDE, {"code": 3}, TrainerFailed, "exit code 3"),
        (CODEX, codex_fails("unexpected status 401 Unauthorized"), TrainerUnavailable, "codex login"),
        (CODEX, codex_fails("You\u2019ve hit your usage limit."), TrainerUnavailable, "Wait for it to reset"),
        (CODEX, {"stderr": "Error: bad config", "code": 1}, TrainerFailed, "bad config"),
    ],
)
def test_a_failure_is_explained_and_not_repeated(claude, codex, work, choice, step, error, message):
    program = claude if choice is CLAUDE else codex
    program.script(step)
    with pytest.raises(error, match=message):
        Trainer(choice, work).ask(REQUEST)
    assert len(program.runs) == 1


def test_an_overloaded_service_is_asked_again(claude, codex, work):
    claude.script(claude_fails("API Error: Request rejected (429)", 429), claude_says(GOOD_TEXT))
    codex.script(codex_fails("Selected model is at capacity."), {"last_message": GOOD_TEXT})
    assert [Trainer(choice, work).ask(REQUEST) for choice in (CLAUDE, CODEX)] == [GOOD, GOOD]
