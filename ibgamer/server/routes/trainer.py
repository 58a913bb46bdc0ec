import hashlib
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field

from ibgamer import settings
from ibgamer.files import read_text
from ibgamer.llm import waiting
from ibgamer.llm.choice import EFFORTS, PROVIDERS, TrainerChoice, choose
from ibgamer.llm.folders import PROMPT
from ibgamer.llm.trainer import trainer_status
from ibgamer.server.errors import NotFound
from ibgamer.server.wire import Json, Message, inside, png

router = APIRouter(prefix="/trainer")


class Choice(Message):
    provider: str
    """claude-code, codex, openai or files."""
    model: Annotated[str, Field(max_length=200)] | None = None
    effort: str | None = None


class Reply(Message):
    text: str
    """The model's whole message. Words and code fences around its JSON object do no harm."""


def _folders() -> dict[str, Path]:
    found = waiting.waiting_folders(settings.runs_folder())
    return {hashlib.sha256(bytes(folder)).hexdigest()[:12]: folder for folder in found}


def _folder(request: str) -> Path:
    if folder := _folders().get(request):
        return folder
    raise NotFound("Nothing waits for this request any more: it was answered, or its job has ended.")


def _brief(id: str, folder: Path) -> Json:
    return {"id": id, "game": folder.parents[1].name, "name": folder.name.partition("-")[2]}


def waiting_requests() -> list[Json]:
    return [_brief(id, folder) for id, folder in _folders().items()]


@router.get("")
def show_trainer() -> Json:
    """As `ibgamer trainer`, with what can be chosen."""
    return trainer_status() | {"providers": PROVIDERS, "efforts": EFFORTS}


@router.put("")
def choose_trainer(choice: Choice) -> Json:
    """As `ibgamer trainer --provider`. `warning` says if the environment overrides it."""
    wanted = TrainerChoice(choice.provider, (choice.model or "").strip() or None, choice.effort or None)
    return {"warning": choose(wanted)} | show_trainer()


@router.get("/requests")
def list_requests() -> Json:
    """What the `files` provider is waiting for, in this server's jobs and on the command line."""
    return {"requests": waiting_requests()}


@router.get("/requests/{request}")
def show_request(request: str) -> Json:
    """The prompt to give to a model, and the names of the images that go with it."""
    folder = _folder(request)
    images = sorted(path.name for path in folder.glob("*.png"))
    prompt = read_text(inside(folder, PROMPT))
    return _brief(request, folder) | {"prompt": prompt, "images": images, "folder": str(folder)}


@router.get("/requests/{request}/images/{name}.png", response_class=FileResponse)
def request_image(request: str, name: str) -> FileResponse:
    """A PNG."""
    return png(inside(_folder(request), f"{name}.png"))


@router.post("/requests/{request}/reply")
def answer_request(request: str, reply: Reply) -> Json:
    """A reply that does not follow the schema is refused with the reason, and the request waits on."""
    waiting.answer(_folder(request), reply.text)
    return {}
