"""Steps a second on one job: the baseline, ours, and the limit that the game's own frames set."""

from collections.abc import Iterator, Sequence
from itertools import count
from statistics import geometric_mean

from benchmarks import baseline
from benchmarks.subjects import Subject, print_table, sound
from ibgamer.play.engines import RULES
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import replay_of
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec

GAMES = ("dino", "breakout", "racer", "mario", "super-coin-box", "tetris", "2048")
BASELINE_SECONDS = 6
_STEPS = 6000
_MAX_GAMES = 24


def rate(results: Sequence[Result], steps: int | None = None) -> float:
    """In play: opening a page is measured by `startup`."""
    steps = steps or sum(result.totals.steps for result in results)
    return steps / sum(result.play_seconds for result in results)


def played(pool: LocalPool, subject: Subject, player: Player) -> list[Result]:
    """Whole games, seed after seed, until they add up to enough steps."""
    results: list[Result] = []
    for seed in count(1):
        results += sound(pool.run([EpisodeSpec(subject.setup, player, seed)]))
        if sum(result.totals.steps for result in results) >= _STEPS or seed == _MAX_GAMES:
            break
    return results


def replayed(
    pool: LocalPool, subject: Subject, player: Player, results: list[Result], setup: Setup, *, observed: bool
) -> list[Result]:
    """The same games from their inputs, with no sandbox and, unless `observed`, never looked at."""

    def script(result: Result) -> Replay:
        replay = replay_of(subject.game, subject.setup, player, result)
        inputs = [item.changed(after=1) for item in replay.inputs]
        return replay if observed else replay.changed(observed=[[0, 1], [replay.game_ms, 1]], inputs=inputs)

    return sound(pool.run([EpisodeSpec(setup, script(result), result.seed) for result in results]))


def main(games: Sequence[str]) -> None:
    ratios: list[float] = []

    def row(pool: LocalPool, name: str, subject: Subject, player: Player, usual: float) -> list[str]:
        results = played(pool, subject, player)
        bare = replayed(pool, subject, player, results, subject.unseen(), observed=False)
        ours, limit = rate(results), rate(bare, sum(result.totals.steps for result in results))
        return [name, f"{usual:,.0f}", f"{ours:,.0f}", f"{ours / usual:.1f}", f"{limit:,.0f}"]

    def rows(pool: LocalPool) -> Iterator[list[str]]:
        for id in games or GAMES:
            subject = Subject.of(id)
            usual = baseline.steps_a_second(subject, BASELINE_SECONDS)
            yield (cycling := row(pool, id, subject, subject.cycling(), usual))
            ratios.append(float(cycling[3]))
            if version := subject.game.active_version():
                yield row(
                    pool, f"{id}, its own profile", subject, Player.of(subject.game, RULES, version), usual
                )
        yield ["geometric mean, cycling keys", "", "", f"{geometric_mean(ratios):.1f}", ""]

    with LocalPool(1) as pool:
        print_table(["Game", "Baseline", "ibgamer", "Times", "Limit"], rows(pool))
