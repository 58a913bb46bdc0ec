"""The live view: how soon its first frame comes, how many follow, and whether the game keeps its speed."""

import time
from collections.abc import Sequence

from benchmarks.subjects import built_in, find, print_table, sound
from ibgamer.play.engines import RANDOM, RULES
from ibgamer.play.events import Event, Traced
from ibgamer.play.playing import PlayOptions, play
from ibgamer.play.pool import LocalPool
from ibgamer.play.remote import Remote

GAMES = ("runner", "racer", "tetris")
SECONDS = 15


def main(only: Sequence[str]) -> None:
    headings = ["Game", "First frame", "Frames a second", "Speed", "Reports of decisions a second"]
    with LocalPool(1) as pool:
        play(built_in("runner"), PlayOptions(seconds=0.1), pool)
        print_table(headings, (_measure(id, pool) for id in only or GAMES))


def _measure(id: str, pool: LocalPool) -> list[str]:
    game = find(id)
    frames: list[float] = []
    events: list[Event] = []
    remote = Remote(lambda _: frames.append(time.perf_counter()))
    options = PlayOptions(RULES if game.versions() else RANDOM, seeds=[1], seconds=SECONDS, remote=remote)
    began = time.perf_counter()
    [result] = sound(play(game, options, pool, events.append).results)
    seconds, reports = result.play_seconds, sum(isinstance(event, Traced) for event in events)
    speed = result.totals.game_ms / 1000 / seconds
    rates = [f"{len(frames) / seconds:.1f}", f"{speed:.2f}", f"{reports / seconds:.1f}"]
    return [id, f"{frames[0] - began:.2f} s", *rates]
