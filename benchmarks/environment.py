"""The Gymnasium environment beside the baseline, and the time that `ibgamer --help` takes."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import ibgamer
from benchmarks import baseline
from benchmarks.speed import BASELINE_SECONDS
from benchmarks.subjects import Subject, built_in, print_table

_STEPS = 3000
_HELP_RUNS = 11


def gym(games: Sequence[str]) -> None:
    def row(id: str) -> list[str]:
        usual, steps, stepping = baseline.steps_a_second(Subject.of(id), BASELINE_SECONDS), 0, 0.0
        with ibgamer.make_env(built_in(id).folder) as env:
            began = time.perf_counter()
            for seed in count(1):
                env.reset(seed=seed)
                stepping -= time.perf_counter()
                steps += next(step for step in count(1) if any(env.step(env.action_space.sample())[2:4]))
                stepping += time.perf_counter()
                if steps >= _STEPS:
                    break
            whole = steps / (time.perf_counter() - began)
        return [
            id,
            f"{usual:,.0f}",
            f"{steps / stepping:,.0f}",
            f"{steps / stepping / usual:.1f}",
            f"{whole:,.0f}",
        ]

    print_table(["Game", "Baseline", "Environment", "Times", "With resets"], map(row, games or ["runner"]))


def help_time(_: Sequence[str]) -> None:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([Path(sys.executable).with_name("ibgamer"), "--help"], check=True, capture_output=True)
        return time.perf_counter() - began

    print(f"ibgamer --help: median {statistics.median(once() for _ in range(_HELP_RUNS)):.2f} s")
