import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ibgamer_laya import runtime
from ibgamer_laya.text import TooLong

from ibgamer.errors import BadInput, CannotRun
from tests.laya_student.conftest import edit_json
from tests.laya_student.tiny import ACTIONS, CRITERIA, examples

STATE = {"fox": {"landsInMs": 0}, "hazard": {"kind": "rock", "inMs": 200}}


def test_playing_and_serving_need_no_torch(taught):
    script = f"""
import pathlib, sys
from ibgamer_laya import recipe, runtime, serve
print(runtime.load(pathlib.Path(sys.argv[1])).predict({STATE}, {CRITERIA}, None)["jump"] > 0.5)
print([name for name in ("torch", "transformers", "sklearn", "onnx") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script, taught.played], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\n[]\n", "")


def test_answers_are_the_same_from_any_thread_and_in_any_key_order(taught):
    fresh, cached = runtime.OnnxPredictor(taught.played, cached_states=0), runtime.load(taught.played)
    states = [each.state for each in examples(100, 5)] * 2
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda state: fresh.predict(state, CRITERIA, "a"), states))
    assert answers == [cached.predict(dict(reversed(state.items())), CRITERIA, "b") for state in states]


def test_only_the_offered_actions_are_answered(taught):
    predictor = runtime.load(taught.played)
    assert predictor.actions == ACTIONS
    answer = predictor.predict(STATE, {"duck": "", "run": ""}, None)
    assert (list(answer), sum(answer.values())) == (["duck", "run"], pytest.approx(1))
    with pytest.raises(BadInput, match='not taught the action "fly"'):
        predictor.predict(STATE, {"fly": ""}, None)


def test_odd_states_are_answered_and_overlong_ones_refused(taught):
    predictor = runtime.load(taught.played)
    for state in (None, "", [], 3, {"": ""}, {"fox": {"landsInMs": 1e308}}, {"fox": {"landsInMs": "\udc00"}}):
        assert sum(predictor.predict(state, CRITERIA, None).values()) == pytest.approx(1)
    for state in ([0] * 600, "a " * 600, "a" * 5000, json.loads("[" * 200 + "]" * 200)):
        with pytest.raises(TooLong, match="Make the extractor return less"):
            predictor.predict(state, CRITERIA, None)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("laya.json", lambda path: edit_json(path, format=2), "Update ibgamer"),
        ("laya.json", lambda path: edit_json(path, temperature=0), "damaged .temperature"),
        ("laya.json", lambda path: edit_json(path, actions=["a"]), "its actions"),
        ("laya.json", lambda path: path.write_text("{"), "not valid JSON.*Distil it again"),
        ("laya.json", lambda path: path.unlink(), "not a Laya checkpoint"),
        ("model.onnx", lambda path: path.write_bytes(path.read_bytes()[:-9] + b"123456789"), "checksum"),
        ("model.onnx", lambda path: path.unlink(), "model.onnx is damaged"),
        ("tokenizer.json", lambda path: path.write_text("{}"), "tokenizer.json is damaged"),
    ],
)
def test_a_damaged_folder_is_named(taught, tmp_path, name, damage, message):
    damage(shutil.copytree(taught.played, tmp_path / "copy") / name)
    with pytest.raises(BadInput, match=message):
        runtime.load(tmp_path / "copy")


def test_json_saved_on_windows_still_loads(taught, tmp_path):
    for path in shutil.copytree(taught.played, tmp_path / "copy").glob("*.json"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    answers = [
        runtime.load(each).predict(STATE, CRITERIA, None) for each in (tmp_path / "copy", taught.played)
    ]
    assert answers[0] == answers[1]


@pytest.fixture
def theirs(mmbert, tmp_path):
    from laya.common import DecisionModel
    from laya.train import save_checkpoint

    config = {"encoder": "tiny", "head_layers": 1, "max_len": 256, "head_max_len": 96, "act_costs": {"a": 1}}
    save_checkpoint(DecisionModel(mmbert[1], 1, 2), mmbert[2], config, str(tmp_path / "theirs"))
    return tmp_path / "theirs"


def test_ironbee_gamers_format_plays_through_its_makers_package(theirs):
    import torch

    import laya

    def contents():
        return {path: path.read_bytes() for path in theirs.rglob("*") if path.is_file()}

    edit_json(theirs / "rl_agent_config.json", ibgamer={"amp": "off"})
    before, predictor = contents(), runtime.load(theirs)
    assert (contents(), predictor.actions) == (before, None)
    question = {"type": "choice", "criteria": CRITERIA, "instructions": {"goal": "run"}}
    direct = laya.load(str(theirs), device="cpu").system_one({"game": STATE}, {"action": question})
    assert contents() != before
    expected = pytest.approx(direct["answers"]["action"]["probabilities"], abs=2e-4)
    assert predictor.predict(STATE, CRITERIA, {"goal": "run"}) == expected
    with pytest.raises(TooLong, match="tokens do not fit"):
        predictor.predict([0] * 300, CRITERIA, "run")

    edit_json(theirs / "rl_agent_config.json", ibgamer={"name": "with no amp"})
    predictor, seen = runtime.load(theirs), []
    predictor._agent.model.scorer.register_forward_hook(lambda _, __, output: seen.append(output.dtype))
    predictor.predict(STATE, CRITERIA, "run")
    assert seen == [torch.bfloat16]


def test_that_format_damaged_or_without_the_package(theirs, monkeypatch):
    (theirs / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(BadInput, match="theirs is damaged"):
        runtime.load(theirs)
    monkeypatch.setitem(sys.modules, "laya.agent", None)
    with pytest.raises(CannotRun, match="pip install laya"):
        runtime.load(theirs)
