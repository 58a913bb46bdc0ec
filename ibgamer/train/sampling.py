"""A first look at a game that has no profile: left alone, then played at random."""

import json
from dataclasses import dataclass, replace
from typing import Any

from ibgamer.errors import CannotRun
from ibgamer.games.inputs import Action
from ibgamer.games.window import Window
from ibgamer.llm.brevity import film, shrunk
from ibgamer.play.engines import IDLE, RANDOM
from ibgamer.play.player import Pacing, Player, blind_profile
from ibgamer.play.spec import EpisodeSpec
from ibgamer.train.arena import Arena
from ibgamer.train.kinds import Sighting, sightings
from ibgamer.train.recording import Recording, outcome, record, window_of

_WATCH = (Pacing(tick_ms=32), 1.5)
_BLIND_PACING = Pacing(tick_ms=256)
_BLIND_FRAMES = 24
_BLIND_GAMES = 3
_BUDGET = 14000
_KINDS = 60
_GUESSES = [
    Action(id="wait", description="No input."),
    *(
        Action(id=key, description=f"Hold {key}.", keys=[key])
        for key in ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space")
    ),
    Action(id="click", description="Click the centre.", click=True),
]


@dataclass(frozen=True)
class Samples:
    watching: str
    blind_play: str
    controls: list[dict[str, Any]]
    outcomes: list[str]
    kinds: str
    known_kinds: list[str]
    images: dict[str, bytes]
    opening: Window


def sample(arena: Arena, seeds: list[int]) -> Samples:
    """Watching comes first: blind input often ends a game before it has shown anything."""
    definition = arena.setup.definition
    controls = definition.controls or _GUESSES
    player = Player(blind_profile(definition, controls), "the controls", RANDOM, arena.seconds, _BLIND_PACING)
    blind = EpisodeSpec(arena.setup, player, seeds[0], headed=arena.headed, trace=True)
    watcher = replace(player, engine=IDLE, pacing=_WATCH[0], seconds=_WATCH[1])
    specs = [
        replace(blind, player=watcher, pictures_at_ms=(256,)),
        replace(blind, pictures_at_ms=(1024, 3072, 6144)),
        *(replace(blind, seed=seed) for seed in seeds[1:_BLIND_GAMES]),
    ]
    watched, *played = record(arena.pool, specs, arena.listener)
    if watched.result.error:
        raise CannotRun(f"The game cannot be sampled. {watched.result.error}")
    if all(seen.raw in ("null", "[]", "{}") for recording in (watched, *played) for seen in recording.trace):
        raise CannotRun(
            f"{arena.setup.source}: perception sees nothing in this game. "
            "`ibgamer probe` names the adapter that fits."
        )
    found: dict[str, Sighting] = {}
    for recording in (watched, *played):
        sightings(recording.trace, recording.result.seed, found)
    common = sorted(found, key=lambda kind: -found[kind].count)[:_KINDS]
    longest = max(played, key=lambda recording: min(len(recording.trace), _BLIND_FRAMES))
    pictures = {"no-input.png": watched.pictures, "random-input.png": played[0].pictures}
    return Samples(
        watching=_frames(watched, controls, len(watched.trace)),
        blind_play=_frames(longest, controls, _BLIND_FRAMES),
        controls=[action.to_json() for action in controls[:40]],
        outcomes=[outcome(recording.result) for recording in played],
        kinds="\n".join(
            f"{kind[:80]} x{found[kind].count}: {shrunk(found[kind].example, 200)}" for kind in common
        ),
        known_kinds=common,
        images={name: taken[max(taken)] for name, taken in pictures.items() if taken},
        opening=window_of(watched.trace[:-1]),
    )


def _frames(recording: Recording, controls: list[Action], limit: int) -> str:
    def label(game_ms: int, action: int | None) -> str:
        return f"t={game_ms}" + ("" if action is None else f" then={controls[action].id}")

    return film(
        [(label(seen.game_ms, seen.action), json.loads(seen.raw)) for seen in recording.trace[:limit]],
        _BUDGET,
    )
