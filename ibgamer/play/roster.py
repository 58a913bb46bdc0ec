"""The engines by name, and which of them can play a version now."""

from ibgamer.errors import BadInput, IbgamerError, did_you_mean
from ibgamer.games.checkpoints import require_checkpoint
from ibgamer.games.game import Game
from ibgamer.play.engines import IDLE, RANDOM, RULES, Engine
from ibgamer.play.jev import JEV, laya_server_engine
from ibgamer.play.player import Player
from ibgamer.play.students import LAYA, MLP

ENGINES = {engine.name: engine for engine in (RULES, MLP, LAYA, JEV, RANDOM, IDLE)}


def find_engine(name: str, source: str = "") -> Engine:
    """`source` says where the name came from, when the user did not just type it."""
    if name not in ENGINES:
        hint = did_you_mean(name, ENGINES)
        named = f'"{name}" (from {source})' if source else f'"{name}"'
        raise BadInput(f"There is no engine named {named}. The engines are {', '.join(ENGINES)}.{hint}")
    return ENGINES[name]


def readiness(game: Game, version: int | None) -> dict[str, str | None]:
    """Why each engine cannot play, or None if it can. It loads no model and calls no server."""

    def obstacle(engine: Engine) -> str | None:
        try:
            if version and (engine is MLP or (engine is LAYA and not laya_server_engine())):
                require_checkpoint(game, game.profile(version), "mlp" if engine is MLP else "laya")
            else:
                Player.of(game, engine, version)
        except IbgamerError as error:
            return str(error)
        return None

    return {name: obstacle(engine) for name, engine in ENGINES.items()}
