"""A million steps of a playtest of `runner`, with every player and oracle: its time, memory and findings."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import psutil

from benchmarks.episodes import _megabytes
from benchmarks.subjects import built_in, print_table
from ibgamer.play.events import Event
from ibgamer.play.pool import LocalPool
from ibgamer.playtest.events import Tested
from ibgamer.playtest.playtesting import PlaytestOptions, playtest

STEPS = 1_000_000
_PARTS = 5
_LOOK_SECONDS = 5


def main(players: Sequence[str]) -> None:
    """`players` are as in `--players`."""
    samples: list[tuple[int, float, float]] = []
    began = looked = time.monotonic()

    def hear(event: Event) -> None:
        nonlocal looked
        if not isinstance(event, Tested):
            return
        if event.steps >= STEPS:
            options.stop.set()
        elif time.monotonic() - looked > _LOOK_SECONDS:
            samples.append((event.steps, _megabytes(), psutil.Process().memory_info().rss / 2**20))
            looked = time.monotonic()

    with tempfile.TemporaryDirectory() as folder, LocalPool() as pool:
        options = PlaytestOptions(seeds=range(1, 10_000), players=players, folder=Path(folder))
        report = playtest(built_in("runner"), options, pool, hear)
        seconds = time.monotonic() - began
        written = sum(path.stat().st_size for path in Path(folder).rglob("*.*"))
    seeds = len({game.seed for game in report.games})
    print(f"{report.steps:,} steps, {report.game_ms / 3.6e6:.1f} hours of play, in {seconds:.0f} s")
    print(
        f"{report.episodes:,} games on {seeds} seeds, {pool.jobs} at once; {written / 2**20:.0f} MB of files"
    )
    print(f"Findings: {[finding.message for finding in report.findings]}. Notes: {report.notes}")
    print(f"Not judged: { {oracle: gap for oracle, gap in report.oracles.items() if gap} }")
    parts = [[it for it in samples if it[0] * _PARTS // STEPS == part] for part in range(_PARTS)]
    print_table(
        ["Up to step", "Median MB, all processes", "Of which Python"],
        (
            [f"{(index + 1) * STEPS // _PARTS:,}", *(f"{median(it[k] for it in part):,.0f}" for k in (1, 2))]
            for index, part in enumerate(parts)
            if part
        ),
    )
