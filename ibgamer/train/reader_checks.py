"""Tries what a trainer wrote for game.json on the page itself."""

import json
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ibgamer.browser.stage import Stage
from ibgamer.errors import EpisodeFailed
from ibgamer.games.definition import Definition
from ibgamer.games.game import Game
from ibgamer.play.engines import IDLE, RANDOM
from ibgamer.play.events import Listener
from ibgamer.play.player import Player, blind_profile
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from ibgamer.train.moments import reading_of
from ibgamer.train.recording import Recording, record
from ibgamer.train.visiting import inspect, visit

_STEPS = 6
_STEP_MS = 500
_MAX_FRAME = 20000
_TRIAL_SEEDS = (101, 202, 303)
_TRIAL_SECONDS = 30


@dataclass
class _Walk:
    frames: list[tuple[Any, str | None]] = field(default_factory=list)
    witnessed: dict[str, Any] = field(default_factory=dict)


def problems_of(game: Game, proposed: Definition, pool: LocalPool, listener: Listener) -> list[str]:
    try:
        return _walk_problems(game, proposed, pool) or _play_problems(
            Setup.of(game, proposed), pool, listener
        )
    except EpisodeFailed as error:
        return [str(error)]


def _walk_problems(game: Game, proposed: Definition, pool: LocalPool) -> list[str]:
    """Walks the same seed with and without the expressions. Twice without, to learn what varies anyhow."""
    seen_as_before = proposed.changed(perception=game.definition.perception)
    setup = Setup.of(game, seen_as_before)
    jobs = [visit(setup, partial(_walk, seen_as_before, proposed, reads)) for reads in (False, False, True)]
    plain, again, read = pool.lanes.run(jobs)
    stable = (path for path, value in plain.witnessed.items() if again.witnessed.get(path) == value)
    if changed := [path for path in stable if read.witnessed.get(path) != plain.witnessed[path]]:
        return [f"Evaluating `read` and `score` changes the game: it alters {', '.join(changed[:5])}."]
    for step, (frame, error) in enumerate(read.frames if proposed.perception.read else []):
        when = f"{step * _STEP_MS} ms after the start"
        if error or not isinstance(frame, dict):
            return [
                f"`read` must give a plain object, but {when} it gave {error or json.dumps(frame)[:200]}."
            ]
        if (size := len(json.dumps(frame, separators=(",", ":")))) >= _MAX_FRAME:
            return [f"`read` gave {size:,} characters {when}; the limit is {_MAX_FRAME:,}."]
    return []


async def _walk(before: Definition, proposed: Definition, reads: bool, stage: Stage) -> _Walk:
    walk, read = _Walk(), proposed.perception.expression
    controls = proposed.controls or []
    for step in range(_STEPS):
        if reads:
            walk.frames.append(await stage.evaluate("read", read))
            await stage.evaluate("score", proposed.score.expression or "null")
        if controls:
            await stage.call("input", {"keys": controls[(step + 1) % len(controls)].keys or []}, False)
        await stage.advance(_STEP_MS)
    walk.witnessed = await inspect(stage, "witness")
    walk.witnessed["what is on the screen"] = await stage.evaluate("read", before.perception.expression)
    if "__reader" not in read:
        walk.witnessed["its own result"] = await stage.evaluate("read", read)
    return walk


def _play_problems(setup: Setup, pool: LocalPool, listener: Listener) -> list[str]:
    definition = setup.definition
    player = Player(blind_profile(definition, definition.controls), "the controls", RANDOM, _TRIAL_SECONDS)
    specs = [EpisodeSpec(setup, player, seed, trace=True) for seed in _TRIAL_SEEDS]
    idle, *played = record(pool, [replace(specs[0], player=replace(player, engine=IDLE)), *specs], listener)
    for recording in (idle, *played):
        if problem := _problem(recording):
            return [problem]
    if definition.controls and idle.result.digest == played[0].result.digest:
        return [
            f"{_TRIAL_SECONDS} s of random `controls` gave the same frames as no input. Either `start` does "
            f"not reach play, or the controls are wrong. The last frame: {idle.trace[-1].raw[:1500]}"
        ]
    return []


def _problem(recording: Recording) -> str | None:
    result = recording.result
    if result.error:
        return result.error
    for kind, name in (("read-error", "read"), ("score-error", "score")):
        if notes := result.noted(kind):
            return f"`{name}` failed in play, {notes[0].count} times: {notes[0].detail}"
    if len(recording.trace) == 1:
        return f"The game is over as soon as it starts: `score` gave {recording.trace[0].reading}."
    before = reading_of(recording.trace[-2]).get("score")
    if result.ended == "game-over" and result.score == 0 and isinstance(before, int | float) and before > 0:
        return f"`score` falls from {before} to 0 as the game ends, so the points would be lost."
    return None
