from fastapi import APIRouter
from fastapi.responses import FileResponse

from ibgamer.playtest.report import Report
from ibgamer.server import playtests
from ibgamer.server.child import start_order
from ibgamer.server.jobs import JobView
from ibgamer.server.orders import PlaytestOrder
from ibgamer.server.studio import TheGame, TheStudio
from ibgamer.server.wire import Json

router = APIRouter(prefix="/games/{game}")


@router.post("/playtest", status_code=202)
def playtest(game: TheGame, order: PlaytestOrder, studio: TheStudio) -> JobView:
    """As `ibgamer playtest`. Stopping it gives a report of what has been found."""
    return start_order(studio.jobs, order, game).view()


@router.get("/playtests")
def list_playtests(game: TheGame) -> Json:
    """The latest reports and flags, and the file of invariants."""
    return playtests.overview(game)


@router.get("/playtests/{playtest}")
def show_playtest(game: TheGame, playtest: str) -> Json:
    """report.json without its list of games. A finding's `run` works with every route of a run."""
    return playtests.report_view(Report.load(playtests.report_file(game, playtest, "report.json")), playtest)


@router.get("/playtests/{playtest}/html", response_class=FileResponse)
def download_report(game: TheGame, playtest: str) -> FileResponse:
    """report.html, as a download."""
    path = playtests.report_file(game, playtest, "report.html")
    return FileResponse(path, media_type="text/html", filename=f"{game.id}-{playtest}.html")
