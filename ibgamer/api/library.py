from pathlib import Path
from typing import Unpack

from ibgamer.api.arguments import Running, listener_of, path_of, pool_for
from ibgamer.errors import BadInput
from ibgamer.games.library import Library
from ibgamer.probe import adding
from ibgamer.train.welcoming import Wishes, welcome


def list_games() -> list[str]:
    """The ids of the library's games."""
    return Library().ids()


def add(
    target: str | Path,
    *,
    id: str | None = None,
    name: str | None = None,
    goal: str | None = None,
    score: str | None = None,
    to: str | Path | None = None,
    force: bool = False,
    **running: Unpack[Running],
) -> str:
    """Probes an address, a folder or an HTML file, and adds the game. Returns its name for other calls."""
    folder = adding.free_folder(id or adding.default_id(str(target)), path_of(to))
    with pool_for(running) as pool:
        report, game = welcome(
            str(target), folder, Wishes(name, goal, score, force), pool, listener_of(running)
        )
    if game is None:
        raise BadInput(
            f"{target} was not added. {' '.join(report.problems)} force=True adds it all the same."
        )
    return game.reference
