"""Gradient steps and checks, on one device."""

import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ibgamer_laya.lessons import SAFE_MARGIN, Floats, Indices, Lessons
from ibgamer_laya.model import Student
from ibgamer_laya.reader import batch

HEAD_RATE = 1e-3
MARK_RATE = 0.03
"""Of the size of a word's embedding, which differs between bases."""
ENCODER_RATE = 0.15
"""Divided by the width and the root of the depth: 3e-4 for the small encoder, 4e-5 for mmBERT."""


def has_fast_bf16(device: str) -> bool:
    if device == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return device.startswith("cuda") and torch.cuda.is_bf16_supported(including_emulation=False)


class Learner:
    def __init__(self, student: Student, device: str, alive: Callable[[], None]) -> None:
        """`alive` is called after each piece of work."""
        self.student, self.device, self.steps, self._alive = student.to(device), device, 0, alive
        self.bf16 = has_fast_bf16(device)
        config = student.encoder.config
        encoder = min(HEAD_RATE, ENCODER_RATE / (config.hidden_size * config.num_hidden_layers**0.5))
        self._rates = [encoder, MARK_RATE * float(student.words.std()), HEAD_RATE]
        groups = [student.encoder.parameters(), [student.marks], student.head.parameters()]
        self._optimiser = torch.optim.AdamW(
            [{"params": [each for each in group if each.requires_grad]} for group in groups],
            betas=(0.9, 0.98),
            weight_decay=0.01,
            fused=True,
        )

    def step(self, lessons: Lessons, indices: Indices, rate: float, exact: bool = False) -> None:
        """`rate` is a share of the full learning rate. `exact` forbids bf16."""
        for group, full in zip(self._optimiser.param_groups, self._rates, strict=True):
            group["lr"] = full * rate
        for chunk in lessons.chunks(indices):
            logits = self._forward(lessons, chunk, self.bf16 and not exact)
            targets = torch.from_numpy(lessons.targets[chunk]).to(self.device)
            loss = torch.nn.functional.cross_entropy(logits, targets, reduction="sum") / len(indices)
            torch.autograd.backward(loss)
            self._alive()
        torch.nn.utils.clip_grad_norm_(self.student.parameters(), 1, foreach=self.device != "mps")
        self._optimiser.step()
        self._optimiser.zero_grad()
        self.steps += 1

    def logits(self, lessons: Lessons) -> Floats:
        """In bf16 where it is faster, and then in fp32 wherever that could change the choice."""
        result = self._logits(lessons, self.bf16)
        if self.bf16:
            close = np.flatnonzero(np.abs(lessons.margins(result)) < SAFE_MARGIN)
            result[close] = self._logits(lessons.only(close), False)
        return result

    @torch.no_grad()
    def _logits(self, lessons: Lessons, bf16: bool) -> Floats:
        result = np.zeros_like(lessons.targets)
        for chunk in lessons.chunks(np.arange(len(lessons))):
            result[chunk] = self._forward(lessons, chunk, bf16).cpu().numpy()
            self._alive()
        return result

    def time_step(self, lessons: Lessons, indices: Indices) -> float:
        began = time.perf_counter()
        self.step(lessons, indices, 0)
        return time.perf_counter() - began

    def _forward(self, lessons: Lessons, chunk: Indices, bf16: bool) -> Tensor:
        inputs = batch([lessons.readings[index] for index in chunk])
        with torch.autocast(self.device.partition(":")[0], torch.bfloat16, enabled=bf16):
            logits: Tensor = self.student(*(torch.from_numpy(each).to(self.device) for each in inputs))
        return logits.float()
