"""The JSON report that each run saves."""

import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import Field

from ibgamer import settings
from ibgamer.files import MEGABYTE, write_json
from ibgamer.games.record import Document, Number, Record


class Run(Record):
    answer: Any = None
    error: str | None = Field(None, description="Why there is no answer.")
    length: int = Field(0, description="Of the answer, in characters.")
    similarity: dict[str, Number] = Field({}, description='By field; "" is the whole answer.')
    problems: list[str] = []


class Outcome(Record):
    """Of one case."""

    suite: str
    file: str
    line: int
    name: str
    subject: str
    question: str = Field(description="A hash of what the subject was given: the input, or the whole prompt.")
    passed: bool
    problems: list[str]
    similarity: Number | None = Field(
        None, description="The median of the runs, for the field that is lowest."
    )
    length: Number | None = Field(None, description="The median of the answers.")
    runs: list[Run]


class Report(Document):
    """One run of golden cases."""

    max_bytes = 256 * MEGABYTE

    at: str
    passed: bool
    seconds: Number
    embedding_model: str | None = None
    cases: list[Outcome]

    def save(self, folder: Path) -> Path:
        path = folder / f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{uuid.uuid4().hex[:4]}.json"
        write_json(path, self.to_json())
        return path


def work_folder() -> Path:
    return settings.home() / "golden"


def reports_folder(given: Path | None = None) -> Path:
    return settings.expand(given) if given else work_folder() / "reports"
