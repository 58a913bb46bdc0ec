from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import number, plain, print_json, print_table, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.cluster.opening import open_pool
from ibgamer.games.definition import MAX_GAME_SECONDS
from ibgamer.games.library import Library
from ibgamer.play.roster import find_engine
from ibgamer.playtest import comparing
from ibgamer.playtest.comparison import Comparison, Strategy
from ibgamer.playtest.pairs import Change
from ibgamer.wording import counted

_COLUMNS = [">before", ">after", ">change", ">95 % interval"]
_DOMINANCE = {
    (False, True): "now beats real play",
    (True, False): "no longer clearly beats real play",
    (True, True): "still beats real play",
}


def compare(
    game: shared.GameName,
    before: Annotated[str, typer.Option(metavar="URL", help="The old build: an address, or a page's path.")],
    after: Annotated[str, typer.Option(metavar="URL", help="The new build.")],
    seeds: Annotated[str | None, typer.Option(help="Such as 1-50. By default, 1-20.")] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.1, max=MAX_GAME_SECONDS, help="Of game time, for each game.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Both are builds without rendering.")] = False,
    players: Annotated[str | None, typer.Option(help="Only these roles or names, such as real,idle.")] = None,
    engine: Annotated[str | None, typer.Option(help="Real play. By default, the rules.")] = None,
    invariants: Annotated[Path | None, typer.Option(help="The file that has the milestones.")] = None,
    profile_version: shared.Version = None,
    jobs: shared.Jobs = None,
    cluster: shared.Cluster = None,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Play two builds on the same seeds, and say what the change did.

    Reports difficulty, simple strategies and milestones, each with an interval.
    """
    found = Library().find(game)
    options = comparing.CompareOptions(
        before=shared.other_url(before) or "",
        after=shared.other_url(after) or "",
        seeds=comparing.DEFAULT_SEEDS if seeds is None else shared.parse_seeds(seeds),
        seconds=shared.finite("--seconds", seconds),
        engine=find_engine(engine) if engine else None,
        version=profile_version,
        players=(players or "").replace(",", " ").split(),
        fast=fast,
        rules=invariants,
    )
    with open_pool(jobs, mirror, refresh, cluster) as pool, showing_progress(found.id) as listener:
        result = comparing.compare(found, options, pool, listener)
    if as_json:
        print_json(result.to_json())
    else:
        paired = counted(len(result.seeds), "paired seed")
        say(f"{found.definition.name}: {result.episodes:,} games on {paired}", "bold")
        _print_comparison(result, found.definition.score.label)
    for error in result.errors:
        remark("error", error, "red")
    raise typer.Exit(int(bool(result.errors)))


def _print_comparison(result: Comparison, label: str) -> None:
    if result.same:
        say("No difference: every game showed the same frames and scores in both builds.", "bold green")
        return
    leads = [[it.player, *_cells(it.lead), _dominance(it)] for it in result.strategies]
    tables = [
        (["difficulty", ""], list(_difficulty(result, label)), []),
        (["lead over real play"], leads, [""]),
        (["milestone", ""], list(_milestones(result)), []),
    ]
    for first, rows, last in tables:
        if rows:
            say("")
            print_table([*first, *_COLUMNS, *last], rows)
    say("\n* The interval leaves out 0.", "dim")


def _difficulty(result: Comparison, label: str) -> Iterator[list[object]]:
    for it in result.difficulty:
        if it.score and it.seconds:
            yield [it.player, label, *_cells(it.score)]
            if it.seconds.change:
                yield ["", "seconds", *_cells(it.seconds)]
        for ending, share in it.endings.items():
            if share.change or not it.score:
                yield ["" if it.score else it.player, ending, *_cells(share, _percent)]


def _milestones(result: Comparison) -> Iterator[list[object]]:
    for it in result.milestones:
        yield [it.milestone, "reached", *_cells(it.share, _percent)]
        if it.seconds and it.seconds.change:
            yield ["", "seconds", *_cells(it.seconds)]


def _dominance(strategy: Strategy) -> object:
    words = _DOMINANCE.get((strategy.dominant_before, strategy.dominant_after), "")
    return plain(words, "bold red" if strategy.dominant_after else "green")


def _amount(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else number(value)


def _percent(share: float) -> str:
    return f"{share:.0%}"


def _cells(change: Change, show: Callable[[float], str] = _amount) -> list[object]:
    difference = f"{'+' * (change.change > 0)}{show(change.change)}{'*' if change.clear else ' '}"
    interval = " to ".join(map(show, change.interval)) if change.interval else "-"
    return [show(change.before), show(change.after), plain(difference, "bold" * change.clear), interval]
