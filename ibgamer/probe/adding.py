"""The `add` job's two halves: a definition from a probe's report, and a game folder from both."""

import io
import re
import shutil
import unicodedata
import uuid
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ibgamer.errors import BadInput, CannotRun
from ibgamer.files import write_bytes, write_json
from ibgamer.games.definition import ID_PATTERN, Definition, Score, is_web_address
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.probe.report import ProbeReport
from ibgamer.probe.target import bare_definition
from ibgamer.probe.touring import cut

DEFAULT_GOAL = "Score as much as you can, and do not lose."
_THUMBNAIL = (480, 480)
_MAX_ID = 63
_MAX_NAME = 80
_NAMELESS = re.compile(r"index|main|games?|play|dist|build|public|lib|src|docs|www|html|web|\d{5,}|")


def default_id(target: str) -> str:
    """From the last telling part of the address or path, so that it is known before the probe."""
    url = bare_definition(target).url
    address = urlsplit(url)
    hosts = (address.hostname or "").split(".") if is_web_address(url) else []
    host = [label for label in hosts[:-1] or hosts if label != "www"][:1]
    parts = [*host, *re.sub(r"\.x?html?$", "", unquote(address.path), flags=re.IGNORECASE).split("/")]
    return next((slug for slug in map(_slug, reversed(parts)) if not _NAMELESS.fullmatch(slug)), "game")


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub(r"[^a-z0-9]+", "-", letters).strip("-")[:_MAX_ID].rstrip("-")


def free_folder(id: str, parent: Path | None = None, *, option: str = " with --id") -> Path:
    """Where a new game goes: in `parent`, by default the user's library. It must inherit nothing."""
    if not re.fullmatch(ID_PATTERN, id):
        raise BadInput(
            f'"{id}" cannot be an id: use up to 63 of a-z, 0-9 and -, such as {_slug(id) or "my-game"}.'
        )
    library = Library()
    folder = (parent or library.user).expanduser().absolute() / id
    if folder.parent == library.user and (library.built_in / id).exists():
        raise BadInput(f"{id} is a built-in game. Choose another id{option}.")
    if folder.exists() or folder.is_symlink():
        removable = folder.parent == library.user and id in library.ids()
        fix = f"run `ibgamer library remove {id}`" if removable else "move that away"
        raise BadInput(f"{folder} already exists. Choose another id{option}, or {fix}.")
    return folder


def draft(
    report: ProbeReport,
    *,
    id: str,
    name: str | None = None,
    goal: str | None = None,
    score: str | None = None,
) -> Definition:
    """`score` is a page expression that gives a number, or `{score, over}`."""
    title = " ".join(report.tour.survey.title.split())[:_MAX_NAME]
    given = {"id": id, "name": name or title or id, "goal": goal or DEFAULT_GOAL}
    written = {key: value for key, value in report.definition.to_json().items() if value not in ([], None)}
    if score:
        written["score"] = Score(label="points", expression=as_reading(score)).to_json()
    return Definition.parse(written | given, "The new game")


def as_reading(expression: str) -> str:
    """A score expression must give an object; a user's may give just the number."""
    source = expression.strip().rstrip("; \n")
    if re.match(r"\(?\s*\{", source):
        return source
    end = "\n" if "//" in source else ""
    return f"(score => typeof score === 'object' ? score : {{ score }})({source}{end})"


def save(definition: Definition, report: ProbeReport, folder: Path) -> Game:
    """The folder appears whole or not at all."""
    if folder.name != definition.id:
        raise BadInput(f'A game with the id "{definition.id}" needs a folder of that name, not {folder}.')
    folder = free_folder(definition.id, folder.parent)
    staging = folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        write_json(staging / "game.json", definition.to_json())
        write_bytes(staging / "thumbnail.png", _thumbnail(report))
        report.write_pictures(staging / "samples")
        staging.rename(folder)
    except OSError as error:
        raise CannotRun(f"Cannot write {folder}: {error.strerror}.") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return Game(folder, in_library=folder.parent == Library().user)


def _thumbnail(report: ProbeReport) -> bytes:
    image = cut(report.tour.screenshot, report.tour.game_box)
    image.thumbnail(_THUMBNAIL)
    file = io.BytesIO()
    image.save(file, "PNG", optimize=True)
    return file.getvalue()
