"""Dino's episodes: how they end, how soon they start, what memory they take, and whether they repeat."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import psutil

from benchmarks.subjects import find, print_table, sound
from ibgamer import settings
from ibgamer.play.engines import RULES
from ibgamer.play.events import Event, Finished, Progress
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

# No profile was written or tuned on these.
UNSEEN_SEEDS = range(5001, 5021)


def _specs(seeds: Sequence[int], seconds: float, id: str = "dino") -> list[EpisodeSpec]:
    game = find(id)
    player = Player.of(game, RULES, game.active_version(), seconds)
    return [EpisodeSpec(Setup.of(game), player, seed) for seed in seeds]


@contextlib.contextmanager
def cpu_load() -> Iterator[None]:
    """A busy process for each core."""
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(settings.cores())]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def digests(_: Sequence[str]) -> None:
    specs = _specs(UNSEEN_SEEDS, 90)
    with LocalPool(1) as pool:
        alone = sound(pool.run(specs))
    with LocalPool(2 * settings.cores()) as pool, cpu_load():
        loaded = sound(pool.run(specs))
    with LocalPool() as pool:
        drawn = sound(pool.run([replace(spec, draw=True) for spec in specs]))
    print(f"Survived 90 s: {sum(result.ended == 'time-up' for result in alone)} of {len(specs)}")
    print(f"Distinct digests: {len({result.digest for result in alone})}")
    for name, others in (("in parallel under load", loaded), ("with drawing on", drawn)):
        same = sum(one.digest == other.digest for one, other in zip(alone, others, strict=True))
        print(f"The same {name}: {same} of {len(specs)}")


def startup(_: Sequence[str]) -> None:
    with LocalPool(1) as pool:
        [first] = sound(pool.run(_specs([1], 1)))
        began = time.perf_counter()
        times = [result.start_seconds for result in sound(pool.run(_specs(range(20), 0.1)))]
        each = (time.perf_counter() - began) / len(times)
    print(f"The first episode, with the browser's start: {first.start_seconds:.2f} s")
    print(f"Each later one: median {median(times):.2f} s, at most {max(times):.2f} s")
    print(f"From one episode to the next, closing included: {each:.2f} s")


def _megabytes() -> float:
    """Of this process and all below it, with shared pages counted once where the system tells."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            info = process.memory_full_info()
            total += getattr(info, "pss", info.uss)
    return total / 2**20


def _peak(specs: list[EpisodeSpec]) -> list[str]:
    peak, looked = 0.0, 0.0

    def look(event: Event) -> None:
        nonlocal peak, looked
        if isinstance(event, Progress | Finished) and time.monotonic() - looked > 0.2:
            peak, looked = max(peak, _megabytes()), time.monotonic()

    with LocalPool(1) as pool:
        results = sound(pool.run(specs, look))
    return [f"{sum(result.totals.game_ms for result in results) / 1000:,.0f} s", f"{peak:,.0f}"]


def memory(_: Sequence[str]) -> None:
    cases = {
        "One game of 90 s": _specs([5001], 90),
        "One game of 900 s": _specs([5001], 900),
        "10 games of 20 s": _specs(range(10), 20),
        "100 games of 20 s": _specs(range(100), 20),
    }
    print_table(
        ["Run", "Game time played", "Peak MB"], ([name, *_peak(specs)] for name, specs in cases.items())
    )
