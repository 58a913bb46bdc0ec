"""index.json, at the root of a repo, and hf.json, which records a pull."""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import MEGABYTE
from ibgamer.games.definition import GameId
from ibgamer.games.record import Document, Flag, Number, Record, VersionNumber, Whole, matching
from ibgamer.share.contents import MAX_FILES, MAX_SEGMENTS, is_personal

INDEX = "index.json"
MAX_INDEX_BYTES = 16 * MEGABYTE

_SEGMENT = re.compile(r"[A-Za-z0-9._-]{1,255}")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def path_problem(name: str) -> str | None:
    """Why this path within a game's folder cannot be written safely on every system."""
    segments = name.split("/")
    if len(segments) > MAX_SEGMENTS:
        return f"it is nested more than {MAX_SEGMENTS} deep"
    if not all(_SEGMENT.fullmatch(part) and not part.endswith(".") for part in segments):
        return "each part must be letters, digits, `.`, `_` or `-`, and not end in a dot"
    return "Windows keeps that name for a device" if any(map(_DEVICE.match, segments)) else None


def clash(names: Iterable[str]) -> str | None:
    """A path that is another's too, or another's folder, where case is ignored."""
    seen: dict[str, str] = {}
    for name in names:
        if name.lower() in seen:
            return name
        seen[name.lower()] = name
    folders = {name[: slash.start()] for name in seen for slash in re.finditer("/", name)}
    return next((name for lower, name in seen.items() if lower in folders), None)


class _Open(Record):
    open_ended: ClassVar[bool] = True


class File(_Open):
    path: str = Field(description="From the root of the repo.")
    size: Annotated[int, Field(ge=0, le=2**53), Whole]
    sha256: Annotated[str, matching(r"^[0-9a-f]{64}$", "64 hex digits in lower case")]

    @property
    def name(self) -> str:
        """Within the game's folder."""
        return self.path.split("/", 2)[-1]


def fingerprint(files: Iterable[File]) -> str:
    """Equal for the same game, whoever pushed it and when."""
    pairs = sorted((file.name, file.sha256) for file in files if not is_personal(file.name))
    return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()


class Play(_Open):
    """How an engine plays on a clock."""

    engine: str
    live: Flag = False
    version: VersionNumber | None = None
    lag_ms: Number | None = None
    checkpoint: str | None = None
    mean: Number | None = None

    @property
    def label(self) -> str:
        return self.engine + " live" * self.live


class Entry(_Open):
    """One shared game."""

    id: GameId
    name: str
    url: str = ""
    goal: str = ""
    score_label: str = ""
    active_version: VersionNumber | None = None
    versions: list[VersionNumber] = []
    plays: list[Play] = []
    files: Annotated[list[File], Field(max_length=MAX_FILES)]
    size: Number | None = None
    pushed_at: str | None = None

    @model_validator(mode="after")
    def _paths_are_safe(self) -> Self:
        folder = f"games/{self.id}/"
        for file in self.files:
            problem = path_problem(file.name) if file.path.startswith(folder) else f"it is not in {folder}"
            if problem:
                raise ValueError(f'the path "{file.path[:200]}" is refused: {problem}')
        if twice := clash(file.path for file in self.files):
            raise ValueError(f'the path "{twice[:200]}" is refused: it clashes with another')
        if not any(file.name == "game.json" for file in self.files):
            raise ValueError(f"its files lack {folder}game.json")
        return self

    @property
    def wanted(self) -> list[File]:
        """What a pull writes. No repo may set the user's own logs, choices or hidden files."""
        return [file for file in self.files if not is_personal(file.name)]

    @property
    def bytes(self) -> int:
        return sum(file.size for file in self.wanted)


class Index(Document):
    """Its games are checked one by one, so that a bad one spoils no other and a push keeps it as it is."""

    open_ended: ClassVar[bool] = True
    updated_at: str | None = None
    games: Annotated[list[dict[str, Any]], Field(max_length=MAX_FILES)]

    def ids(self) -> list[str]:
        return sorted({str(game.get("id")) for game in self.games})

    def entry(self, id: str, repo: str) -> Entry:
        found = [game for game in self.games if str(game.get("id")) == id]
        if not found:
            hint = did_you_mean(id, self.ids()) or f" `ibgamer library hf --repo {repo}` shows its games."
            raise BadInput(f'{repo} has no game "{id[:80]}".{hint}')
        if found[1:]:
            raise BadInput(f"The index of {repo} lists {id[:80]} twice. Its owner has to push it again.")
        try:
            return Entry.parse(found[0], f"{id[:80]}, in the index of {repo}")
        except BadInput as error:
            raise BadInput(f"{error} Its owner has to push it again.") from None

    def entries(self, repo: str) -> tuple[list[Entry], dict[str, str]]:
        """The good ones, and what is wrong with each of the others."""
        good, broken = [], {}
        for id in self.ids():
            try:
                good.append(self.entry(id, repo))
            except BadInput as error:
                broken[id] = str(error)
        return good, broken


class Receipt(Document):
    """hf.json: what a pull put in the folder."""

    open_ended: ClassVar[bool] = True
    max_bytes: ClassVar[int] = MAX_INDEX_BYTES
    repo: str
    commit: str
    pushed_at: str | None = None
    files: list[File]
    licence: File | None = Field(None, description="The repo's, if it was saved beside the game.")
