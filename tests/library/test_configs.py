import pytest

from ibgamer.games.configs import find_config, live_floor_ms, offered_configs
from ibgamer.play.playing import PlayOptions, choose_player


def measured(paused, live=None, **changes):
    results = {"mean": paused, "scores": [paused], "gameSeconds": 1, "measuredAt": "then"}
    realtime = {"realtime": {"mean": live, "scores": [live], "lagMs": 44.5}} if live else {}
    return {"lagAware": bool(live), "results": results | realtime, **changes}


def live(game):
    return {config.engine: config.version for config in offered_configs(game) if config.live}


@pytest.mark.parametrize(
    ("profiles", "version"),
    [
        ({"v1": measured(100)}, None),
        ({"v1": measured(100, 79.9)}, None),
        ({"v1": measured(100, 90, lagAware=False)}, None),
        ({"v1": measured(100, 80)}, 1),
        ({"v1": measured(100, 99), "v2": measured(100, 85), "v3": measured(100, 10)}, 2),
        ({"v1": measured(100), "v2": measured(10, 70, liveOnly=True)}, None),
        ({"v1": measured(100), "v2": measured(200, 80, liveOnly=True)}, 2),
    ],
)
def test_live_play_is_earned_by_the_results(library, put, profiles, version):
    game = put(library.user, {}, **profiles)
    assert live(game) == (dict.fromkeys(["rules", "mlp", "laya"], version) if version else {})
    assert {config.engine for config in offered_configs(game) if not config.live} >= {"rules", "laya", "jev"}


def test_rules_are_not_offered_live_without_a_teacher(library, put):
    assert live(put(library.user, {}, v1=measured(100, 90, teacher=None))) == {"laya": 1}


def test_listed_configs_choose_the_version_and_the_lag(library, put):
    configs = [
        {"engine": "rules", "version": 1},
        {"engine": "rules", "live": True, "version": 2, "lagMs": 70},
    ]
    game = put(library.user, {"configs": configs}, v1={}, v2={}, v3=measured(100, 100))
    assert choose_player(game, PlayOptions()).version == 1
    assert choose_player(game, PlayOptions(version=3)).version == 3
    player = choose_player(game, PlayOptions(realtime=True))
    assert (player.version, player.pacing.lag_ms) == (2, (70, 70))
    assert find_config(game, "laya", live=True) is None


def test_the_floor_of_a_lag_aware_version(library, put):
    game = put(library.user, {}, v1=measured(100, 90), v2={"lagAware": True})
    assert [live_floor_ms(None, game.profile(version)) for version in (1, 2)] == [45, 50]
