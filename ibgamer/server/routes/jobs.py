import time

from fastapi import APIRouter

from ibgamer.server.child import start_order
from ibgamer.server.jobs import JobView
from ibgamer.server.orders import TeachOrder, TrainOrder, TuneOrder
from ibgamer.server.routes.trainer import waiting_requests
from ibgamer.server.studio import TheGame, TheStudio
from ibgamer.server.wire import Json

router = APIRouter()


@router.post("/games/{game}/train", status_code=202)
def train(game: TheGame, order: TrainOrder, studio: TheStudio) -> JobView:
    """As `ibgamer train`."""
    return start_order(studio.jobs, order, game).view()


@router.post("/games/{game}/tune", status_code=202)
def tune(game: TheGame, order: TuneOrder, studio: TheStudio) -> JobView:
    """As `ibgamer tune`."""
    return start_order(studio.jobs, order, game).view()


@router.post("/games/{game}/teach", status_code=202)
def teach(game: TheGame, order: TeachOrder, studio: TheStudio) -> JobView:
    """As `ibgamer distill`."""
    return start_order(studio.jobs, order, game).view()


@router.get("/jobs")
def list_jobs(studio: TheStudio) -> Json:
    """The running and recent jobs, oldest first and without reports, and the requests that await a reply."""
    jobs = [job.view(report=False).model_dump() for job in studio.jobs.all()]
    return {"now": time.time(), "jobs": jobs, "requests": waiting_requests()}


@router.get("/jobs/{job}")
async def show_job(job: str, studio: TheStudio) -> JobView:
    """Its progress, and at its end its report or its error."""
    return studio.jobs.find(job).view()


@router.post("/jobs/{job}/stop")
def stop_job(job: str, studio: TheStudio) -> JobView:
    """As Ctrl-C: whatever the job has saved is kept."""
    found = studio.jobs.find(job)
    found.switch.turn_off()
    return found.view()
