"""Finds the device and the pretrained encoder."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun
from ibgamer_laya.manifest import first_line
from ibgamer_laya.recipe import MMBERT, SMALL_BASE

SMALL_LAYERS = 2


class Base(NamedTuple):
    encoder: Any
    tokenizer: Tokenizer
    start: int
    """The id of the token that opens every text."""


def choose_device(name: str | None) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name in (None, "auto"):
        return next(device for device in present if present[device])
    kind, colon, index = str(name).lower().partition(":")
    if kind not in present or (colon and not (kind == "cuda" and index.isdecimal())):
        raise BadInput(f'"{name}" is not a device. Choose cpu, cuda, cuda:N or mps.')
    if not present[kind] or (index and int(index) >= torch.cuda.device_count()):
        raise CannotRun(f"PyTorch finds no {name} device on this machine. Use --device cpu, or leave it out.")
    return kind + colon + index


def choose_base(name: str | None, device: str) -> str:
    if name is None:
        return SMALL_BASE if device == "cpu" else MMBERT
    folder = settings.expand(name)
    if name and folder.is_dir():
        return str(folder.resolve())
    if not name or folder.is_absolute() or name.startswith("."):
        raise BadInput(f'The base "{name}" is not a folder. Give a folder or a Hugging Face model id.')
    return {"small": SMALL_BASE, "mmbert": MMBERT}.get(name.lower(), name)


def load_base(name: str) -> Base:
    """From the cache if it is there, so that only the first use needs the network."""
    with _quiet():
        with contextlib.suppress(Exception):
            return _load(name, local=True)
        try:
            return _load(name, local=False)
        except BadInput:
            raise
        except Exception as error:  # The Hub's client and each architecture have their own.
            if Path(name).is_dir():
                raise _unusable(name, first_line(error)) from None
            other = "" if name == SMALL_BASE else f", or use --base {SMALL_BASE}"
            raise CannotRun(
                f'Cannot download the base "{name}" ({first_line(error)}). Check the name and the '
                f"connection, set HF_TOKEN if it is private, or give --base a folder that holds it{other}."
            ) from None


def _load(name: str, local: bool) -> Base:
    options: dict[str, Any] = {"local_files_only": local, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **options)
    if getattr(config, "is_encoder_decoder", False):
        raise _unusable(name, "it has a decoder")
    if name == SMALL_BASE:
        config.num_hidden_layers = SMALL_LAYERS
    tokenizer: Any = AutoTokenizer.from_pretrained(name, **options)
    start = tokenizer.bos_token_id if tokenizer.cls_token_id is None else tokenizer.cls_token_id
    if start is None or not hasattr(tokenizer, "backend_tokenizer"):
        raise _unusable(name, "it needs a tokenizer.json with a start token")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer's files are missing")
    # At a few dozen positions, plain attention is faster than the fused kind, and it is what is exported.
    encoder = AutoModel.from_pretrained(
        name, config=config, dtype=torch.float32, attn_implementation="eager", **options
    )
    return Base(encoder, tokenizer.backend_tokenizer, start)


def _unusable(name: str, why: str) -> BadInput:
    return BadInput(f"{name} cannot be Laya's base ({why}). Give a BERT-like encoder saved by transformers.")


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Transformers would draw over our progress, and report the heads and layers that we leave out."""
    controls: Any = logging
    verbosity, bars = controls.get_verbosity(), controls.is_progress_bar_enabled()
    controls.set_verbosity_error()
    controls.disable_progress_bar()
    try:
        yield
    finally:
        controls.set_verbosity(verbosity)
        if bars:
            controls.enable_progress_bar()
