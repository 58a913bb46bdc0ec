from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from ibgamer.games.inputs import Step
from ibgamer.probe.previewing import preview
from ibgamer.server.drafts import Details
from ibgamer.server.studio import TheStudio
from ibgamer.server.wire import Json, Message

router = APIRouter(prefix="/drafts")


class Page(Message):
    target: Annotated[str, Field(max_length=4000)]
    """An address, or a folder or HTML file on the server's machine."""


class Start(Message):
    start: Annotated[list[Step], Field(max_length=40)]


@router.post("", status_code=202)
def begin_draft(page: Page, studio: TheStudio) -> Json:
    """As `ibgamer probe`, and the first step of adding a game."""
    return studio.drafts.begin(page.target.strip()).view()


@router.get("/{draft}")
def show_draft(draft: str, studio: TheStudio) -> Json:
    """Its two jobs, the probe's report, and the game.json that it would get."""
    return studio.drafts.find(draft).view()


@router.delete("/{draft}")
def discard_draft(draft: str, studio: TheStudio) -> Json:
    """Stops its jobs too."""
    studio.drafts.discard(draft)
    return {}


@router.get("/{draft}/screenshot", response_class=Response)
def screenshot(draft: str, studio: TheStudio) -> Response:
    """A PNG of the page, just after its start."""
    return Response(studio.drafts.find(draft).report.tour.screenshot, media_type="image/png")


@router.post("/{draft}/read", status_code=202)
def read_code(draft: str, studio: TheStudio) -> Json:
    """As `ibgamer add --read`: the trainer reads the game's code."""
    found = studio.drafts.find(draft)
    found.read()
    return found.view()


@router.post("/{draft}/preview", response_class=Response)
def preview_start(draft: str, given: Start, studio: TheStudio) -> Response:
    """A PNG of the click target after these steps. Nothing is kept."""
    definition = studio.drafts.find(draft).definition.changed(start=given.start)
    with studio.browsers.borrow() as pool:
        return Response(preview(definition, pool.lanes), media_type="image/png")


@router.put("/{draft}/start", status_code=202)
def set_start(draft: str, given: Start, studio: TheStudio) -> Json:
    """Probes again from this start, because other keys may answer after it."""
    found = studio.drafts.find(draft)
    found.probe(given.start)
    return found.view()


@router.post("/{draft}/check")
def check_details(draft: str, details: Details, studio: TheStudio) -> Json:
    """Tries the id and the score, and gives the game.json that `add` would write."""
    with studio.browsers.borrow() as pool:
        return studio.drafts.find(draft).checked(details, pool).to_json()


@router.post("/{draft}/add", status_code=201)
def add_game(draft: str, details: Details, studio: TheStudio) -> Json:
    """As `ibgamer add`: the draft becomes a game of the library."""
    with studio.browsers.borrow() as pool:
        game = studio.drafts.find(draft).add(details, pool)
    studio.drafts.discard(draft)
    return {"id": game.id, "folder": str(game.folder)}
