import json

import pytest

from ibgamer.errors import BadInput
from ibgamer.llm.choice import TrainerChoice, current_choice, save_choice, settings_file


def test_the_default_is_claude_code_with_opus():
    assert current_choice() == TrainerChoice("claude-code", "opus")


def test_the_environment_overrides_each_saved_part(monkeypatch):
    save_choice(TrainerChoice("codex", "gpt-a", "high"))
    assert current_choice() == TrainerChoice("codex", "gpt-a", "high")
    monkeypatch.setenv("IBGAMER_TRAINER_MODEL", "gpt-b")
    assert current_choice() == TrainerChoice("codex", "gpt-b", "high")
    monkeypatch.setenv("IBGAMER_TRAINER_EFFORT", "low")
    assert current_choice() == TrainerChoice("codex", "gpt-b", "low")


def test_another_provider_does_not_inherit_the_saved_model(monkeypatch):
    save_choice(TrainerChoice("claude-code", "sonnet", "max"))
    monkeypatch.setenv("IBGAMER_TRAINER_PROVIDER", "codex")
    assert current_choice() == TrainerChoice("codex")


@pytest.mark.filterwarnings("ignore:.*unknown key")
def test_saving_keeps_unknown_keys_and_writes_no_api_key(monkeypatch):
    monkeypatch.setenv("IBGAMER_TRAINER_API_KEY", "sk-made-up")
    old = {"trainer": {"provider": "gone", "effort": "high", "colour": "red"}, "trainerModels": [1]}
    settings_file().write_text(json.dumps(old))
    save_choice(TrainerChoice("openai", "qwen"))
    assert json.loads(settings_file().read_text()) == {
        "format": 1,
        "trainer": {"provider": "openai", "model": "qwen", "colour": "red"},
        "trainerModels": [1],
    }


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 2}', "Upgrade"), ('{"trainer": ', "not valid JSON")]
)
def test_a_file_that_cannot_be_read_is_not_overwritten(text, message):
    settings_file().write_text(text)
    with pytest.raises(BadInput, match=message):
        save_choice(TrainerChoice("files"))
    assert settings_file().read_text() == text


def test_a_wrong_name_is_traced_to_its_source(monkeypatch):
    settings_file().write_text('{"trainer": {"provider": "codx"}}')
    with pytest.raises(BadInput, match=r'settings\.json: trainer\.provider .* Did you mean "codex"'):
        current_choice()
    monkeypatch.setenv("IBGAMER_TRAINER_PROVIDER", "file")
    with pytest.raises(BadInput, match=r'IBGAMER_TRAINER_PROVIDER .* Did you mean "files"'):
        current_choice()
    with pytest.raises(BadInput, match='Did you mean "high"'):
        TrainerChoice("codex", effort="hihg")
