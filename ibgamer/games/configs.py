"""The engines and clocks that a game is offered with: those it lists, or those its results have earned."""

from typing import get_args

from ibgamer.errors import warn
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


def warn_if_pinned(game: Game, version: int, *, live: bool = False) -> None:
    config = find_config(game, "rules", live) if game.definition.configs else None
    if config and config.version not in (None, version):
        warn(
            f"`configs` in {game.id}'s game.json names v{config.version} for {'live' if live else 'paused'} "
            f"play. Change or remove that `version` for v{version} to play."
        )


def _live_profile(game: Game) -> Profile | None:
    for version in reversed(game.versions()):
        profile = game.profile(version)
        live = profile.results and profile.results.realtime
        if not live or not (profile.lag_aware or profile.live_only):
            continue
        paused = game.profile(game.active_version() or version) if profile.live_only else profile
        bar = paused.results.mean if live.paused_mean is None and paused.results else live.paused_mean
        if bar is not None and live.mean >= LIVE_SHARE * bar:
            return profile
    return None
