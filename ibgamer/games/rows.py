"""decisions/*.jsonl: labelled states, one JSON object a line."""

import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock

from ibgamer.errors import BadInput, CannotRun, warn
from ibgamer.files import MAX_DEPTH, MEGABYTE, nesting
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile

FORMAT = 1
MAX_ROW_BYTES = 2 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Row:
    state: str
    """Compact JSON."""
    target: tuple[float, ...]
    """The probability of each action, in the profile's order."""
    seed: int | None = None
    lag_ms: tuple[int, int] | None = None
    student: int | None = None
    """In DAgger, the student's own move."""
    seconds: float | None = None
    """The most that its game could last."""

    @property
    def choice(self) -> int:
        return self.target.index(max(self.target))

    def allows(self, action: int) -> bool:
        """Any of several tied moves is right."""
        return self.target[action] >= max(self.target) - 1e-6


def rows_path(game: Game, profile: Profile, *, rules: bool, dagger: bool = False) -> Path:
    """`rules` is for the teacher's labels, as against an engine's logged decisions."""
    kind = ".rules" * rules + ".dagger" * dagger
    return game.folder / "decisions" / f"v{profile.version}-{profile.hash}{kind}.jsonl"


def append_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Whole lines, and never joined to one that a kill has torn."""
    lines = (json.dumps({"format": FORMAT, **row}, separators=(",", ":"), allow_nan=False) for row in rows)
    data = "".join(f"{line}\n" for line in lines).encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(".rows.lock")), path.open("a+b") as file:
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                data = data if file.read(1) == b"\n" else b"\n" + data
            file.write(data)
    except OSError as error:
        raise CannotRun(f"Cannot write {path}: {error.strerror}.") from None


def read_rows(path: Path, actions: Sequence[str]) -> Iterator[Row]:
    """Bad lines are skipped, with one warning."""
    skipped: list[int] = []
    try:
        with path.open("rb") as file:
            for number, line in enumerate(_lines(file, path), 1):
                try:
                    if line.strip():
                        yield _row(json.loads(line), actions, path)
                except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError):
                    skipped.append(number)
    except FileNotFoundError:
        return
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if skipped:
        more = f" and {len(skipped) - 1:,} more" if len(skipped) > 1 else ""
        warn(f"{path}: skipped line {skipped[0]}{more}, for not being a whole row of this version's actions.")


def _lines(file: BinaryIO, path: Path) -> Iterator[bytes]:
    if json.detect_encoding(file.read(4)) not in ("utf-8", "utf-8-sig"):
        raise BadInput(f"{path} is not UTF-8 text. Save the file as UTF-8.")
    file.seek(0)
    while line := file.readline(MAX_ROW_BYTES):
        if len(line) == MAX_ROW_BYTES:
            while line and not line.endswith(b"\n"):
                line = file.readline(MAX_ROW_BYTES)
            line = b"too long"
        yield line


def _row(data: Any, actions: Sequence[str], path: Path) -> Row:
    if data.get("format", FORMAT) > FORMAT:
        raise BadInput(f"{path} has rows of format {data['format']}, which is too new. Upgrade ibgamer.")
    odds = data.get("probabilities") or {data["choice"]: 1}
    weights = [float(odds.get(id) or 0) for id in actions]
    total, seed, student = sum(weights), data.get("seed"), data.get("student")
    if data["choice"] not in actions or min(weights) < 0 or not 0 < total < math.inf:
        raise ValueError
    state = json.dumps(data["state"], separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    if state.count("{") + state.count("[") > MAX_DEPTH and nesting(data["state"]) > MAX_DEPTH:
        raise ValueError
    return Row(
        state,
        tuple(weight / total for weight in weights),
        None if seed is None else int(seed),
        (int(lag["minMs"]), int(lag["maxMs"])) if (lag := data.get("lag")) else None,
        actions.index(student) if student in actions else None,
        float(data["gameSeconds"]) if data.get("gameSeconds") else None,
    )
