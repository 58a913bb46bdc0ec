"""The engines and clocks that a game is offered with: those it lists, or those its results have earned."""

from typing import get_args

from ibgamer.games.definition import Config, EngineName
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.record import whole

LIVE_SHARE = 0.8
DEFAULT_LIVE_LAG_MS = 50


def offered_configs(game: Game) -> list[Config]:
    if game.definition.configs:
        return game.definition.configs
    configs = [Config(engine=engine) for engine in get_args(EngineName)]
    if profile := _live_profile(game):
        engines: list[EngineName] = ["rules", "mlp", "laya"] if profile.teacher else ["laya"]
        configs += [Config(engine=engine, live=True, version=profile.version) for engine in engines]
    return configs


def find_config(game: Game, engine: str, live: bool) -> Config | None:
    if not live and not game.definition.configs:
        return None  # Derived configs for the paused clock say nothing, and deriving reads every version.
    return next((item for item in offered_configs(game) if (item.engine, item.live) == (engine, live)), None)


def live_floor_ms(config: Config | None, profile: Profile) -> int:
    """The earliest that an input lands on the live clock. Only a lag-aware version gains from waiting."""
    if config and config.lag_ms is not None:
        return whole(config.lag_ms)
    if not profile.lag_aware:
        return 0
    live = profile.results.realtime if profile.results else None
    return DEFAULT_LIVE_LAG_MS if live is None or live.lag_ms is None else whole(live.lag_ms)


def _live_profile(game: Game) -> Profile | None:
    for version in reversed(game.versions()):
        profile = game.profile(version)
        if not (profile.lag_aware and profile.results and profile.results.realtime):
            continue
        bar = game.profile(game.active_version() or version) if profile.live_only else profile
        if bar.results and profile.results.realtime.mean >= LIVE_SHARE * bar.results.mean:
            return profile
    return None
