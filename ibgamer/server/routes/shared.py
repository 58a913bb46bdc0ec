"""The Hub's client is imported by the first request, because it is slow to import."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ibgamer.games.library import Library
from ibgamer.play.events import Event
from ibgamer.server.errors import Conflict
from ibgamer.server.jobs import Job, JobView
from ibgamer.server.studio import TheStudio
from ibgamer.server.wire import Json, Message
from ibgamer.share.installing import TRUST

router = APIRouter()


class PullOrder(Message):
    repo: Annotated[str, Field(max_length=400)] | None = None
    """By default IBGAMER_HF_REPO, or else IronBee Gamer's library."""
    revision: Annotated[str, Field(max_length=200)] | None = None
    """Give the `commit` of the list, to get exactly what it showed."""
    replace: bool = False
    """Move your own files of the game to the trash folder. Without it, they are a 409."""


@router.get("/shared")
def list_shared(repo: Annotated[str | None, Query(max_length=400)] = None) -> Json:
    """As `ibgamer library hf`. `trust` is the warning to show beside it."""
    from ibgamer.share.shelf import Shelf

    return Shelf.open(repo).to_json() | {"trust": TRUST}


@router.post("/shared/{game}/pull", status_code=202)
def pull_shared(game: str, order: PullOrder, studio: TheStudio) -> JobView:
    """As `ibgamer library pull`. If it is stopped or fails, nothing has changed."""
    from ibgamer.share import pulling
    from ibgamer.share.shelf import Shelf

    shelf = Shelf.open(order.repo, order.revision)
    job = Job("pull", game, order.model_dump() | {"repo": shelf.hub.repo})
    studio.jobs.require_free(job)
    try:
        pulling.check_pull(shelf, game, replace=order.replace, library=Library())
    except pulling.OwnWork as error:
        raise Conflict(str(error)) from None

    def hear(event: Event) -> None:
        if job.switch.is_off:
            raise KeyboardInterrupt
        job.hear(event)

    return studio.jobs.start(
        job, lambda: pulling.pull(shelf, game, hear, replace=order.replace).to_json()
    ).view()
