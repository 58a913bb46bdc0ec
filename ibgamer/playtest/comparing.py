"""The `compare` job: two builds of a game, played by the same players on the same seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.play.engines import Engine
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.play.pool import LocalPool, Unplayable
from ibgamer.play.setup import Setup
from ibgamer.playtest import comparison
from ibgamer.playtest.comparison import SIMPLE, Comparison, Pair
from ibgamer.playtest.playtesting import PlaytestOptions, play_games
from ibgamer.playtest.report import GameSummary
from ibgamer.playtest.rulebook import Rulebook
from ibgamer.playtest.rules import Rules
from ibgamer.wording import counted

DEFAULT_SEEDS = range(1, 21)
SCREENING_SEEDS = 2


@dataclass(frozen=True)
class CompareOptions:
    before: str
    after: str
    """Addresses, or paths from the game's folder."""
    seeds: Sequence[int] = DEFAULT_SEEDS
    seconds: float | None = None
    engine: Engine | None = None
    version: int | None = None
    players: Sequence[str] = ()
    """Roles or names, who then play every seed. By default all, with the one-action players screened."""
    fast: bool = False
    """Both addresses are of the build without rendering."""
    rules: Path | None = None


def compare(game: Game, options: CompareOptions, pool: LocalPool, listener: Listener = ignore) -> Comparison:
    seeds = list(dict.fromkeys(options.seeds))
    urls = {"before": options.before, "after": options.after}
    for side, url in urls.items():
        _require_build(game, side, url, options.fast)
    milestones = Rulebook.read(options.rules or Rules.find(game)).rules.milestones
    games: dict[str, list[GameSummary]] = {side: [] for side in urls}

    def play(some: Sequence[int], players: Sequence[str]) -> dict[str, list[Pair]]:
        for side, url in urls.items() if some else ():
            listener(Status(f"{side}, {counted(len(some), 'seed')}"))
            try:
                games[side] += play_games(game, _playing(options, url, some, players), pool, listener)
            except Unplayable as error:
                raise Unplayable(f"--{side} cannot be played. {error}") from None
        return comparison.paired(games["before"], games["after"])

    first = play(seeds[:SCREENING_SEEDS], options.players)
    players = list(first) if options.players else _worth_playing(first)
    pairs = play(seeds[SCREENING_SEEDS:], players)
    best = _best(pairs)
    simple = [name for name in players if _role(pairs[name]) in SIMPLE and best and _role(best) == "real"]
    strategies = filter(None, (comparison.strategy(name, pairs[name], best) for name in simple))
    failed = [f"{side}: {it.error}" for side, played in games.items() for it in played if it.error]
    return Comparison(
        game=game.id,
        before=options.before,
        after=options.after,
        seeds=seeds,
        episodes=sum(map(len, games.values())),
        same=not failed and all(one.digest == other.digest for some in pairs.values() for one, other in some),
        difficulty=[comparison.difficulty(name, pairs[name]) for name in players],
        strategies=sorted(strategies, key=lambda strategy: -strategy.lead.after),
        milestones=[comparison.reach(milestone.name, best) for milestone in milestones if best],
        errors=list(dict.fromkeys(failed)),
    )


def _require_build(game: Game, side: str, url: str, fast: bool) -> None:
    try:
        if not url.strip():
            raise BadInput("It is empty. Give an address, or the path of a page.")
        Setup.of_build(game, fast=fast, url=url)
    except BadInput as error:
        raise BadInput(f"--{side}: {error}") from None


def _playing(
    options: CompareOptions, url: str, seeds: Sequence[int], players: Sequence[str]
) -> PlaytestOptions:
    return PlaytestOptions(
        seeds=seeds,
        seconds=options.seconds,
        engine=options.engine,
        version=options.version,
        players=players,
        url=None if options.fast else url,
        fast_url=url if options.fast else None,
        rules=options.rules,
    )


def _role(pairs: Sequence[Pair]) -> str:
    return pairs[0][0].role


def _best(pairs: dict[str, list[Pair]]) -> list[Pair]:
    """The games of real play, or of the explorer in a game that has none."""
    by_role = {_role(some): some for some in pairs.values()}
    return by_role.get("real") or by_role.get("explorer") or []


def _worth_playing(pairs: dict[str, list[Pair]]) -> list[str]:
    """Of the one-action players, only the best in each build, and any that has beaten real play."""
    single = {name: some for name, some in pairs.items() if _role(some) == "one-action"}
    real = [pair for pair in _best(pairs) if pair[0].role == "real"]
    kept = {
        name for name, some in single.items() if any(max(lead) > 0 for lead in comparison.leads(some, real))
    }
    for side in (0, 1) if single else ():
        means = {name: fmean(pair[side].score for pair in some) for name, some in single.items()}
        kept.add(max(means, key=means.__getitem__))
    return [name for name in pairs if name in kept or name not in single]
