"""Looks for a finding again: to shrink it, to confirm it, and to say whether a fix has cured it."""

from dataclasses import dataclass, replace
from typing import Any

from ibgamer.browser.lanes import Lane
from ibgamer.errors import BadInput
from ibgamer.games.game import Game
from ibgamer.play.events import Listener, Status
from ibgamer.play.pool import LocalPool, Unplayable
from ibgamer.play.replay_file import Claim, Replay
from ibgamer.play.replaying import ReplayOptions, ReplayReport, difference, play_again
from ibgamer.play.roster import find_engine
from ibgamer.play.setup import Setup
from ibgamer.playtest.balance import Outcome, quick_loss, quick_win
from ibgamer.playtest.cases import Case
from ibgamer.playtest.dead_ends import sweep
from ibgamer.playtest.faults import faults_of, same_cause
from ibgamer.playtest.inspection import Bout, Played
from ibgamer.playtest.progress import reached_in
from ibgamer.playtest.rules import Rules
from ibgamer.playtest.table import Looking, Table, cast_of
from ibgamer.playtest.trails import Trail

DEATHS = ("hang", "crash")
_AFTERMATH_MS = 2000


async def look_for(
    table: Table, lane: Lane, claim: Claim, setup: Setup, seed: int, trail: Trail, looking: Looking
) -> tuple[Case | None, Played]:
    """The case, if the trail shows it, and the game that was played."""
    if claim.oracle == "dead-ends":
        case, played = await sweep(table, lane, setup, seed, trail, looking)
        return case if case and case.claim.kind == claim.kind else None, played
    careful_from = trail.steps - 1 if claim.kind in DEATHS else None
    looking = replace(looking, checks=_rules_of(claim).checks, careful_from=careful_from)
    played = await table.replay(lane, setup, seed, trail, looking)
    if claim.kind in ("dominant", "unreached", "dead-action"):
        holds = played.finished and await _holds(
            table, lane, claim, played, replace(looking, picture_at_ms=None)
        )
        return Case(claim, played, played.trail, state=played.state) if holds else None, played
    cases = [*faults_of(played), quick_win(table, played), quick_loss(table, played)]
    case = next((case for case in cases if case and same_cause(case.claim, claim)), None)
    # A page that has died cannot say how far it got.
    return replace(case, trail=trail) if case and claim.kind in DEATHS else case, played


async def _holds(table: Table, lane: Lane, claim: Claim, played: Played, looking: Looking) -> bool:
    """Of a finding that takes a second game to show."""
    setup, seed, trail = played.bout.setup, played.bout.seed, played.bout.lead or played.trail
    if claim.kind == "dead-action":
        twin = trail.having(item.to_json() for item in claim.twin or ())
        return (await table.replay(lane, setup, seed, twin, looking)).result.digest == played.result.digest
    games = [
        await table.play(lane, Bout(real, setup, seed), looking) for real in table.cast.earnest(seed)[:1]
    ]
    if claim.kind == "unreached":
        return not any(reached_in(game) for game in [played, *games])
    dominance = table.thresholds.dominance
    return any(
        game.finished and Outcome.of(played).lead_over(Outcome.of(game), dominance) > 0 for game in games
    )


def _rules_of(claim: Claim) -> Rules:
    return Rules.parse(claim.rules, "The replay's finding")


@dataclass(frozen=True)
class Recheck(ReplayReport):
    claim: Claim
    present: bool

    @property
    def reproduced(self) -> bool:
        return self.present and self.difference is None

    @property
    def cured(self) -> bool:
        """A game that could not be played to the end of the replay says nothing."""
        return not self.present and self.result.error is None

    def to_json(self) -> dict[str, Any]:
        finding = self.claim.model_dump(include={"id", "oracle", "kind", "message", "stack"})
        return super().to_json() | {"finding": finding | {"present": self.present}, "cured": self.cured}


def recheck(replay: Replay, game: Game, pool: LocalPool, url: str | None = None) -> Recheck:
    """`url` is another copy of the game to look in."""
    if not (claim := replay.finding):
        raise BadInput("The replay holds no finding. A playtest saves those that do under findings/.")
    setup = Setup.of_build(game, fast=replay.fast, url=url or replay.url)
    # A fix may come with a new version of the profile, which only real play has to follow.
    version = replay.version if replay.version in game.versions() else game.active_version()
    engine = find_engine(claim.rival, "the replay") if claim.rival else None
    table = Table(
        game, cast_of(game, replay.version and version, engine, claim.seconds), _rules_of(claim), pool
    )
    trail = Trail.of_replay(replay).until(claim.from_step or replay.steps)

    async def look(lane: Lane, trail: Trail) -> tuple[Case | None, Played]:
        return await look_for(table, lane, claim, setup, replay.seed, trail, Looking(patient=True))

    [(case, played)] = table.each(look, [trail])
    result = played.result
    if result.unplayable:
        raise Unplayable(result.error)
    if not case and claim.oracle in ("errors", "invariant"):
        # A change that only puts it off a little is no cure.
        [(case, _)] = table.each(look, [trail.longer(_AFTERMATH_MS, table.cast.idle_player.tick_ms)])
    parted = difference(replay, setup, replace(result, error=None) if result.death else result)
    return Recheck(replay, result, parted, claim, case is not None)


def replay_or_recheck(
    replay: Replay, game: Game, options: ReplayOptions, pool: LocalPool, listener: Listener
) -> ReplayReport | Recheck:
    """A finding's replay is also played plainly, if somebody wants to see it."""
    if not replay.finding:
        return play_again(replay, game, options, pool, listener)
    if options.watch or options.headed or options.video or options.screenshot:
        play_again(replay, game, options, pool, listener)
    listener(Status(f"looking for {replay.finding.id}"))
    return recheck(replay, game, pool, options.url)
