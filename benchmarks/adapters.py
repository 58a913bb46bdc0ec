"""What each adapter adds to a step, and the `pixels` adapter beside the baseline."""

from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks import baseline
from benchmarks.speed import BASELINE_SECONDS, played, rate, replayed
from benchmarks.subjects import Subject, print_table
from ibgamer.play.pool import LocalPool

_PIXELS: dict[str, Any] = {"adapter": "pixels", "grid": {"width": 64}}
_CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "canvas2d": ("dino", {"adapter": "canvas2d"}),
    "canvas2d, paths and offscreen": ("breakout", {"adapter": "canvas2d", "paths": True, "offscreen": True}),
    "custom": ("breakout", {}),
    "phaser 2, maps": ("super-coin-box", {"adapter": "phaser", "maps": True}),
    "phaser 3": ("tetris", {"adapter": "phaser"}),
    "pixi": ("duck-hunt", {"adapter": "pixi"}),
    "cocos": ("cocos-sprites", {"adapter": "cocos"}),
    "three": ("hexgl", {"adapter": "three"}),
    "dom": ("2048", {"adapter": "dom"}),
    "pixels, drawing included": ("pacman-ghosts", _PIXELS),
}
_PIXEL_GAMES = ("dino", "breakout", "pacman-ghosts")
_SECONDS = 30


def _costs(pool: LocalPool, names: Sequence[str]) -> Iterator[list[str]]:
    for name, (id, perception) in _CASES.items():
        if names and name.split(",")[0].split()[0] not in names:
            continue
        subject = Subject.of(id, **perception)
        player = subject.cycling(_SECONDS)
        results = played(pool, subject, player)
        steps = sum(result.totals.steps for result in results)
        seen, unseen = (
            rate(replayed(pool, subject, player, results, setup, observed=True), steps)
            for setup in (subject.setup, subject.unseen())
        )
        yield [name, id, f"{1000 / seen - 1000 / unseen:.2f}", f"{rate(results):,.0f}"]


def _pixels(pool: LocalPool) -> Iterator[list[str]]:
    for id in _PIXEL_GAMES:
        subject = Subject.of(id, **_PIXELS)
        usual = baseline.steps_a_second(Subject.of(id), BASELINE_SECONDS)
        usual_pixels = baseline.steps_a_second(subject, BASELINE_SECONDS)
        ours = rate(played(pool, subject, subject.cycling(_SECONDS)))
        yield [
            id,
            f"{usual:,.0f}",
            f"{usual_pixels:,.0f}",
            f"{ours:,.0f}",
            f"{ours / max(usual, usual_pixels):.1f}",
        ]


def main(names: Sequence[str]) -> None:
    with LocalPool(1) as pool:
        print_table(["Adapter", "Game", "ms a step", "Steps a second, in all"], _costs(pool, names))
        if not names or "pixels" in names:
            print()
            headings = ["Game", "Baseline", "Baseline with pixels", "ibgamer with pixels", "Times the faster"]
            print_table(headings, _pixels(pool))
