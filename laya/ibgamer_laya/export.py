"""Turns a trainable folder into one that plays without PyTorch."""

import contextlib
import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from ibgamer.errors import CannotRun, warn
from ibgamer.files import write_bytes
from ibgamer_laya.folders import new_folder
from ibgamer_laya.manifest import first_line, read_manifest, write_tokenizer
from ibgamer_laya.model import Student
from ibgamer_laya.reader import Batch, Reading, batch
from ibgamer_laya.runtime import MODEL, OnnxPredictor, digest
from ibgamer_laya.text import pairs

MAX_CHECKED = 200
TOLERANCE = 2e-3
MIN_AGREEMENT = 0.97


def export(trained: Path, out: Path, quantised: bool, states: Sequence[Any]) -> None:
    """Writes the new folder `out`, and checks on a spread of `states` that it answers as PyTorch does."""
    manifest = read_manifest(trained)
    student, reader = Student.load(trained, manifest), manifest.reader(trained)
    spread = states[:: max(1, len(states) // MAX_CHECKED)] or [None]
    readings = [reader.read(pairs(state)) for state in spread]
    with new_folder(out) as draft:
        with _quiet():
            _write(_trace(student, batch([reader.read(pairs([None] * 3))])), draft / MODEL, quantised)
        write_tokenizer(draft, reader.tokenizer)
        base = Path(manifest.base)
        changes = {
            "base": base.name if base.is_absolute() else manifest.base,
            "precision": "int8" if quantised else "fp32",
            "sha256": {MODEL: digest(draft / MODEL)},
        }
        manifest.model_copy(update=changes).write(draft)
        _compare(student, OnnxPredictor(draft), readings, quantised)


def _trace(student: Student, example: Batch) -> bytes:
    """With the tracing exporter, which takes a second where the newer one takes ten."""
    file: Any = io.BytesIO()
    axes = {"rows": {0: "rows"}, "mix": {1: "positions", 2: "rows"}, "mask": {1: "positions"}}
    try:
        inputs = tuple(map(torch.from_numpy, example))
        torch.onnx.export(
            student,
            inputs,
            file,
            input_names=list(Batch._fields),
            output_names=["logits"],
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
    except Exception as error:  # Whatever this architecture's code raises.
        raise CannotRun(f"Cannot export this base ({first_line(error)}). Choose another --base.") from None
    return bytes(file.getvalue())


def _write(graph: bytes, path: Path, quantised: bool) -> None:
    if not quantised:
        return write_bytes(path, graph)
    # Embeddings stay exact, since numbers pass through them. Seven-bit weights cannot overflow on a CPU
    # without VNNI, so a checkpoint plays alike everywhere.
    quantize_dynamic(
        onnx.load_from_string(graph),
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    return None


def _compare(student: Student, predictor: OnnxPredictor, readings: list[Reading], quantised: bool) -> None:
    groups = [readings[start : start + 8] for start in range(0, len(readings), 8)]
    with torch.no_grad():
        expected = torch.cat([student(*map(torch.from_numpy, batch(group))) for group in groups]).numpy()
    actual = np.stack([predictor.logits(reading) for reading in readings])
    if not quantised and not np.allclose(actual, expected, atol=TOLERANCE, rtol=TOLERANCE):
        raise CannotRun(
            f"The exported model's logits are up to {np.abs(actual - expected).max():.3g} from PyTorch's. "
            "Choose another --base."
        )
    # Where the teacher has a tie, either answer is as good.
    agreement = (expected.max(1) - expected[np.arange(len(actual)), actual.argmax(1)] < 0.5).mean()
    if agreement < MIN_AGREEMENT:
        warn(f"In int8, Laya keeps only {agreement:.0%} of its choices, so it may play better in fp32.")


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that is of no use to a player."""
    root = logging.getLogger()
    handlers, disabled = root.handlers[:], root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)
        root.handlers = handlers
