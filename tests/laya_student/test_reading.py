import numpy as np
import pytest
from ibgamer_laya.lessons import MAX_BATCH_POSITIONS, Lessons
from ibgamer_laya.marks import Mark
from ibgamer_laya.reader import Reader, Reading, batch
from ibgamer_laya.text import TooLong, pairs, spell
from ibgamer_laya.vocabulary import prune
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tests.laya_student.tiny import WORDS


def trained(kind):
    model, split, trainer = {
        "wordpiece": (
            models.WordPiece(unk_token="?"),
            pre_tokenizers.Whitespace(),
            trainers.WordPieceTrainer,
        ),
        "bytes": (models.BPE(), pre_tokenizers.ByteLevel(), trainers.BpeTrainer),
        "unigram": (models.Unigram(), pre_tokenizers.Metaspace(), trainers.UnigramTrainer),
    }[kind]
    tokenizer, options = Tokenizer(model), {"unk_token": "?"} if kind == "unigram" else {}
    tokenizer.pre_tokenizer = split
    corpus = [f"{WORDS} {word}s" for word in WORDS.split()]
    tokenizer.train_from_iterator(corpus, trainer(special_tokens=["?"], show_progress=False, **options))
    return tokenizer


def test_a_state_is_read_as_pairs():
    state = {"b": [1, {"isUp": True}], "a": None, "c": [], "d": float("nan"), "e": 10**400, "f": "x\ud800"}
    assert pairs(state) == [
        ("a", "null"),
        ("b.0", 1),
        ("b.1.isUp", "true"),
        ("c", "empty"),
        ("d", "null"),
        ("e", "null"),
        ("f", "x?"),
    ]
    assert spell("fox.landsInMs_now") == "fox lands in ms now"


@pytest.mark.parametrize("kind", ["wordpiece", "bytes", "unigram", "mmbert"])
def test_pruning_keeps_the_games_words_and_can_spell_others(kind, mmbert):
    full = mmbert[2].backend_tokenizer if kind == "mmbert" else trained(kind)
    pruned, former = prune(full, [" hazard kind", " rock"])
    assert pruned.get_vocab_size() == len(former) < full.get_vocab_size()

    def ids(tokenizer, text):
        return tokenizer.encode(text, add_special_tokens=False).ids

    assert [former[id] for id in ids(pruned, " hazard kind rock")] == ids(full, " hazard kind rock")
    assert len(ids(pruned, " prize")) > len(ids(full, " prize"))
    assert "".join(map(pruned.id_to_token, ids(pruned, " prize"))).replace("#", "").endswith("prize")
    if kind == "mmbert":
        assert pruned.encode("🐢").tokens[-4:] == ["<0xF0>", "<0x9F>", "<0x90>", "<0xA2>"]


def test_a_pair_takes_one_position_and_a_long_text_keeps_its_order():
    reader = Reader(trained("wordpiece"), [Mark("height", low=0, high=10)], 8)
    assert reader.read(pairs({"hazard": {"kind": "rock", "inMs": 5}, "height": 2})).length == 4
    mixes = batch([reader.read(pairs({"kind": text})) for text in ("rock log in ms", "log rock in ms")]).mix
    assert not np.array_equal(*mixes)
    with pytest.raises(TooLong, match='"kind" goes past'):
        reader.read(pairs({"kind": "rock " * 8}))


def test_a_mark_weighs_a_number_or_a_difference():
    assert [Mark("a", low=0, high=10).weight(a, {}) for a in (-1e300, 2.5, 99.0, "null")] == [-1, -0.5, 1, 0]
    step = Mark("a", low=3, high=3, minus="b")
    assert [step.weight(5.0, state) for state in ({"b": 1.0}, {"b": 2.0}, {})] == [1, -1, 0]


def test_a_wide_state_still_gets_the_difference_that_matters():
    from ibgamer_laya.fit_marks import fit_marks

    cells = np.random.default_rng(0).integers(0, 10, (600, 30))
    ahead = cells[:, 20] > cells[:, 27]
    marks = fit_marks([pairs(row) for row in cells.tolist()], np.stack([ahead, ~ahead], 1), [Mark("old")])
    assert marks[0] == Mark("old")
    assert [mark for mark in marks if mark.minus] == [Mark("20", low=0.5, high=0.5, minus="27")]


def test_long_states_are_split_into_smaller_batches():
    lengths = [500, 4, 500, 500, 500, 500, *[4] * 20]
    lessons = Lessons([Reading(length, None, None, None) for length in lengths], None)
    chunks = list(lessons.chunks(np.arange(len(lengths))))
    assert sorted(np.concatenate(chunks)) == list(range(len(lengths)))
    assert max(len(chunk) * max(lengths[i] for i in chunk) for chunk in chunks) <= MAX_BATCH_POSITIONS
