from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ibgamer.api.arguments import seconds_of
from ibgamer.errors import CannotRun

if TYPE_CHECKING:
    from gymnasium import Env
    from gymnasium.vector import VectorEnv


def make_env(
    game: str | Path,
    *,
    version: int | None = None,
    seconds: float | None = None,
    observation: Literal["vector", "json"] = "vector",
    render_mode: Literal["rgb_array"] | None = None,
) -> "Env[Any, Any]":
    """A game as a Gymnasium environment, with a browser of its own. It needs the `gym` extra."""
    id = _registered()
    import gymnasium

    options: dict[str, Any] = {"version": version, "seconds": seconds_of(seconds), "observation": observation}
    return gymnasium.make(id, game=game, render_mode=render_mode, **options)


def make_vec_env(
    game: str | Path, num_envs: int, *, mode: Literal["async", "sync"] = "async", **options: Any
) -> "VectorEnv[Any, Any, Any]":
    """Several of `make_env`, with its options. With "async", each steps in a process of its own."""
    id = _registered()
    import gymnasium

    # A forked process would lack the thread that drives its browser, and JSON fits in no shared array.
    how = {"context": "spawn", "shared_memory": False} if mode == "async" else {}
    return gymnasium.make_vec(id, num_envs, mode, how, game=game, **options)


def _registered() -> str:
    if not find_spec("gymnasium"):
        raise CannotRun('An environment needs Gymnasium: `pip install "ibgamer[gym]"`.')
    from ibgamer.gym.env import ID

    return ID
