"""A game as gzipped JSON lines: a header, and then each step's score, state, action and changes of memory."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, FiniteFloat

from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE, write_bytes
from ibgamer.games.record import Document, Seed
from ibgamer.play.batch import FromPage

_MAX_LINE_BYTES = 16 * MEGABYTE
MAX_BYTES = 1024 * MEGABYTE


class Header(Document):
    open_ended: ClassVar[bool] = True
    game: str
    seed: Seed
    player: str
    version: int | None = None
    params: dict[str, float] = Field({}, description="The profile's, which invariants may read.")


class Step(FromPage):
    game_ms: int
    score: FiniteFloat
    state: Any = None
    action: str | None = None
    memory: dict[str, Any] = {}
    """In the file, only the keys that have changed; here, all of it."""
    raw: Any = None
    """Only in the copies that the judge makes."""


@dataclass(frozen=True)
class Transcript:
    game: str
    seed: int
    player: str
    params: dict[str, float]
    steps: list[Step]


def write_transcript(path: Path, header: Header, packed_steps: bytes) -> None:
    write_bytes(path, gzip.compress(f"{json.dumps(header.to_json())}\n".encode(), mtime=0) + packed_steps)


def read_transcript(path: Path) -> Transcript:
    steps: list[Step] = []
    memory: dict[str, Any] = {}
    number = 1
    try:
        lines = _lines(Path(path))
        header = Header.parse(json.loads(next(lines, b"")), str(path))
        for line in lines:
            number += 1
            step = Step.model_validate(json.loads(line))
            memory = step.memory = memory | step.memory if step.memory else memory
            steps.append(step)
    except (ValueError, RecursionError):
        raise BadInput(f"{path}, line {number}: this is not a line of a playtest's transcript.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(
            f"Cannot read the transcript {path}: {getattr(error, 'strerror', None) or error}."
        ) from None
    return Transcript(header.game, header.seed, header.player, header.params, steps)


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        while line := file.readline(_MAX_LINE_BYTES):
            if file.tell() > MAX_BYTES:
                raise BadInput(f"{path} holds more than the limit of {MAX_BYTES // MEGABYTE} MB.")
            if line.strip():
                yield line
