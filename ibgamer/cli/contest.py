"""What `train` and `tune` share: how versions are compared, and how the best one's scores are shown."""

from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_table
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.profile import Results
from ibgamer.play.measuring import DEFAULT_LAG_MS
from ibgamer.train.standing import Contest

_PLAN_LAG_MS = (250, 350)

Seeds = Annotated[str | None, typer.Option(help="The training seeds, such as 1-8. By default, 16.")]
Seconds = Annotated[
    float | None, typer.Option(min=0.1, max=MAX_GAME_SECONDS, help="A fixed length for games.")
]
Realtime = Annotated[bool, typer.Option("--realtime", "--simulated", help="Compare under a range of lags.")]
Latency = Annotated[
    str | None, typer.Option("--latency", "--lag", help="That range, in ms. By default, 45-90.")
]
StartFrom = Annotated[int | None, typer.Option("--from", min=1, help="The version to start from.")]


def contest_of(
    seeds: str | None,
    seconds: float | None,
    realtime: bool,
    latency: str | None,
    start_from: int | None,
    headed: bool,
    plan: str | None = None,
) -> Contest:
    usual_lag_ms = _PLAN_LAG_MS if plan else DEFAULT_LAG_MS if realtime else None
    lag_ms = shared.parse_lag(latency, "--latency") or usual_lag_ms
    listed = [] if seeds is None else shared.parse_seeds(seeds)
    return Contest(listed, seconds, lag_ms, start_from, shared.is_headed(headed), shared.parse_plan(plan))


def print_results(results: Results) -> None:
    live = results.realtime
    sets = {
        "training seeds": results,
        "hidden seeds": results.test,
        "training seeds, lagged": live,
        "hidden seeds, lagged": live and live.test,
        "random play": results.random,
    }
    rows = [[name, len(item.scores), number(item.mean), ""] for name, item in sets.items() if item]
    if fresh := results.fresh:
        name = "seeds that never select" + ", lagged" * bool(fresh.lag_points)
        rows.insert(
            -1, [name, len(fresh.scores), number(fresh.mean), " to ".join(map(number, fresh.interval or []))]
        )
    print_table([f"{results.game_seconds:g} s a game", ">games", ">mean", "95 % interval"], rows)
