"""Plays browser games on an exact, very fast clock. docs/python.md describes these functions."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ibgamer.api.environments import make_env, make_vec_env
    from ibgamer.api.learning import distill, export, train, tune
    from ibgamer.api.library import add, list_games
    from ibgamer.api.playing import check, measure, play, replay
    from ibgamer.api.testing import compare, playtest
    from ibgamer.errors import BadInput, CannotRun, EpisodeFailed, IbgamerError
    from ibgamer.play.engines import Question

__all__ = [
    "BadInput", "CannotRun", "EpisodeFailed", "IbgamerError", "Question",
    "add", "check", "compare", "distill", "export", "list_games", "make_env", "make_vec_env",
    "measure", "play", "playtest", "replay", "train", "tune",
]  # fmt: skip

_HOMES = (
    "errors",
    "play.engines",
    "api.playing",
    "api.environments",
    "api.library",
    "api.testing",
    "api.learning",
)


class _Package(ModuleType):
    def __getattr__(self, name: str) -> object:
        """Imports on first use, so that the command line starts quickly."""
        for home in _HOMES if name in __all__ else ():
            found = getattr(import_module(f"ibgamer.{home}"), name, None)
            if getattr(found, "__module__", None) == f"ibgamer.{home}":
                return found
        raise AttributeError(f"module 'ibgamer' has no attribute '{name}'")

    def __setattr__(self, name: str, value: object) -> None:
        """`ibgamer.play` stays the function when the package of that name is imported."""
        if not (name in __all__ and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *__all__})


sys.modules[__name__].__class__ = _Package
