"""Puts the routes, the page and the guard together, and turns every failure into a JSON answer."""

import mimetypes
from importlib import metadata

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ibgamer.errors import IbgamerError
from ibgamer.files import DATA
from ibgamer.games.record import field_path
from ibgamer.server.address import Address
from ibgamer.server.errors import Conflict, NotFound
from ibgamer.server.guard import Guard
from ibgamer.server.routes import drafts, jobs, library, play, playtests, runs, shared, trainer
from ibgamer.server.studio import Studio
from ibgamer.server.wire import Answer, Problem, refusal

WEB = DATA / "web"

_ABOUT = """What the web UI does, for scripts too. A long action answers 202 with a job, to follow at
`/api/jobs/{job}`. A failure answers `{"error": "..."}`: 400 for bad input or a missing tool, 404, or 409
for a game that is busy. A game's picture and decisions are on the WebSocket `/api/plays/{job}/live`."""


def create_app(address: Address, studio: Studio) -> Guard:
    app = FastAPI(
        title="ibgamer",
        version=metadata.version("ibgamer"),
        description=_ABOUT,
        docs_url=None,  # Both of FastAPI's viewers load their scripts from another host.
        redoc_url=None,
        default_response_class=Answer,
        responses={"4XX": {"model": Problem, "description": "Refused, with the cause and the fix."}},
        exception_handlers=dict.fromkeys(
            (IbgamerError, OSError, HTTPException, RequestValidationError, Exception), _explain
        ),
    )
    app.state.studio = studio
    for module in (library, play, jobs, runs, playtests, drafts, shared, trainer):
        app.include_router(module.router, prefix="/api", tags=[module.__name__.rpartition(".")[2]])
    app.add_api_route("/", lambda: FileResponse(WEB / "index.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    app.mount("/web", StaticFiles(directory=WEB))
    return Guard(app, address)


async def _explain(request: Request, error: Exception) -> Answer:
    match error:
        case RequestValidationError():
            return refusal(400, " ".join(map(_wrong_field, error.errors()[:5])))
        case HTTPException():
            return refusal(error.status_code, f"{error.detail}. /openapi.json lists the routes.")
        case NotFound():
            return refusal(404, str(error))
        case Conflict():
            return refusal(409, str(error))
        case IbgamerError() | OSError():
            return refusal(400, str(error))
    return refusal(500, f"ibgamer itself failed with {error!r}. Its terminal has the details.")


def _wrong_field(problem: dict[str, object]) -> str:
    location = problem["loc"]
    assert isinstance(location, tuple | list)
    if problem["type"] == "json_invalid" or not location[1:]:
        return "The body must be a JSON object, sent as application/json."
    return (
        f"{field_path(location[1:])[:80]}: {str(problem['msg']).removeprefix('Value error, ').rstrip('.')}."
    )
