"""The environment. A step is one decision, and lasts the version's tick."""

import io
import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import gymnasium
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ibgamer.distill.features import encode
from ibgamer.distill.table import Table
from ibgamer.errors import BadInput, EpisodeFailed
from ibgamer.games.library import Library
from ibgamer.games.record import MAX_SEED
from ibgamer.gym.observing import JsonSpace, features_of, vector_space
from ibgamer.gym.stepping import Moment, Stepper
from ibgamer.play.engines import Engine
from ibgamer.play.player import Player
from ibgamer.play.pool import LocalPool
from ibgamer.play.setup import Setup

ID = "ibgamer/Game-v0"

Info = dict[str, Any]


class GameEnv(gymnasium.Env[Any, np.int64]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}

    def __init__(
        self,
        game: str | Path,
        version: int | None = None,
        seconds: float | None = None,
        observation: Literal["vector", "json"] = "vector",
        render_mode: str | None = None,
    ) -> None:
        if observation not in ("vector", "json") or render_mode not in (None, "rgb_array"):
            raise BadInput('observation is "vector" or "json", and render_mode is None or "rgb_array".')
        found = Library().find(game)
        player = Player.of(found, Engine("agent", lambda _: ""), version or found.active_version(), seconds)
        self._player = replace(player, profile=player.profile.model_copy(update={"ask_when": None}))
        self._setup = Setup.of(found)
        self._stepper: Stepper | None = None
        self._now: Moment | None = None
        self._pool: LocalPool | None = None
        self.actions = [action.id for action in player.profile.actions]
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": max(1, round(1000 / player.tick_ms))}
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        try:
            self._features = (
                features_of(self._browser(), self._setup, player) if observation == "vector" else []
            )
        except BaseException:
            self.close()
            raise
        self.observation_space = vector_space(self._features) if self._features else JsonSpace()

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """`seed` is the game's own, as in `ibgamer play --seed`."""
        super().reset(seed=seed)
        self._abandon()
        self._seed = int(self.np_random.integers(MAX_SEED)) if seed is None else seed % (MAX_SEED + 1)
        self._stepper = Stepper(
            self._browser(), self._setup, self._player, self._seed, bool(self.render_mode)
        )
        now = self._now = self._stepper.next()
        if now.ended:
            raise EpisodeFailed(f"Seed {self._seed} ended ({now.ended}) before its first decision.")
        return self._observation(now), self._info(now)

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, Info]:
        before = self._now
        if not (self._stepper and before) or before.ended:
            raise gymnasium.error.ResetNeeded("No game is under way. Call reset().")
        if not self.action_space.contains(action):
            raise BadInput(
                f"The action is {action!r:.40}; give a whole number from 0 to {len(self.actions) - 1}."
            )
        self._now = None  # It stays so if the game fails.
        now = self._now = self._stepper.step(self.actions[int(action)])
        terminated, truncated = now.ended in ("game-over", "won"), now.ended == "time-up"
        return self._observation(now), float(now.score - before.score), terminated, truncated, self._info(now)

    def render(self) -> NDArray[np.uint8] | None:
        if not self.render_mode:
            return None
        if not (self._stepper and self._now):
            raise gymnasium.error.ResetNeeded("There is nothing to draw yet. Call reset().")
        return np.array(Image.open(io.BytesIO(self._stepper.picture())).convert("RGB"))

    def close(self) -> None:
        self._abandon()
        pool, self._pool = self._pool, None
        if pool:
            pool.lanes.close()

    def _browser(self) -> LocalPool:
        self._pool = self._pool or LocalPool(1)
        return self._pool

    def _abandon(self) -> None:
        stepper, self._stepper, self._now = self._stepper, None, None
        if stepper:
            stepper.abandon()

    def _observation(self, now: Moment) -> Any:
        return encode(self._features, Table([now.state]), np.float32)[0] if self._features else now.state

    def _info(self, now: Moment) -> Info:
        # As text, because a vector environment would merge a dict's fields and fail where their types differ.
        state = json.dumps(now.state)
        return {"state": state, "score": float(now.score), "game_ms": now.game_ms, "seed": self._seed}


gymnasium.register(ID, f"{__name__}:GameEnv", order_enforce=False, disable_env_checker=True)
