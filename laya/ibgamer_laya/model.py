"""The encoder with a game's vocabulary and a head, and its trainable folder."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from ibgamer.errors import BadInput
from ibgamer.files import read_json, write_bytes
from ibgamer_laya.manifest import AGAIN, Manifest, damaged
from ibgamer_laya.text import MAX_POSITIONS

WEIGHTS = "trainable.safetensors"
CONFIG = "encoder.json"


class Student(nn.Module):
    words: Tensor

    def __init__(self, encoder: Any, words: Tensor, marks: int, actions: int) -> None:
        """`words` are the frozen embeddings of the tokens that were kept; the encoder's own are dropped."""
        super().__init__()
        encoder.set_input_embeddings(nn.Embedding(1, words.shape[1]).requires_grad_(False))
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        self.encoder = encoder
        self.register_buffer("words", words.detach().clone())
        self.marks = nn.Parameter(torch.zeros(marks, words.shape[1]))
        self.head = nn.Linear(encoder.config.hidden_size, actions)
        # Dropout stays off in training too: the labels are exact, and it would blur their thresholds.
        self.eval()

    @property
    def positions(self) -> int:
        """RoBERTa's start at 2."""
        return min(MAX_POSITIONS, getattr(self.encoder.config, "max_position_embeddings", 1024) - 2)

    def forward(self, rows: Tensor, mix: Tensor, mask: Tensor) -> Tensor:
        with torch.autocast(mix.device.type, enabled=False):  # Numbers need more digits than bf16 has.
            embeddings = mix @ torch.cat([self.words, self.marks])[rows]
        hidden = self.encoder(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state
        share = (mask / mask.sum(1, keepdim=True)).unsqueeze(-1)
        logits: Tensor = self.head((hidden * share).sum(1))
        return logits

    def inherit(self, folder: Path, weights: dict[str, Tensor]) -> None:
        """Takes what an earlier round learnt. Marks added since start at zero, so no answer changes."""
        try:
            marks = torch.cat([weights["marks"], torch.zeros_like(self.marks[len(weights["marks"]) :])])
            self.load_state_dict({**weights, "words": self.words, "marks": marks})
        except (KeyError, RuntimeError) as error:
            raise damaged(folder / WEIGHTS, error) from None

    def save(self, folder: Path) -> None:
        weights = {name: value.cpu().contiguous() for name, value in self.state_dict().items()}
        write_bytes(folder / WEIGHTS, save(weights))
        config = json.loads(self.encoder.config.to_json_string(use_diff=False))
        write_bytes(folder / CONFIG, json.dumps(config | {"_name_or_path": ""}).encode())

    @classmethod
    def load(cls, folder: Path, manifest: Manifest) -> "Student":
        """Needs nothing but the folder."""
        weights = read_weights(folder)
        try:
            config = AutoConfig.for_model(**read_json(folder / CONFIG))
            # The vocabulary is dropped at once, so only as much of it is built as the ids need.
            special = [value for name, value in vars(config).items() if name.endswith("_token_id")]
            config.vocab_size = 1 + max([0, *(id for id in special if isinstance(id, int))])
            encoder = AutoModel.from_config(config, attn_implementation="eager")  # type: ignore[no-untyped-call]
            student = cls(encoder, weights["words"], len(manifest.marks), len(manifest.actions))
            student.load_state_dict(weights)
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            raise damaged(folder, error) from None
        return student


def read_weights(folder: Path) -> dict[str, Tensor]:
    if not (folder / WEIGHTS).exists():
        raise BadInput(f"{folder} has no {WEIGHTS}, so it can only be played. {AGAIN}")
    try:
        return load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise damaged(folder / WEIGHTS, error) from None
