import json
import shutil

import pytest
from ibgamer_laya import runtime
from ibgamer_laya.recipe import MMBERT, SMALL_BASE, Example, Recipe

from ibgamer.errors import BadInput, CannotRun
from tests.laya_student.conftest import accuracy, choice
from tests.laya_student.tiny import ACTIONS, CRITERIA, examples


@pytest.fixture
def teach(taught, tmp_path):
    from ibgamer_laya.finetune import finetune

    def teach(train, held=(), *, out="out", start=None, actions=ACTIONS, report=lambda *now: None, **recipe):
        recipe = Recipe(**{"base": None if start else str(taught.base), "device": "cpu", **recipe})
        return finetune(train, held, actions, tmp_path / out, recipe, start, report)

    return teach


def exported(trained, lessons, quantised):
    from ibgamer_laya.export import export

    out = trained.with_name(f"{trained.name}-{quantised}")
    export(trained, out, quantised, [each.state for each in lessons])
    return runtime.load(out)


def test_it_learns_sharp_rules_and_plays_them_in_int8(taught):
    assert taught.fitted.still_wrong == 0
    assert min(taught.fitted.accuracy, taught.fitted.balanced) >= 0.98
    predictor = runtime.load(taught.played)
    assert accuracy(predictor, examples(400, 2)) >= 0.99
    edge = [{"fox": {"landsInMs": 100}, "hazard": {"kind": "log", "inMs": ms}} for ms in (100, 120, 340, 360)]
    assert [choice(predictor, state) for state in edge] == ["run", "jump", "jump", "run"]


def test_progress_only_grows_and_reaches_its_total(taught):
    done, totals = zip(*taught.progress, strict=True)
    assert list(done) == sorted(done)
    assert (done[0], {done[-1]}) == (0, set(totals))


def test_a_playable_folder_names_no_local_path(taught):
    files = {file.name: file.read_bytes() for file in taught.played.iterdir()}
    assert set(files) == {"laya.json", "model.onnx", "tokenizer.json"}
    for text in (str(taught.base.parent), "site-packages", "ibgamer_laya/"):
        assert not any(text.encode() in data for data in files.values())
    manifest = json.loads(files["laya.json"])
    assert (manifest["format"], manifest["base"], manifest["precision"]) == (1, "tiny-bert", "int8")


def test_a_later_round_keeps_what_was_learnt_and_learns_new_words(taught, teach, tmp_path):
    more = examples(1200, 3, kinds=("rock", "log", "bats", "zebra"))
    assert teach(examples(300, 0), out="nudged", start=taught.trained, epochs=0.01).accuracy >= 0.98
    assert teach(more, start=taught.trained).still_wrong == 0
    state = {"fox": {"landsInMs": 0}, "hazard": {"kind": "zebra", "inMs": 200}}
    assert choice(exported(tmp_path / "out", more, False), state) == "duck"
    assert '"zebra"' not in (taught.trained / "tokenizer.json").read_text("utf-8")
    assert '"zebra"' in (tmp_path / "out/tokenizer.json").read_text("utf-8")


def test_a_rare_mistake_is_repaired_and_ties_count_either_way(taught, teach):
    odd = Example({"fox": {"landsInMs": 0}, "hazard": {"kind": "pit", "inMs": 580}}, [0, 0, 1], weight=0)
    tied = [Example(each.state, [0.5, 0.5, 0]) for each in examples(50, 4) if not each.target[2]]
    assert choice(runtime.load(taught.played), odd.state) != "duck"
    fitted = teach([*examples(600, 0), odd], tied, start=taught.trained)
    assert (fitted.still_wrong, fitted.accuracy) == (0, 1)


def test_a_long_course_stops_early(teach):
    easy = [Example({"x": x}, [x < 20, x >= 20, 0]) for x in range(40)]
    assert teach(easy, easy, epochs=1000).steps == 300


def test_a_seed_gives_the_same_weights(teach, tmp_path):
    weights = []
    for out, seed in enumerate((1, 1, 2)):
        teach(examples(40, 0), out=str(out), epochs=1, seed=seed)
        weights.append((tmp_path / str(out) / "trainable.safetensors").read_bytes())
    assert weights[0] == weights[1] != weights[2]


def test_mmberts_architecture_end_to_end(mmbert, teach, tmp_path):
    folder, encoder, _ = mmbert
    assert teach(examples(1500, 0), base=str(folder)).still_wrong == 0
    # Longer than the sliding window, and than the state that the graph was traced with.
    long = Example({"cells": list(range(100)), "note": "Żółw 🐢 <mask>"}, [])
    held = examples(200, 1)
    assert accuracy(exported(tmp_path / "out", [long, *held[:20]], False), held) >= 0.98
    predictor = exported(tmp_path / "out", held, True)
    assert accuracy(predictor, held) >= 0.98
    assert (tmp_path / "out-True/model.onnx").stat().st_size < encoder.num_parameters() * 4 / 10
    unseen = {"fox": {"landsInMs": 0}, "hazard": {"kind": "rock", "inMs": 200}, "sky": "fog"}
    assert choice(predictor, unseen) == "jump"
    assert sum(predictor.predict(long.state, CRITERIA, None).values()) == pytest.approx(1)


def test_an_export_that_answers_differently_is_refused(taught, tmp_path, monkeypatch):
    from ibgamer_laya.export import export
    from ibgamer_laya.model import Student

    forward = Student.forward
    # A branch in Python is what tracing gets wrong in a model.
    monkeypatch.setattr(Student, "forward", lambda self, *x: forward(self, *x) + int(x[1].shape[1] > 9))
    with pytest.raises(CannotRun, match="from PyTorch's"):
        export(taught.trained, tmp_path / "out", False, [list(range(20))])
    assert list(tmp_path.iterdir()) == []


def test_an_interruption_leaves_nothing(teach, tmp_path):
    def interrupt(done, total):
        if 0 < done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        teach(examples(100, 0), report=interrupt, epochs=1000)
    assert list(tmp_path.iterdir()) == []


def test_bad_requests_name_their_fix(taught, teach, tmp_path):
    some = examples(5, 0)
    shutil.copytree(taught.base, tmp_path / "wordless", ignore=shutil.ignore_patterns("tok*", "vocab*"))
    for train, options, message in [
        ([], {}, "nothing to learn"),
        ([Example({}, [1])], {}, "each of the 3 actions"),
        ([Example({}, [0, 0, 0])], {}, "not all 0"),
        ([Example({}, [1, 0, 0], -1)], {}, "weights"),
        (some, {"epochs": 0}, "Epochs"),
        (some, {"device": "tpu"}, "cpu, cuda"),
        (some, {"base": str(tmp_path / "absent")}, "not a folder"),
        (some, {"base": str(tmp_path)}, "BERT-like"),
        (some, {"base": str(tmp_path / "wordless")}, "BERT-like"),
        (some, {"out": "wordless"}, "already exists"),
        (some, {"start": taught.trained, "base": MMBERT}, "earlier round began from"),
        (some, {"start": taught.trained, "actions": ["a", "b", "c"]}, "other actions"),
        (some, {"start": taught.played, "base": "tiny-bert"}, "only be played"),
    ]:
        with pytest.raises(BadInput, match=message):
            teach(train, **options)


def test_a_plan_chooses_by_device_and_times_only_a_large_base(taught, monkeypatch):
    from ibgamer_laya import bases, finetune

    assert [bases.choose_base(None, each) for each in ("cpu", "cuda", "mps")] == [SMALL_BASE, MMBERT, MMBERT]
    with pytest.raises(CannotRun, match="--device cpu"):
        finetune.fetch(Recipe(device="cuda:99"))
    recipe, states = Recipe(str(taught.base), "cpu"), [each.state for each in examples(20, 0)]
    assert finetune.plan(recipe, 1000, states) == finetune.fetch(recipe)
    monkeypatch.setattr(finetune, "LARGE_PARAMETERS", 0)
    assert finetune.plan(recipe, 1000, states).estimated_seconds > 0


def test_a_base_that_cannot_be_downloaded_names_the_alternatives(monkeypatch):
    from huggingface_hub import constants
    from ibgamer_laya.finetune import fetch

    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(CannotRun, match=f"Cannot download.*a folder.*--base {SMALL_BASE}"):
        fetch(Recipe("nobody/nothing", "cpu"))
