"""Plays episodes for their observations and pictures."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from ibgamer.games.window import Window
from ibgamer.llm.brevity import as_png
from ibgamer.play.batch import Observation
from ibgamer.play.events import Event, Listener, Phase, Picture, Traced
from ibgamer.play.pool import Pool
from ibgamer.play.result import Result
from ibgamer.play.spec import EpisodeSpec


@dataclass
class Recording:
    result: Result
    trace: list[Observation] = field(default_factory=list)
    pictures: dict[int, bytes] = field(default_factory=dict)
    """PNG files, by game time."""


def record(pool: Pool, specs: Sequence[EpisodeSpec], listener: Listener) -> list[Recording]:
    recordings = [Recording(Result(spec.seed)) for spec in specs]

    def hear(event: Event) -> None:
        match event:
            case Phase(episode):
                recordings[episode].trace.clear()
            case Traced(episode, observations):
                recordings[episode].trace += observations
            case Picture(episode, game_ms, jpeg):
                recordings[episode].pictures[game_ms] = as_png(jpeg)
        listener(event)

    for recording, result in zip(recordings, pool.run(specs, hear), strict=True):
        recording.result = result
    return recordings


def outcome(result: Result) -> str:
    return f"{result.score:.10g}, {result.ended} at {result.totals.game_ms / 1000:.1f} s"


def window_of(
    trace: Sequence[Observation], id: str = "", seed: int | None = None, version: int | None = None
) -> Window:
    def info(seen: Observation) -> dict[str, object]:
        unread = seen.raw == "null" and (seen.state or "").startswith('{"extractorError"')
        return {"lagMs": seen.lag_ms, "nowMs": seen.game_ms} | ({"unread": True} if unread else {})

    return Window(
        id=id,
        seed=seed,
        profile_version=version,
        frame_info=[info(seen) for seen in trace],
        raw_frames=[json.loads(seen.raw) for seen in trace],
    )
