import json
import runpy

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

import ibgamer
from ibgamer.errors import BadInput, EpisodeFailed
from tests.distill.support import coins
from tests.support import ROOT, page
from tests.train.support import CATCH

PAINT = """<script>setInterval(() => {
  document.body.style.background = ['red', 'lime', 'blue'][game.coin];
}, 16)</script>"""


def play_out(env, seed, choose):
    _, info = env.reset(seed=seed)
    total, terminated, truncated = 0, False, False
    while not (terminated or truncated):
        _, reward, terminated, truncated, info = env.step(choose(json.loads(info["state"])))
        total += reward
    return total, terminated, truncated, info


def test_it_passes_gymnasium_s_checker_and_draws_the_moment(games):
    game = coins(games, files={"index.html": CATCH + PAINT})
    with ibgamer.make_env(game.folder, seconds=1, render_mode="rgb_array") as env:
        check_env(env.unwrapped, skip_close_check=True)
        env.reset(seed=5)
        for _ in range(3):
            *_, info = [env.step(0) for _ in range(6)][-1]
            picture = env.render()
            assert picture.shape == (300, 400, 3)
            assert picture[150, 200].tolist() == (255 * np.eye(3))[json.loads(info["state"])["coin"]].tolist()


def test_rewards_add_up_to_the_score_and_game_over_is_not_time_up(games):
    game = coins(games)
    with ibgamer.make_env(game.folder, observation="json") as env:
        assert env.reset(seed=7)[0] == games.play(game, seed=7).states[0]
        with pytest.raises(BadInput, match="from 0 to 2"):
            env.step(3)
        assert play_out(env, 7, lambda state: state["coin"])[:3] == (25, False, True)
        total, terminated, truncated, info = play_out(env, 7, lambda state: (state["coin"] + 1) % 3)
        assert (total, terminated, truncated, info["game_ms"]) == (0, True, False, 800)
        with pytest.raises(ResetNeeded):
            env.step(0)


def test_a_game_that_must_restart_with_drawing_keeps_its_place(games):
    script = """const context = document.querySelector('canvas').getContext('2d'); window.score = 0;
      setInterval(() => { window.seen = ++score; context.fillRect(0, 0, 9, 9) }, 32);
      setTimeout(() => context.getImageData(0, 0, 1, 1), 500)"""
    with ibgamer.make_env(games.make(page(script, "<canvas></canvas>")).folder, observation="json") as env:
        env.reset(seed=1)
        assert [env.step(0)[0] for _ in range(25)] == list(range(1, 26))


def test_a_broken_extractor_is_an_error(games):
    game = games.make(profile={"extractor": "(raw) => raw.no.such"})
    with (
        ibgamer.make_env(game.folder, observation="json") as env,
        pytest.raises(EpisodeFailed, match="extractor"),
    ):
        env.reset(seed=1)


def test_vector_environments_play_a_seed_each_and_start_again(games):
    envs = ibgamer.make_vec_env(coins(games).folder, 2, seconds=0.5)
    try:
        observations, info = envs.reset(seed=[3, 4])
        assert (observations.shape, info["seed"].tolist()) == (envs.observation_space.shape, [3, 4])
        steps = [envs.step(np.zeros(2, int)) for _ in range(17)]
        assert steps[15][3].all()
        assert steps[16][4]["game_ms"].tolist() == [0, 0]
    finally:
        envs.close()


def test_the_example_trains_an_agent(games):
    example = runpy.run_path(str(ROOT / "examples/ppo.py"))
    result = example["learn"](str(coins(games).folder), steps=256, games=1)
    assert result.steps >= 256
    assert min(result.agent_mean, result.random_mean) >= 0 < result.steps_a_second
