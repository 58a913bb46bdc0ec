"""A game as a list or a page shows it."""

from typing import Any

from ibgamer.games.configs import offered_configs
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile


def summary(game: Game) -> dict[str, Any]:
    definition, active = game.definition, game.active_version()
    results = game.profile(active).results if active else None
    sources = {"built-in": game.built_in, "yours": game.folder.exists()}
    return {
        "id": game.id,
        "name": definition.name,
        "url": definition.url,
        "adapter": definition.perception.adapter,
        "source": " and ".join(name for name, present in sources.items() if present),
        "versions": game.versions(),
        "activeVersion": active,
        "mean": results and results.mean,
        "randomMean": results and results.random and results.random.mean,
    }


def details(game: Game) -> dict[str, Any]:
    brief = summary(game)
    return brief | {
        "folders": [str(root) for root in game.roots if root.exists()],
        "definition": game.definition.to_json(),
        "configs": [config.to_json() for config in offered_configs(game)],
        "versions": [
            _version(game.profile(number), number == brief["activeVersion"]) for number in brief["versions"]
        ],
    }


def _version(profile: Profile, active: bool) -> dict[str, Any]:
    results = profile.results
    return {
        "version": profile.version,
        "active": active,
        "origin": profile.origin,
        "createdAt": profile.created_at,
        "note": profile.note,
        "hash": profile.hash,
        "tickMs": profile.tick_ms,
        "lagAware": profile.lag_aware,
        "liveOnly": profile.live_only,
        "mean": results and results.mean,
        "testMean": results and results.test and results.test.mean,
        "realtimeMean": results and results.realtime and results.realtime.mean,
    }
