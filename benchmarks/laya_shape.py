"""Our export of a model of mmBERT-base's shape, beside the same model run the plain way.

The weights are random, which changes neither time nor size.
"""

import json
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.subjects import built_in, print_table

MMBERT_SHAPE = {
    "num_hidden_layers": 22,
    "hidden_size": 768,
    "num_attention_heads": 12,
    "intermediate_size": 1152,
    "vocab_size": 256_000,
}
FP16_FILE_MB = 644
"""The makers' multilingual checkpoint, which also has their two-layer head."""
DECISIONS = 40


def gemma_like_tokenizer(corpus: Sequence[str]) -> Any:
    """BPE with a byte fallback, as mmBERT's. Every word of `corpus` is one token, and so is each digit."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers
    from transformers import PreTrainedTokenizerFast

    special = {"pad": "<pad>", "sep": "<eos>", "cls": "<bos>", "unk": "<unk>", "mask": "<mask>"}
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True, fuse_unk=True))
    steps = [pre_tokenizers.Metaspace(), pre_tokenizers.Digits(individual_digits=True)]
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([*steps, pre_tokenizers.Punctuation("contiguous")])
    first = [*special.values(), *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer: Any = trainers.BpeTrainer
    tokenizer.train_from_iterator(corpus, trainer(special_tokens=first, show_progress=False))
    spec = json.loads(tokenizer.to_str())
    del spec["added_tokens"][len(special) :]
    names = {f"{role}_token": token for role, token in special.items()}
    wrap: Any = PreTrainedTokenizerFast
    return wrap(tokenizer_object=Tokenizer.from_str(json.dumps(spec)), **names)


def random_mmbert(folder: Path, corpus: Sequence[str], **shape: Any) -> tuple[Any, Any]:
    """Saves it as a base, and returns the encoder and the tokenizer."""
    import torch
    from transformers import ModernBertConfig, ModernBertModel

    tokenizer = gemma_like_tokenizer(corpus)
    ids = {"pad": 0, "sep": 1, "eos": 1, "cls": 2, "bos": 2}
    options: dict[str, Any] = {f"{role}_token_id": id for role, id in ids.items()} | MMBERT_SHAPE | shape
    torch.manual_seed(0)
    encoder = ModernBertModel(ModernBertConfig(**options))
    encoder.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return encoder.train(False), tokenizer


def _states() -> list[Any]:
    """Runner's longest kind: a hazard and a prize are both in sight."""
    return [
        {
            "fox": {"ducking": False, "landsInMs": 16 * step},
            "hazard": {"kind": ("rock", "log", "jay")[step % 3], "flying": step % 3 == 2, "inMs": 23 * step},
            "prize": {"points": 10, "inMs": 900 - 17 * step},
        }
        for step in range(DECISIONS)
    ]


def _median_ms(decide: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    times = []
    for each in [*inputs[:3], *inputs]:
        began = time.perf_counter()
        decide(each)
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times[3:])


def _plain(encoder: Any, tokenizer: Any, question: str, states: list[Any]) -> tuple[int, float]:
    """The input as the makers' package lays it out, with the question cut to their 256 tokens."""
    import torch

    def tokens(state: Any) -> list[int]:
        head, tail = tokenizer([question, json.dumps({"game": state})], add_special_tokens=False).input_ids
        return [tokenizer.cls_token_id, *head[-256:], tokenizer.sep_token_id, *tail, tokenizer.sep_token_id]

    torch.set_num_threads(1)
    with torch.inference_mode():
        return len(tokens(states[-1])), _median_ms(lambda each: encoder(torch.tensor([tokens(each)])), states)


def _ours(base: Path, states: list[Any], actions: list[str]) -> tuple[int, float, float]:
    from ibgamer_laya import export, finetune, runtime, text
    from ibgamer_laya.recipe import Example, Recipe

    trained, played = base.with_name("trained"), base.with_name("played")
    examples = [Example(state, [1.0] * len(actions)) for state in states]
    recipe = Recipe(str(base), "cpu", epochs=0.1)
    finetune.finetune(examples, [], actions, trained, recipe, None, lambda done, total: None)
    export.export(trained, played, True, states)
    predictor = runtime.OnnxPredictor(played, cached_states=0)
    size = sum(file.stat().st_size for file in played.iterdir()) / 1e6
    return 1 + len(text.pairs(states[-1])), _median_ms(lambda s: predictor.predict(s, {}, None), states), size


def main(only: Sequence[str]) -> None:
    from ibgamer_laya.text import spell

    game = built_in("runner")
    profile, states = game.profile(game.versions()[-1]), _states()
    instructions = json.dumps({"goal": game.definition.goal, "instructions": profile.instructions})
    options = " ".join(f"<mask> {action.id}: {action.description}" for action in profile.actions)
    question, written = f"choice question: {instructions} <eos> {options}", json.dumps({"game": states})
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder, "base")
        encoder, tokenizer = random_mmbert(base, [question, written, spell(written).replace('"', " ")])
        positions, ms, size = _ours(base, states, [action.id for action in profile.actions])
        tokens, plain_ms = _plain(encoder, tokenizer, question, states)
    plain_size = 4 * encoder.num_parameters() / 1e6
    smaller = (
        f"{plain_size / size:.1f}x than fp32, {FP16_FILE_MB / size:.1f}x than the {FP16_FILE_MB} MB fp16 file"
    )
    print_table(
        ["Run as", "Positions", "Median decision, 1 thread", "Size"],
        [
            [
                "fp32 PyTorch, with instructions and options",
                tokens,
                f"{plain_ms:.0f} ms",
                f"{plain_size:.0f} MB",
            ],
            ["Our int8 export", positions, f"{ms:.1f} ms", f"{size:.0f} MB"],
            ["Gain", "", f"{plain_ms / ms:.0f}x", smaller],
        ],
    )
