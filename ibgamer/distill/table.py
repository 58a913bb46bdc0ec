"""Many states as columns, one for each path into them."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Path = tuple[str | int, ...]
Floats = NDArray[np.float64]

MAX_ITEMS = 32
MAX_KEYS = 200
MAX_PATHS = 1500


class Table:
    def __init__(self, states: Sequence[Any]) -> None:
        self._columns: dict[Path, list[Any]] = {(): list(states)}

    def __len__(self) -> int:
        return len(self._columns[()])

    def column(self, path: Path) -> list[Any]:
        """None where there is nothing. A number in the path reads a list's item or a text's character."""
        if path not in self._columns:
            key, parents = path[-1], self.column(path[:-1])
            if isinstance(key, int):
                found = [v[key] if type(v) in (list, str) and key < len(v) else None for v in parents]
            else:
                found = [v.get(key) if type(v) is dict else None for v in parents]
            self._columns[path] = found
        return self._columns[path]

    def numbers(self, path: Path) -> Floats:
        """NaN where there is no number."""
        return np.array([v if type(v) in (int, float) else np.nan for v in self.column(path)], np.float64)

    def lengths(self, path: Path) -> Floats:
        return np.array([len(v) if type(v) is list else np.nan for v in self.column(path)], np.float64)

    def paths(self) -> Iterator[Path]:
        """The shallowest first, within the limits above."""
        waiting: deque[Path] = deque([()])
        for _ in range(MAX_PATHS):
            if not waiting:
                return
            yield (path := waiting.popleft())
            column = self.column(path)
            keys = Counter(key for v in column if type(v) is dict for key in v)
            items = max((len(v) for v in column if type(v) is list), default=0)
            waiting += [(*path, key) for key, _ in keys.most_common(MAX_KEYS)]
            waiting += [(*path, index) for index in range(min(items, MAX_ITEMS))]


def name_of(path: Path) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".") or "state"
