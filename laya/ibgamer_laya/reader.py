"""Turns states into the model's input, in the same way for training and for play."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ibgamer_laya.marks import Mark
from ibgamer_laya.text import Pair, TooLong, spell

MAX_POOLED_TOKENS = 3


class Reading(NamedTuple):
    """For each entry, `weights` times that row of the embedding table is added at that position."""

    length: int
    positions: NDArray[np.int32]
    rows: NDArray[np.int32]
    weights: NDArray[np.float32]


class Batch(NamedTuple):
    """The input embeddings are `mix @ table[rows]`."""

    rows: NDArray[np.int64]
    mix: NDArray[np.float32]
    mask: NDArray[np.int64]


def phrases(states: Iterable[list[Pair]]) -> set[str]:
    """Every text that reading these states gives to the tokenizer."""
    distinct = {(key, value if isinstance(value, str) else "") for state in states for key, value in state}
    return {_spaced(text) for key, value in distinct for text in (spell(key), value)}


def _spaced(text: str) -> str:
    """A word inside a sentence, which most tokenizers tell from one at its start."""
    return f" {text}"


class Reader:
    """The table's rows are the tokenizer's tokens, then the start token, then the marks.

    The tokens of a pair share one position, which makes a state about three times shorter. Only a long
    text is spread out, since the order of its tokens matters.
    """

    def __init__(self, tokenizer: Tokenizer, marks: Sequence[Mark], max_positions: int) -> None:
        self.tokenizer, self.marks, self.max_positions = tokenizer, list(marks), max_positions
        self._start = tokenizer.get_vocab_size()
        self._marks: dict[str, list[tuple[int, Mark]]] = defaultdict(list)
        for row, mark in enumerate(marks, self._start + 1):
            self._marks[mark.key].append((row, mark))
        self._numeric = {mark.key for mark in marks if mark.low is not None}
        self._words = functools.lru_cache(maxsize=8192)(self._tokenise)

    def read(self, state: list[Pair]) -> Reading:
        entries: list[tuple[int, int, float]] = [(0, self._start, 1)]
        values, length = dict(state), 1
        for key, value in state:
            for row, mark in self._marks.get(key, ()):
                if weight := mark.weight(value, values):
                    entries.append((length, row, weight))
            text = value if isinstance(value, str) else "" if key in self._numeric else f"{value:g}"
            for words in self._words(key, text):
                entries += [(length, row, weight) for row, weight in words]
                length += 1
            if length > self.max_positions:
                raise TooLong(f'"{key[:60]}" goes past the model\'s {self.max_positions} positions')
        positions, rows, weights = zip(*entries, strict=True)
        return Reading(
            length, np.array(positions, np.int32), np.array(rows, np.int32), np.array(weights, np.float32)
        )

    def _tokenise(self, key: str, text: str) -> list[list[tuple[int, float]]]:
        name, tokens = self._tokens(spell(key)), self._tokens(text) if text else []
        groups = [tokens] if len(tokens) <= MAX_POOLED_TOKENS else [[token] for token in tokens]
        return [[(row, len(part) ** -0.5) for part in (name, group) for row in part] for group in groups]

    def _tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(_spaced(text), add_special_tokens=False).ids)


def batch(readings: Sequence[Reading]) -> Batch:
    rows, columns = np.unique(np.concatenate([each.rows for each in readings]), return_inverse=True)
    lengths = np.array([each.length for each in readings])
    owners = np.repeat(np.arange(len(readings)), [len(each.rows) for each in readings])
    positions = np.concatenate([each.positions for each in readings])
    mix = np.zeros((len(readings), lengths.max(), len(rows)), np.float32)
    np.add.at(mix, (owners, positions, columns), np.concatenate([each.weights for each in readings]))
    return Batch(rows.astype(np.int64), mix, (np.arange(mix.shape[1]) < lengths[:, None]).astype(np.int64))
