"""Plays recorded games again, for what a flag or a transcript does not hold."""

import json
from collections.abc import Sequence
from pathlib import Path

from ibgamer.errors import BadInput, CannotRun, EpisodeFailed, warn
from ibgamer.files import MEGABYTE
from ibgamer.games.game import Game
from ibgamer.play.events import Event, Phase, Traced
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.replaying import difference
from ibgamer.play.scrubbing import Scrubber
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from ibgamer.playtest.flags import Flag
from ibgamer.playtest.transcripts import Step

_RAW_CHARACTERS = 8 * MEGABYTE


def steps_of(flag: Flag, game: Game | None, pool: LocalPool) -> list[Step] | None:
    """Its whole game, if that still plays as it did."""
    if game is None:
        return None
    try:
        replay = Replay.load(Path(flag.replay))
        moments, problem = Scrubber(game, replay).moments(pool)
        if not problem and len(moments) == replay.steps:
            return [
                Step(gameMs=at.game_ms, score=at.score or 0, state=json.loads(at.state)) for at in moments
            ]
    except (BadInput, CannotRun, EpisodeFailed) as error:
        problem = str(error)
    warn(f"Only the last state of {flag.folder} is used. {problem or 'Its game is too long.'}")
    return None


def with_raw_frames(steps: Sequence[Step], path: Path, game: Game, pool: LocalPool) -> list[Step]:
    """The first steps, as far as the limit goes. None at all if the game has changed since its replay."""
    frames: dict[int, str] = {}
    characters = 0

    def hear(event: Event) -> None:
        nonlocal characters
        if isinstance(event, Phase):
            frames.clear()
            characters = 0
        for seen in event.observations if isinstance(event, Traced) else ():
            if (characters := characters + len(seen.raw)) <= _RAW_CHARACTERS:
                frames[seen.game_ms] = seen.raw

    try:
        replay = Replay.load(path)
        setup = Setup.of_build(game, fast=replay.fast, url=replay.url)
        [result] = pool.run([EpisodeSpec(setup, replay, replay.seed, trace=True)], hear)
        problem = difference(replay, setup, result)
    except (BadInput, CannotRun) as error:
        problem = str(error)
    if problem:
        warn(f"Raw frames are left out, as {path.name} no longer plays as it did. {problem}")
        return []
    known = (step for step in steps if step.game_ms in frames)
    return [step.model_copy(update={"raw": json.loads(frames[step.game_ms])}) for step in known]
