from typing import Annotated

from fastapi import APIRouter, Path, Query
from fastapi.responses import FileResponse

from ibgamer.errors import BadInput
from ibgamer.games.library import Library
from ibgamer.server import offers, versions
from ibgamer.server.errors import NotFound
from ibgamer.server.jobs import Job
from ibgamer.server.studio import TheGame, TheStudio
from ibgamer.server.wire import Json, inside, png

router = APIRouter()

Version = Annotated[int, Path(ge=1, le=1_000_000)]


@router.get("/games")
def list_games() -> Json:
    """As `ibgamer library list`, with the engines that are ready. `broken` has what could not be read."""
    library, games, broken = Library(), [], {}
    for id in library.ids():
        try:
            games.append(offers.card(library.find(id)))
        except BadInput as error:
            broken[id] = str(error)
    return {"games": games, "broken": broken}


@router.get("/games/{game}")
def show_game(game: TheGame) -> Json:
    """As `ibgamer library show`, with the checklist, the clocks, and why an engine cannot play."""
    return offers.overview(game)


@router.delete("/games/{game}")
def remove_game(game: TheGame, studio: TheStudio) -> Json:
    """As `ibgamer library remove`: your files of the game go to the trash folder."""
    studio.jobs.require_free(Job("train", game.id))
    return {"game": game.id, "movedTo": str(Library().remove(game)), "builtIn": Library().ships(game.id)}


@router.get("/games/{game}/thumbnail", response_class=FileResponse)
def thumbnail(game: TheGame) -> FileResponse:
    """A PNG."""
    if not (path := game.file("thumbnail.png")):
        raise NotFound(f"{game.id} has no thumbnail.png.")
    return png(inside(path.parent, path.name))


@router.get("/games/{game}/versions")
def list_versions(game: TheGame) -> Json:
    """Each version's results, and every attempt of training, kept or rejected."""
    return versions.history_of(game)


@router.get("/games/{game}/versions/{version}")
def show_version(game: TheGame, version: Version) -> Json:
    """The profile, as in its file."""
    return game.profile(version).to_json()


@router.get("/games/{game}/versions/{version}/diff")
def compare_versions(
    game: TheGame, version: Version, against: Annotated[int | None, Query(ge=1, le=1_000_000)] = None
) -> Json:
    """The lines of the rules that differ from version `against`; without that, all of them."""
    return {"parts": versions.differences(game.profile(against) if against else None, game.profile(version))}


@router.post("/games/{game}/versions/{version}/activate")
def activate_version(game: TheGame, version: Version) -> Json:
    """As `ibgamer library activate`. `pinned` is a version that game.json's `configs` play regardless."""
    game.activate(version)
    rules = next(
        (item for item in offers.clocks(game) if item["engine"] == "rules" and not item["live"]), None
    )
    pinned = rules["version"] if rules and rules["version"] != version else None
    return {"game": game.id, "activeVersion": version, "pinned": pinned}
