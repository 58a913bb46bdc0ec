"""All that a running server holds, and how a route gets it."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from ibgamer.errors import did_you_mean
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.server.browsers import Browsers
from ibgamer.server.drafts import Drafts
from ibgamer.server.errors import NotFound
from ibgamer.server.jobs import Jobs
from ibgamer.server.reels import Reels


class Studio:
    def __init__(self) -> None:
        self.browsers = Browsers()
        self.jobs = Jobs()
        self.reels = Reels(self.browsers)
        self.drafts = Drafts(self.jobs)

    def close(self) -> None:
        for part in (self.jobs, self.reels, self.drafts, self.browsers):
            part.close()


async def _studio(connection: HTTPConnection) -> Studio:
    studio: Studio = connection.app.state.studio
    return studio


def _game(game: str) -> Game:
    """By its id alone: a request never names a folder."""
    library = Library()
    if game not in (ids := library.ids()):
        raise NotFound(f'The library has no game "{game[:80]}".{did_you_mean(game, ids)}')
    return library.find(game)


TheStudio = Annotated[Studio, Depends(_studio)]
TheGame = Annotated[Game, Depends(_game)]
