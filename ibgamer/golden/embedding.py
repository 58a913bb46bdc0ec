"""How alike two texts are in meaning, by a sentence model under ONNX Runtime."""

import contextlib
import logging
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibgamer import settings
from ibgamer.errors import CannotRun
from ibgamer.llm.errors import excerpt

SETTING = "IBGAMER_EMBEDDING_MODEL"
# The second is the same model, converted; some mirrors of the Hub have ONNX files only from there.
DEFAULT_MODELS = ("sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2")

_WEIGHTS, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"
_PIECE_TOKENS = 256


class Embedder:
    """Loads its model when it is first needed."""

    def __init__(self, on_status: Callable[[str], None] = lambda text: None) -> None:
        self.model: str | None = None
        self._on_status = on_status
        self._known: dict[str, NDArray[np.float32]] = {}

    def similarity(self, first: str, second: str) -> float:
        """The cosine: 1 for the same meaning, and about 0 for unrelated texts."""
        if not first.strip() or not second.strip():
            return float(first.strip() == second.strip())
        return round(float(self.vector(first) @ self.vector(second)), 4)

    def vector(self, text: str) -> NDArray[np.float32]:
        """The mean over every token. A long text is read in pieces, so that its end counts too."""
        if text not in self._known:
            tokenizer, session = self.loaded
            encoding = tokenizer.encode(text.encode(errors="replace").decode())
            total = sum(_embed(session, piece.ids).sum(axis=0) for piece in (encoding, *encoding.overflowing))
            self._known[text] = total / np.linalg.norm(total)
        return self._known[text]

    @cached_property
    def loaded(self) -> tuple[Any, Any]:
        import onnxruntime  # Only here: they are slow to import.
        from tokenizers import Tokenizer

        self.model, weights, vocabulary = self._find()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(4, settings.cores())
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            tokenizer.no_padding()
            tokenizer.enable_truncation(_PIECE_TOKENS)
            session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
            if _embed(session, tokenizer.encode("a").ids).ndim != 2:
                raise ValueError("its first output is not a vector for each token")
        except Exception as error:  # Neither library's errors share another base.
            raise CannotRun(
                f"{weights} or its {_TOKENIZER} cannot be used ({excerpt(str(error), 200)}). Delete them "
                f"to have them downloaded again, or name another model in {SETTING}."
            ) from None
        return tokenizer, session

    def _find(self) -> tuple[str, Path, Path]:
        """From the cache if it is there, so that only the first use needs the network."""
        chosen = settings.text(SETTING)
        if chosen and os.path.isdir(folder := settings.expand(chosen)):  # noqa: PTH112
            weights = next(filter(Path.is_file, (folder / _WEIGHTS, folder / "model.onnx")), None)
            if not weights or not (folder / _TOKENIZER).is_file():
                raise CannotRun(f"{SETTING} names {folder}, which needs a model.onnx and a {_TOKENIZER}.")
            return chosen, weights, folder / _TOKENIZER
        names, reasons = [chosen] if chosen else DEFAULT_MODELS, []
        for name in names:
            with contextlib.suppress(Exception):
                return _from_hub(name, local=True)
        for name in names:
            self._on_status(f"Downloading the sentence model {name}.")
            try:
                return _from_hub(name, local=False)
            except Exception as error:  # The Hub's client and its HTTP library have their own.
                reasons.append(excerpt(str(error), 200))
        raise CannotRun(
            f"Cannot download the sentence model {names[0]} ({reasons[0]}). Check the connection, or set "
            f"{SETTING} to a folder that holds a model.onnx and its {_TOKENIZER}."
        )


def _from_hub(name: str, local: bool) -> tuple[str, Path, Path]:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    weights, vocabulary = (
        hf_hub_download(name, file, local_files_only=local) for file in (_WEIGHTS, _TOKENIZER)
    )
    return name, Path(weights), Path(vocabulary)


def _embed(session: Any, ids: list[int]) -> NDArray[np.float32]:
    row = np.array([ids], dtype=np.int64)
    given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
    return np.asarray(session.run(None, {item.name: given[item.name] for item in session.get_inputs()})[0][0])
