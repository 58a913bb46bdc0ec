"""Chooses the marks for a game from its examples."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from ibgamer_laya.marks import Mark
from ibgamer_laya.text import Pair

MAX_FIELDS = 1024
MAX_CATEGORIES = 32
SLOPES = 4
MAX_COMPARED = 12
MAX_LEAVES = 96
MAX_TREE_CELLS = 20_000_000
_LARGEST = 1e30  # The tree works in float32.


def fit_marks(states: Sequence[list[Pair]], best: NDArray[np.bool_], known: Sequence[Mark]) -> list[Mark]:
    """`known` first and unchanged, so that an earlier round's embeddings keep their meaning."""
    numbers, texts = _columns(states)
    sloped = {mark.key for mark in known if mark.low != mark.high}
    words = [
        Mark(key, equals=text)
        for key, rows in texts.items()
        for text in sorted(rows, key=lambda text: -len(rows[text]))[:MAX_CATEGORIES]
    ]
    fields = [Mark(key) for key in (*numbers, *texts)]
    slopes = [mark for key in numbers if key not in sloped for mark in _slopes(key, numbers[key])]
    flags = (_flag(len(states), texts[mark.key][str(mark.equals)]) for mark in words)
    room = max(MAX_CATEGORIES, MAX_TREE_CELLS // len(states))
    classes = np.unique(best, axis=0, return_inverse=True)[1].ravel()
    steps = _steps(numbers, list(itertools.islice(flags, room)), classes) if numbers else []
    return list(dict.fromkeys([*known, *fields, *words, *slopes, *steps]))


def _columns(
    states: Sequence[list[Pair]],
) -> tuple[dict[str, NDArray[np.float64]], dict[str, dict[str, list[int]]]]:
    numbers: dict[str, NDArray[np.float64]] = defaultdict(lambda: np.full(len(states), np.nan))
    texts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    # Keys can be without number, such as the ids of sprites. Rare ones are read as plain text.
    common = dict(Counter(key for state in states for key, _ in state).most_common(MAX_FIELDS))
    for row, state in enumerate(states):
        for key, value in (pair for pair in state if pair[0] in common):
            if isinstance(value, str):
                texts[key][value].append(row)
            else:
                numbers[key][row] = min(max(value, -_LARGEST), _LARGEST)
    return numbers, texts


def _flag(length: int, rows: list[int]) -> NDArray[np.float32]:
    column = np.zeros(length, np.float32)
    column[rows] = 1
    return column


def _slopes(key: str, column: NDArray[np.float64]) -> list[Mark]:
    edges = np.unique(np.nanquantile(column, np.linspace(0, 1, SLOPES + 1))).tolist()
    if len(edges) == 1:
        return [Mark(key, low=edges[0], high=edges[0])]
    return [Mark(key, low=low, high=high) for low, high in itertools.pairwise(edges)]


def _steps(
    numbers: dict[str, NDArray[np.float64]], flags: list[NDArray[np.float32]], classes: NDArray[np.intp]
) -> list[Mark]:
    """A step wherever a small tree cuts a number, or the difference of two: rules are made of those."""
    keys = list(numbers)
    compared = keys
    if len(keys) > MAX_COMPARED:
        importance = _tree([*numbers.values(), *flags], classes).feature_importances_[: len(keys)]
        compared = [keys[index] for index in sorted(np.argsort(-importance, kind="stable")[:MAX_COMPARED])]
    terms: list[tuple[str, str | None]] = [(key, None) for key in keys]
    terms += itertools.combinations(compared, 2)
    columns = [numbers[key] - (0 if minus is None else numbers[minus]) for key, minus in terms]
    return [
        Mark(terms[column][0], low=at, high=at, minus=terms[column][1])
        for column, at in _cuts(_tree([*columns, *flags], classes))
        if column < len(terms)
    ]


def _tree(columns: list[NDArray[Any]], classes: NDArray[np.intp]) -> Any:
    tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=MAX_LEAVES, random_state=0)
    return tree.fit(np.stack(columns, axis=1, dtype=np.float32), classes)


def _cuts(tree: Any) -> Iterator[tuple[int, float]]:
    for column, at in zip(tree.tree_.feature.tolist(), tree.tree_.threshold.tolist(), strict=True):
        if column >= 0 and np.isfinite(at):  # Neither a leaf, nor a cut between present and missing.
            yield column, at
