"""Tiny random encoders, so that no test downloads a model."""

import random
import string
from pathlib import Path

from ibgamer_laya.recipe import Example

ACTIONS = ["run", "jump", "duck"]
CRITERIA = {action: f"Press {action}." for action in ACTIONS}
WORDS = "fox hazard prize kind rock log bats lands in ms null true false flying points height zebra"


def tiny_base(folder: Path) -> Path:
    """A BERT with a WordPiece tokenizer. It learns a threshold rule in a few seconds."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [*string.ascii_lowercase, *string.digits, *string.punctuation]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{each}" for each in letters)]
    tokens += WORDS.split()
    BertTokenizer(vocab={token: id for id, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 128}
    BertModel(BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)
    return folder


def examples(count: int, seed: int, kinds: tuple[str, ...] = ("rock", "log", "bats")) -> list[Example]:
    """A rule with a threshold, a category, a difference of two fields and a missing value."""
    draw, result = random.Random(seed), []
    for _ in range(count):
        lands, due, kind = draw.randrange(0, 200, 20), draw.randrange(0, 600, 20), draw.choice(kinds)
        hazard = {"kind": kind, "inMs": due} if draw.random() < 0.9 else None
        choice = "run"
        if hazard and lands < due <= 340:
            choice = "jump" if kind in ("rock", "log") else "duck"
        state = {"fox": {"landsInMs": lands}, "hazard": hazard}
        result.append(Example(state, [float(action == choice) for action in ACTIONS]))
    return result
