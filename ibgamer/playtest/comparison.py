"""What a change to a game did to its difficulty, to its simple strategies and to what gets reached."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from ibgamer.games.record import Document, Record
from ibgamer.intervals import mean_interval
from ibgamer.playtest.pairs import Change, of_means, of_shares
from ibgamer.playtest.report import GameSummary

SIMPLE = ("idle", "one-action")

Pair = tuple[GameSummary, GameSummary]


class Difficulty(Record):
    """For one player. Score and length leave out the seeds on which either game failed."""

    player: str
    score: Change | None = None
    seconds: Change | None = None
    endings: dict[str, Change] = Field(description="The share of games that ended in each way.")


class Strategy(Record):
    """A simple player's score minus that of real play."""

    player: str
    lead: Change
    dominant_before: bool = Field(description="The interval of its lead lies above 0.")
    dominant_after: bool


class Reach(Record):
    """For one milestone, in real play."""

    milestone: str
    share: Change
    seconds: Change | None = Field(
        None, description="Until it is reached, on the seeds where both builds do."
    )


class Comparison(Document):
    game: str
    before: str
    after: str
    seeds: list[int]
    episodes: int
    same: bool = Field(description="Every pair of games showed the same frames and scores.")
    difficulty: list[Difficulty]
    strategies: list[Strategy]
    milestones: list[Reach]
    errors: list[str] = Field(description="Of the games that failed, each once.")

    def to_json(self) -> dict[str, Any]:
        return self.model_dump()


def paired(before: Sequence[GameSummary], after: Sequence[GameSummary]) -> dict[str, list[Pair]]:
    """By player, the seeds that both builds played."""
    later = {(game.player, game.seed): game for game in after if game.ended != "stopped"}
    pairs = defaultdict(list)
    for game in before:
        if game.ended != "stopped" and (other := later.get((game.player, game.seed))):
            pairs[game.player].append((game, other))
    return pairs


def difficulty(player: str, pairs: Sequence[Pair]) -> Difficulty:
    sound = _sound(pairs)
    endings = sorted({game.ended for pair in pairs for game in pair})
    return Difficulty(
        player=player,
        score=of_means([(before.score, after.score) for before, after in sound]),
        seconds=of_means([(before.game_ms / 1000, after.game_ms / 1000) for before, after in sound]),
        endings={
            ending: of_shares([(before.ended == ending, after.ended == ending) for before, after in pairs])
            for ending in endings
        },
    )


def leads(simple: Sequence[Pair], real: Sequence[Pair]) -> list[tuple[float, float]]:
    """By how much it outscored real play on each seed, before and after."""
    bars = {before.seed: (before.score, after.score) for before, after in _sound(real)}
    return [
        (before.score - bar[0], after.score - bar[1])
        for before, after in _sound(simple)
        if (bar := bars.get(before.seed))
    ]


def strategy(player: str, simple: Sequence[Pair], real: Sequence[Pair]) -> Strategy | None:
    margins = leads(simple, real)
    if not (lead := of_means(margins)):
        return None
    before, after = ((mean_interval(side) or [0])[0] > 0 for side in zip(*margins, strict=True))
    return Strategy(player=player, lead=lead, dominant_before=before, dominant_after=after)


def reach(milestone: str, real: Sequence[Pair]) -> Reach:
    times = [(before.milestones.get(milestone), after.milestones.get(milestone)) for before, after in real]
    both = [
        (before / 1000, after / 1000) for before, after in times if before is not None and after is not None
    ]
    share = of_shares([(before is not None, after is not None) for before, after in times])
    return Reach(milestone=milestone, share=share, seconds=of_means(both))


def _sound(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in pairs if not any(game.ended == "error" for game in pair)]
