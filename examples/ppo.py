"""Trains a Stable-Baselines3 agent on a game, and plays it beside random play on seeds it has not seen.

pip install "ibgamer[gym]" stable-baselines3
python examples/ppo.py
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import gymnasium
import torch
from stable_baselines3 import PPO

import ibgamer


@dataclass
class Outcome:
    agent_mean: float
    random_mean: float
    steps: int
    steps_a_second: float
    """With learning, and a new page for every game."""


def learn(game: str = "runner", steps: int = 40_000, games: int = 20) -> Outcome:
    torch.set_num_threads(1)  # The browser needs the other cores more.
    with ibgamer.make_env(game) as env:
        # A hazard is met within a second of the move that decides it, so the horizon is short.
        agent = PPO("MlpPolicy", env, n_steps=min(steps, 1024), gamma=0.95, learning_rate=1e-3, seed=1)
        began = time.monotonic()
        agent.learn(steps)
        speed = agent.num_timesteps / (time.monotonic() - began)
        trained = mean_score(env, lambda seen: int(agent.predict(seen, deterministic=True)[0]), games)
        random = mean_score(env, lambda _: env.action_space.sample(), games)
    return Outcome(trained, random, agent.num_timesteps, speed)


def mean_score(env: gymnasium.Env[Any, Any], choose: Callable[[Any], int], games: int) -> float:
    scores = []
    for seed in range(700_001, 700_001 + games):
        observation, info = env.reset(seed=seed)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, _, terminated, truncated, info = env.step(choose(observation))
        scores.append(info["score"])
    return fmean(scores)


if __name__ == "__main__":
    print(learn())
