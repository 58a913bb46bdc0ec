"""Plays a checkpoint. Our own format needs no PyTorch."""

import functools
import hashlib
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ibgamer.errors import BadInput
from ibgamer_laya import makers
from ibgamer_laya.manifest import MANIFEST, damaged, read_manifest
from ibgamer_laya.reader import Reading, batch
from ibgamer_laya.text import Pair, pairs

MODEL = "model.onnx"
CACHED_STATES = 1024


class Predictor(Protocol):
    """Thread-safe and deterministic."""

    @property
    def actions(self) -> list[str] | None:
        """None if it reads them from the question."""

    def predict(self, state: Any, criteria: dict[str, str], instructions: Any) -> dict[str, float]:
        """A probability for each key of `criteria`."""


def load(folder: Path) -> Predictor:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give the folder of a Laya checkpoint.")
    if not (folder / MANIFEST).exists() and makers.holds(folder):
        return makers.MakersPredictor(folder)
    return OnnxPredictor(folder)


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class OnnxPredictor:
    """Reads only the state: the instructions and the options are in its weights."""

    def __init__(self, folder: Path, cached_states: int = CACHED_STATES) -> None:
        manifest = read_manifest(folder)
        self.actions, self._temperature = manifest.actions, manifest.temperature
        self._reader = manifest.reader(folder)
        self._cached = functools.lru_cache(cached_states)(self._answer)
        try:
            if digest(folder / MODEL) != manifest.sha256.get(MODEL):
                raise ValueError(f"its checksum is not the one in {MANIFEST}")
            self._session = _session(folder / MODEL)
            if len(self.logits(self._reader.read(self._warm_up()))) != len(self.actions):
                raise ValueError(f"its actions are not those in {MANIFEST}")
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise damaged(folder / MODEL, getattr(error, "strerror", None) or error) from None

    def predict(self, state: Any, criteria: dict[str, str], instructions: Any) -> dict[str, float]:
        offered = list(criteria) or self.actions
        if unknown := [action for action in offered if action not in self.actions]:
            raise BadInput(
                f'This Laya was not taught the action "{unknown[0][:60]}"; it knows '
                f"{', '.join(self.actions)}. Offer those, or distil it again."
            )
        logits = self._cached(tuple(pairs(state)))[[self.actions.index(action) for action in offered]]
        odds = np.exp((logits.astype(np.float64) - logits.max()) / self._temperature)
        return dict(zip(offered, (odds / odds.sum()).tolist(), strict=True))

    def logits(self, reading: Reading) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, batch([reading])._asdict())[0][0])

    def _answer(self, state: tuple[Pair, ...]) -> NDArray[np.float32]:
        return self.logits(self._reader.read(list(state)))

    def _warm_up(self) -> list[Pair]:
        """Uses the table's last row, so it fails if the files do not belong together."""
        marks = self._reader.marks
        return [(marks[-1].key, marks[-1].equals or 0.0)] if marks else []


def _session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    # The other cores are the browser's.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
