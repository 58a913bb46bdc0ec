from typing import Literal

from fastapi import APIRouter, WebSocket

from ibgamer.server.cases import Case, save_case
from ibgamer.server.errors import Conflict, NotFound
from ibgamer.server.jobs import JobView
from ibgamer.server.live import Hands, LivePlay, PlayOrder
from ibgamer.server.playtests import flag_view
from ibgamer.server.studio import Studio, TheGame, TheStudio
from ibgamer.server.viewing import Viewer
from ibgamer.server.wire import Json, Message

router = APIRouter()


class Remark(Message):
    note: str = ""


def _find(studio: Studio, job: str) -> LivePlay:
    if isinstance(found := studio.jobs.find(job), LivePlay):
        return found
    raise NotFound("That job is not a game being played.")


def _running(studio: Studio, job: str) -> LivePlay:
    if (found := _find(studio, job)).over.is_set():
        raise Conflict("That game has ended.")
    return found


@router.post("/games/{game}/play", status_code=202)
def play(game: TheGame, order: PlayOrder, studio: TheStudio) -> JobView:
    """Plays one game at its own speed, and saves it as a run."""
    job = LivePlay(game, order)
    return studio.jobs.start(job, lambda: job.play(studio.browsers)).view()


@router.get("/plays/{job}")
async def play_status(job: str, studio: TheStudio, after: int = 0) -> Json:
    """The start-up steps, the score, and the latest decisions that are numbered above `after`."""
    return _find(studio, job).status(after)


@router.get("/plays/{job}/decisions/{number}")
async def show_decision(job: str, number: int, studio: TheStudio) -> Json:
    """One of the latest decisions, with its state."""
    return _find(studio, job).decision(number)


@router.post("/plays/{job}/decisions/{number}/case", status_code=201)
def save_decision(job: str, number: int, case: Case, studio: TheStudio) -> Json:
    """Saves it as a case for `ibgamer golden`."""
    found = _find(studio, job)
    seen = found.observation(number)
    return save_case(case, found.scrubber(), seen.game_ms, seen.state, studio.browsers)


@router.post("/plays/{job}/flags", status_code=201)
def flag(job: str, remark: Remark, studio: TheStudio) -> Json:
    """Saves this moment's picture, state and replay, for `ibgamer judge`."""
    return flag_view(_find(studio, job).flag(remark.note))


@router.post("/plays/{job}/hands")
async def send_input(job: str, hands: Hands, studio: TheStudio) -> Json:
    """The person's input, after `take-over`. It is recorded in the replay."""
    if not (remote := _running(studio, job).remote).taken_over:
        raise Conflict("The engine has the controls. Take them over first.")
    remote.send(hands.keys, hands.pointer)
    return {}


@router.post("/plays/{job}/{command}")
async def control(
    job: str, command: Literal["pause", "resume", "step", "take-over", "hand-back"], studio: TheStudio
) -> Json:
    """`step` plays one decision and pauses. To stop the game, stop its job."""
    remote = _running(studio, job).remote
    if command in ("take-over", "hand-back"):
        remote.take_over(command == "take-over")
    else:
        {"pause": remote.pause, "resume": remote.resume, "step": remote.step}[command]()
    return {"paused": remote.paused, "takenOver": remote.taken_over}


@router.websocket("/plays/{job}/live")
async def live(socket: WebSocket, job: str, studio: TheStudio) -> None:
    try:
        found = _find(studio, job)
    except NotFound:
        return await socket.close()
    return await Viewer(socket, found).watch()
