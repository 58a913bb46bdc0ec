"""What requests and answers have in common."""

import json
from pathlib import Path
from typing import Annotated, Any

from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ibgamer.games.record import MAX_SEED
from ibgamer.server.errors import NotFound

Json = dict[str, Any]
SeedNumber = Annotated[int, Field(ge=0, le=MAX_SEED)]


class Message(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
    )


class Problem(Message):
    error: str
    """The cause, and the fix."""


class Answer(JSONResponse):
    def render(self, content: Any) -> bytes:
        """As ASCII, which can hold the half of a surrogate pair that a page may produce."""
        return json.dumps(content, separators=(",", ":")).encode()


def refusal(status: int, text: str) -> Answer:
    return Answer({"error": text}, status)


def inside(folder: Path, *names: str) -> Path:
    """An existing file, which neither a name nor a link takes out of `folder`."""
    try:
        path = folder.joinpath(*names).resolve(strict=True)
        if path.is_relative_to(folder.resolve()) and path.is_file():
            return path
    except (OSError, ValueError, RuntimeError):
        pass
    raise NotFound(f"There is no file {'/'.join(names)[:200]}.")


def png(path: Path) -> FileResponse:
    return FileResponse(path, media_type="image/png")
