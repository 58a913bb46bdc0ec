import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from ibgamer_laya.recipe import Fitted, Recipe

from tests.laya_student.tiny import ACTIONS, CRITERIA, WORDS, examples, tiny_base


@dataclass
class Taught:
    base: Path
    trained: Path
    played: Path
    fitted: Fitted
    progress: list[tuple[int, int]]


def choice(predictor, state):
    probabilities = predictor.predict(state, CRITERIA, "Survive.")
    return max(probabilities, key=probabilities.get)


def accuracy(predictor, lessons):
    return sum(each.target[ACTIONS.index(choice(predictor, each.state))] for each in lessons) / len(lessons)


def edit_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | changes), "utf-8")


@pytest.fixture(scope="session")
def taught(tmp_path_factory):
    from ibgamer_laya.export import export
    from ibgamer_laya.finetune import finetune

    root, progress = tmp_path_factory.mktemp("laya"), []
    base, held = tiny_base(root / "tiny-bert"), examples(200, 1)
    recipe = Recipe(str(base), "cpu")
    fitted = finetune(
        examples(1500, 0), held, ACTIONS, root / "trained", recipe, None, lambda *now: progress.append(now)
    )
    export(root / "trained", root / "played", True, [each.state for each in held])
    return Taught(base, root / "trained", root / "played", fitted, progress)


@pytest.fixture(scope="session")
def mmbert(tmp_path_factory):
    """The architecture and the kind of tokenizer, with a global layer and one that sees only neighbours."""
    from benchmarks.laya_shape import random_mmbert

    folder = tmp_path_factory.mktemp("mmbert")
    shape = {"hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 96, "vocab_size": 20_000}
    corpus = [WORDS, "unrelated vocabulary that no game would ever use"]
    return folder, *random_mmbert(folder, corpus, num_hidden_layers=2, local_attention=16, **shape)
