"""Fine-tunes a pretrained text encoder to choose a game's actions."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun
from ibgamer_laya.bases import Base, choose_base, choose_device, load_base
from ibgamer_laya.course import BATCH, Course, Tutor
from ibgamer_laya.fit_marks import fit_marks
from ibgamer_laya.folders import new_folder
from ibgamer_laya.learner import Learner
from ibgamer_laya.lessons import Floats, Lessons, best_of, targets_of
from ibgamer_laya.manifest import Manifest, read_manifest, write_tokenizer
from ibgamer_laya.marks import Mark
from ibgamer_laya.model import Student, read_weights
from ibgamer_laya.progress import Progress
from ibgamer_laya.reader import Reader, phrases
from ibgamer_laya.recipe import SMALL_BASE, Example, Fitted, Plan, Recipe
from ibgamer_laya.text import Pair, pairs
from ibgamer_laya.vocabulary import prune

LARGE_PARAMETERS = 8_000_000
"""Without the vocabulary."""
MIN_THREADED_WIDTH = 128
"""In a narrower encoder, threads spend more time waiting for each other than they save."""


def fetch(recipe: Recipe) -> Plan:
    """Downloads the base, and checks that it loads."""
    resolved = _resolve(recipe)
    load_base(resolved.base)
    return resolved


def plan(recipe: Recipe, examples: int, sample_states: Sequence[Any]) -> Plan:
    resolved = _resolve(recipe)
    base = load_base(resolved.base)
    large = base.encoder.num_parameters(exclude_embeddings=True) > LARGE_PARAMETERS
    if resolved.device != "cpu" or resolved.base == SMALL_BASE or not large or not sample_states:
        return resolved
    states = [pairs(state) for state in sample_states]
    targets = np.ones((len(states), 1), np.float32)
    with _machine(resolved.device, recipe.seed):
        student, reader = _build(base, states, fit_marks(states, best_of(targets), []), 1)
        lessons = Lessons([reader.read(state) for state in states], targets)
        learner = Learner(student, resolved.device, lambda: None)
        indices = np.linspace(0, len(states) - 1, BATCH).astype(np.intp)
        # The first step also allocates.
        seconds = float(np.mean([learner.time_step(lessons, indices) for _ in range(3)][1:]))
    return Plan(resolved.base, resolved.device, seconds * Course.of(examples, recipe.epochs, False).work)


def finetune(
    train: Sequence[Example],
    validation: Sequence[Example],
    actions: list[str],
    out: Path,
    recipe: Recipe,
    start_from: Path | None,
    on_progress: Callable[[int, int], None],
) -> Fitted:
    """Writes a trainable model into the new folder `out`. `start_from` is an earlier one."""
    earlier = read_manifest(start_from) if start_from else None
    learnt = read_weights(start_from) if start_from else {}
    resolved = _resolve(recipe, earlier)
    weights = _check(train, actions, earlier)
    targets, held_targets = targets_of(train, len(actions)), targets_of(validation, len(actions))
    course = Course.of(len(train), recipe.epochs, earlier is not None)
    progress = Progress(course.work + 1, on_progress)
    with new_folder(out) as draft, _machine(resolved.device, recipe.seed):
        states = [pairs(each.state) for each in progress.during(train)]
        known = earlier.marks if earlier else []
        marks = progress.awaiting(lambda: fit_marks(states, best_of(targets), known))
        base = progress.awaiting(lambda: load_base(resolved.base))
        student, reader = _build(base, states, marks, len(actions))
        if start_from:
            student.inherit(start_from, learnt)
        lessons = Lessons([reader.read(state) for state in progress.during(states)], targets)
        held = Lessons([reader.read(pairs(each.state)) for each in progress.during(validation)], held_targets)
        learner = Learner(student, resolved.device, lambda: progress.advance(0))
        logits = Tutor(learner, lessons, weights, recipe.seed, progress.advance).teach(course, held)
        judged: tuple[Lessons, Floats] = (held, learner.logits(held)) if validation else (lessons, logits)
        _save(draft, student, reader, _manifest(resolved, actions, reader, learner, *judged))
        on_progress(progress.total, progress.total)
    wrong = int((lessons.margins(logits) <= 0).sum())
    return Fitted(resolved.base, resolved.device, learner.steps, *judged[0].accuracies(judged[1]), wrong)


def _build(
    base: Base, states: Sequence[list[Pair]], marks: list[Mark], actions: int
) -> tuple[Student, Reader]:
    tokenizer, ids = prune(base.tokenizer, phrases(states))
    words = base.encoder.get_input_embeddings().weight[[*ids, base.start]]
    student = Student(base.encoder, words, len(marks), actions)
    torch.nn.init.normal_(student.marks, std=0.2 * float(student.words.std()))
    if words.shape[1] < MIN_THREADED_WIDTH:
        torch.set_num_threads(1)  # Until `_machine` ends.
    return student, Reader(tokenizer, marks, student.positions)


def _save(folder: Path, student: Student, reader: Reader, manifest: Manifest) -> None:
    student.save(folder)
    write_tokenizer(folder, reader.tokenizer)
    manifest.write(folder)


def _manifest(
    resolved: Plan, actions: list[str], reader: Reader, learner: Learner, lessons: Lessons, logits: Floats
) -> Manifest:
    if not np.isfinite(logits).all():
        raise CannotRun(f"Training {resolved.base} diverged. Try --device cpu, or another --base.")
    return Manifest(
        base=resolved.base,
        actions=actions,
        temperature=lessons.temperature(logits),
        trained_in="bf16" if learner.bf16 else "fp32",
        positions=reader.max_positions,
        marks=reader.marks,
    )


def _resolve(recipe: Recipe, earlier: Manifest | None = None) -> Plan:
    if recipe.epochs is not None and not 0 < recipe.epochs <= 1000:
        raise BadInput(f"Epochs must be above 0 and at most 1000, not {recipe.epochs}.")
    device = choose_device(recipe.device)
    base = choose_base(earlier.base if earlier and recipe.base is None else recipe.base, device)
    if earlier and base != earlier.base:
        raise BadInput(f"The earlier round began from {earlier.base}, not {base}. Keep it, or start afresh.")
    return Plan(base, device)


def _check(train: Sequence[Example], actions: list[str], earlier: Manifest | None) -> Any:
    """Returns the sampling weights."""
    if not train or not actions:
        raise BadInput("There is nothing to learn from. Play the teacher's games first.")
    if earlier and earlier.actions != actions:
        raise BadInput(f"The earlier round had other actions ({', '.join(earlier.actions)}). Start afresh.")
    weights = np.array([each.weight for each in train], np.float64)
    if not ((weights >= 0).all() and 0 < weights.sum() < math.inf):
        raise BadInput("The examples' weights must be numbers from 0 up, and not all 0.")
    return weights


@contextlib.contextmanager
def _machine(device: str, seed: int) -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(min(threads, settings.cores()))  # PyTorch does not know a container's quota.
    if device == "mps":
        torch.mps.set_per_process_memory_fraction(0.7)  # By default it may take more than there is.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    except torch.OutOfMemoryError:
        raise CannotRun(f"The {device} device ran out of memory. Use --base {SMALL_BASE}.") from None
    finally:
        torch.set_num_threads(threads)
