"""Trains the MLP student. Each round starts afresh, as its features follow the data and it takes seconds."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ibgamer.distill.choosing_features import choose_features
from ibgamer.distill.dataset import Dataset, Lesson
from ibgamer.distill.features import encode, logits
from ibgamer.distill.learner import PLAYABLE, Fit, OnProgress
from ibgamer.distill.options import DistillOptions
from ibgamer.distill.table import Table
from ibgamer.errors import BadInput
from ibgamer.files import write_json
from ibgamer.games.weights import Layer, Weights
from ibgamer.play.events import Listener

HIDDEN = (128, 64)

_BATCH = 256
_EPOCHS = 40
_STEPS = (400, 4000)
_LOOKS = 16
"""How often the states that are still wrong are found anew."""
_WRONG_SHARE = 0.1
_RATE = 6e-3
_DECIMALS = 4


class MlpLearner:
    def __init__(self, options: DistillOptions) -> None:
        self._options = options

    def prepare(self, data: Dataset, listener: Listener) -> None:
        pass

    def unrounded(self, data: Dataset, folder: Path) -> Path | None:
        return None

    def fit(self, data: Dataset, folder: Path, earlier: Path | None, on_progress: OnProgress) -> Fit:
        table, best = Table([each.state for each in data.train]), _best(data.train)
        odds = np.array([each.weight for each in data.train])
        features = choose_features(table, best.argmax(1), odds)
        if not features:
            raise BadInput("Every state is the same, so there is nothing to learn from. Mend the extractor.")
        inputs = torch.from_numpy(encode(features, table, np.float32))
        with _one_seeded_thread():
            network = _train(
                inputs, torch.from_numpy(best), odds, self._steps(len(table), earlier), on_progress
            )
        layers = [_rounded(layer) for layer in network if isinstance(layer, nn.Linear)]
        weights = Weights(actions=data.actions, features=features, layers=layers)
        write_json(folder / PLAYABLE / "weights.json", weights.to_json(), compact=True)
        return Fit(*_accuracies(weights, data.validation or data.train))

    def _steps(self, states: int, earlier: Path | None) -> int:
        epochs = (self._options.round_epochs if earlier else None) or self._options.epochs
        steps = math.ceil((epochs or _EPOCHS) * states / _BATCH)
        return max(steps, _LOOKS) if epochs else min(max(steps, _STEPS[0]), _STEPS[1])


def _best(lessons: Sequence[Lesson]) -> NDArray[np.bool_]:
    targets = np.array([each.target for each in lessons])
    return np.asarray(targets >= targets.max(1, keepdims=True) - 1e-6)


def _train(
    inputs: Tensor, best: Tensor, odds: NDArray[np.float64], steps: int, on_progress: OnProgress
) -> nn.Sequential:
    widths = pairwise([inputs.shape[1], *HIDDEN, best.shape[1]])
    network = nn.Sequential(*[part for pair in widths for part in (nn.Linear(*pair), nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=steps, pct_start=0.15)
    generator, done = np.random.default_rng(0), 0
    for look, share in enumerate(np.array_split(np.arange(steps), _LOOKS)):
        batches = generator.choice(len(odds), (len(share), _BATCH), p=odds / odds.sum())
        # A few wrong states in ten thousand lose a game, so they get a fixed part of each batch.
        if look >= _LOOKS // 4 and len(wrong := _wrong(network, inputs, best)):
            part = min(int(_WRONG_SHARE * _BATCH), len(wrong))
            batches[:, :part] = generator.choice(wrong, (len(share), part))
        for batch in torch.from_numpy(batches):
            scores = network(inputs[batch]).log_softmax(1)
            loss = -scores.masked_fill(~best[batch], -math.inf).logsumexp(1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        on_progress(done := done + len(share), steps)
    return network


@torch.no_grad()
def _wrong(network: nn.Sequential, inputs: Tensor, best: Tensor) -> NDArray[np.int64]:
    right = best.gather(1, network(inputs).argmax(1, keepdim=True))[:, 0]
    return np.flatnonzero(~right.numpy())


def _rounded(layer: nn.Linear) -> Layer:
    weights, biases = (
        part.detach().double().numpy().round(_DECIMALS) for part in (layer.weight.T, layer.bias)
    )
    return Layer(weights=weights.tolist(), biases=biases.tolist())


def _accuracies(weights: Weights, lessons: Sequence[Lesson]) -> tuple[float, float]:
    best = _best(lessons)
    right = best[np.arange(len(best)), logits(weights, Table([each.state for each in lessons])).argmax(1)]
    choices = best.argmax(1)
    return float(right.mean()), float(np.mean([right[choices == each].mean() for each in np.unique(choices)]))


@contextlib.contextmanager
def _one_seeded_thread() -> Iterator[None]:
    """At this size more threads only wait for each other, and one gives the same weights every time."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Or the last, well-fitted steps are several times slower.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
