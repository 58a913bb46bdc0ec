"""What a game is ready for: its engines and clocks, and how far along it is."""

from ibgamer.games.checkpoints import STUDENTS, find_checkpoint
from ibgamer.games.configs import offered_configs
from ibgamer.games.definition import is_web_address
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.games.summary import details, summary
from ibgamer.play.roster import readiness
from ibgamer.server.wire import Json
from ibgamer.train.standing import Contest
from ibgamer.train.tuning import can_tune

BLIND = ("random", "idle")


def clocks(game: Game) -> list[Json]:
    """Each engine on each clock that the game is offered with, and the version that plays it by default."""
    active = game.active_version()
    offered = [(item.engine, item.live, item.version or active) for item in offered_configs(game)]
    return [
        {"engine": engine, "live": live, "version": version}
        for engine, live, version in [*offered, *((name, False, active) for name in BLIND)]
    ]


def card(game: Game) -> Json:
    definition, offers = game.definition, clocks(game)
    obstacles = {version: readiness(game, version) for version in {offer["version"] for offer in offers}}
    ready = (offer["engine"] for offer in offers if not obstacles[offer["version"]][offer["engine"]])
    return summary(game) | {
        "description": definition.description or definition.goal,
        "scoreLabel": definition.score.label,
        "hasThumbnail": game.file("thumbnail.png") is not None,
        "offline": not is_web_address(definition.url),
        "ready": [engine for engine in dict.fromkeys(ready) if engine not in BLIND],
    }


def overview(game: Game) -> Json:
    shown, active = card(game), game.active_version()
    profile = game.profile(active) if active else None
    students = {
        name: found for name in STUDENTS if profile and (found := find_checkpoint(game, profile, name))
    }
    numbers: list[int | None] = [*game.versions()]
    return (shown | details(game)) | {
        "clocks": clocks(game),
        "obstacles": {str(version or ""): readiness(game, version) for version in numbers or [None]},
        "students": {
            name: found.report.to_json() | {"bytes": found.bytes} for name, found in students.items()
        },
        "builtIn": Library().ships(game.id),
        "canTune": can_tune(game, Contest()),
        "checklist": {
            "added": True,
            "trained": bool(profile and profile.teacher),
            "taught": bool(students),
            "playable": bool(shown["ready"]),
        },
    }
