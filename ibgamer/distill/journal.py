"""A distillation's work folder: its finished rounds, so that a kill loses none."""

import shutil
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ibgamer.errors import BadInput
from ibgamer.files import write_json
from ibgamer.games.record import Document, Number, Record, Whole

_Count = Annotated[int, Field(ge=0), Whole]


class Round(Record):
    number: _Count
    train_rows: _Count
    accuracy: Number
    balanced: Number
    mean: Number
    lagged_mean: Number | None = None
    agreement: Number | None = None
    kept: bool
    seconds: Number


class Progress(Document):
    """progress.json."""

    subject: str = Field(description="The version, its hashes and the kind of teacher.")
    seconds: Number
    lag_ms: list[_Count] | None = None
    last_round: _Count = Field(description="The number at which the run is complete.")
    rounds: list[Round] = []


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "progress.json"

    def read(self, subject: str) -> Progress | None:
        """An earlier run's, if it taught the same."""
        try:
            progress = Progress.load(self._path) if self._path.exists() else None
        except BadInput as error:
            raise BadInput(f"{error} Leave out --resume to start afresh; the rows are kept.") from None
        whole = progress and all(self.round_folder(each.number).is_dir() for each in progress.rounds[-1:])
        return progress if progress and whole and progress.subject == subject else None

    def write(self, progress: Progress) -> None:
        """Also removes the rounds that nothing needs any more: all but the last, and the last one kept."""
        write_json(self._path, progress.to_json())
        kept = [each for each in progress.rounds if each.kept]
        needed = {self.round_folder(each.number) for each in [*kept[-1:], *progress.rounds[-1:]]}
        for folder in set(self._folder.glob("round-[0-9]*")) - needed:
            shutil.rmtree(folder)

    def round_folder(self, number: int) -> Path:
        return self._folder / f"round-{number}"
