from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse

from ibgamer.play.replay_file import Replay
from ibgamer.playtest.rechecking import recheck
from ibgamer.server import runs
from ibgamer.server.cases import Case, save_case
from ibgamer.server.child import start_order
from ibgamer.server.jobs import JobView
from ibgamer.server.orders import VideoOrder
from ibgamer.server.studio import TheGame, TheStudio
from ibgamer.server.wire import Json

router = APIRouter(prefix="/games/{game}/runs")


@router.get("")
def list_runs(
    game: TheGame,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Json:
    """Every game that `play` has saved, the newest first."""
    return runs.list_runs(game, offset, limit)


@router.get("/{run}")
def show_run(game: TheGame, run: str) -> Json:
    """Who played, on which seed, and how it went."""
    return runs.describe(game, run)


@router.get("/{run}/replay", response_class=FileResponse)
def download_replay(game: TheGame, run: str) -> FileResponse:
    """The file for `ibgamer replay`."""
    path = runs.run_file(game, run)
    return FileResponse(path, media_type="application/json", filename=f"{game.id}-{run}.json")


@router.get("/{run}/screenshot", response_class=FileResponse)
def screenshot(game: TheGame, run: str) -> FileResponse:
    """A JPEG of a finding or a flag."""
    return FileResponse(runs.run_file(game, run, ".jpg"), media_type="image/jpeg")


@router.post("/{run}/recheck")
def recheck_finding(game: TheGame, run: str, studio: TheStudio) -> Json:
    """As `ibgamer replay` of a finding: whether it is still there, or `cured`."""
    with studio.browsers.borrow() as pool:
        return recheck(Replay.load(runs.run_file(game, run)), game, pool).to_json()


@router.post("/{run}/video", status_code=202)
def film(game: TheGame, run: str, studio: TheStudio) -> JobView:
    """As `ibgamer replay --video`."""
    return start_order(studio.jobs, VideoOrder(of=run), game).view()


@router.get("/{run}/video", response_class=FileResponse)
def download_video(game: TheGame, run: str) -> FileResponse:
    """A WebM, once it has been filmed."""
    path = runs.run_file(game, run, ".webm")
    return FileResponse(path, media_type="video/webm", filename=f"{game.id}-{run}.webm")


@router.post("/{run}/reel", status_code=202)
def open_reel(game: TheGame, run: str, studio: TheStudio) -> Json:
    """Plays the run again in the background, for its steps and their pictures."""
    return studio.reels.open(game, runs.run_file(game, run)).status()


@router.get("/{run}/reel")
def reel_status(game: TheGame, run: str, studio: TheStudio) -> Json:
    """`stops` are steps spread over the run; the first `filmed` of them have their pictures ready."""
    return studio.reels.find(runs.run_file(game, run)).status()


@router.get("/{run}/reel/{step}")
def show_step(game: TheGame, run: str, step: int, studio: TheStudio) -> Json:
    """The state and score at a step, and the input that followed."""
    return studio.reels.find(runs.run_file(game, run)).moment(step)


@router.post("/{run}/reel/{step}/case", status_code=201)
def save_step(game: TheGame, run: str, step: int, case: Case, studio: TheStudio) -> Json:
    """Saves it as a case for `ibgamer golden`."""
    reel = studio.reels.find(runs.run_file(game, run))
    moment = reel.moment_at(step)
    return save_case(case, reel.scrubber, moment.game_ms, moment.state, studio.browsers)


@router.get("/{run}/reel/{step}/picture", response_class=Response)
def step_picture(game: TheGame, run: str, step: int, studio: TheStudio) -> Response:
    """A JPEG of that very step. One that is not filmed yet takes a moment."""
    return Response(studio.reels.find(runs.run_file(game, run)).picture(step), media_type="image/jpeg")
