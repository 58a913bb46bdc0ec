"""The `push` job: games, their deletions, the index, the card and the licence, as one commit."""

import contextlib
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun, warn
from ibgamer.files import MEGABYTE, read_text, require_folder, write_bytes, write_json
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.games.record import Document
from ibgamer.play.events import Listener, Notice, Status, ignore
from ibgamer.play.measuring import timestamp
from ibgamer.share.card import CARD, default_licence, model_card
from ibgamer.share.contents import LICENCE, Files, size_text, some
from ibgamer.share.hub import Head, Hub, NoRepo, Overtaken
from ibgamer.share.index import INDEX, Entry, Index, fingerprint
from ibgamer.share.packing import Package, pack
from ibgamer.share.privacy import Detector
from ibgamer.share.shelf import own_files, receipt_in

_ATTEMPTS = 4
_MAX_FINDINGS = 10
_OF_A_NEW_REPO = {".gitattributes", CARD, LICENCE}


@dataclass(frozen=True)
class PushOptions:
    repo: str | None = None
    """By default IBGAMER_HF_REPO, and never the repo that pulls default to."""
    public: bool = False
    """For a repo that does not exist yet."""
    replace: bool = False
    """Overwrite a game that someone else has pushed."""
    licence: Path | None = None
    """By default the repo keeps its own, and a new one gets MIT."""
    dry_run: bool = False
    """Pack and check, and ask the Hub nothing."""


@dataclass(frozen=True)
class Pushed:
    repo: str
    url: str
    entries: list[Entry]
    commit: str | None = None
    """None after a dry run."""
    changed: bool = False
    public: bool | None = None
    deleted: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        facts = {key: getattr(self, key) for key in ("repo", "url", "commit", "changed", "public")}
        return facts | {"games": [_written(entry) for entry in self.entries], "deleted": list(self.deleted)}


class _Ledger(Document):
    """What this machine last pushed to a repo: a fingerprint for each game."""

    games: dict[str, str] = {}


def own_games(library: Library) -> list[Game]:
    """Those that the user has added or trained."""
    return [library.find(id) for id in library.ids() if own_files(library.user / id, quick=True)]


def push(games: Sequence[Game], options: PushOptions, listener: Listener = ignore) -> Pushed:
    repo = settings.text("IBGAMER_HF_REPO") if options.repo is None else options.repo
    if not repo:
        raise BadInput("Name the repo to push to, with --repo OWNER/NAME or IBGAMER_HF_REPO.")
    hub, games = Hub(repo), list(dict.fromkeys(games))
    if not games:
        raise BadInput("You have no game of your own to push. Name one; `ibgamer library list` shows them.")
    if len({game.id for game in games}) < len(games):
        raise BadInput("Two of these games have the same id, and a repo holds only one. Leave one out.")
    if not hub.token and not options.dry_run:
        raise CannotRun(
            "A push needs a Hugging Face token that may write. Set HF_TOKEN, or run `hf auth login`."
        )
    licence = read_text(options.licence, MEGABYTE) if options.licence else None
    if licence is not None and not licence.strip():
        raise BadInput(f"{options.licence} is empty; it should hold the licence's text.")
    require_folder(settings.cache_folder())
    with tempfile.TemporaryDirectory(prefix="push-", dir=settings.cache_folder()) as scratch:
        listener(Status(f"packing {some([game.id for game in games])}"))
        packages = [pack(game, Path(scratch) / "games") for game in games]
        _require_discreet(packages, options.licence, hub)
        if options.dry_run:
            return Pushed(hub.repo, hub.url, [package.entry() for package in packages])
        upload = _Upload(hub, packages, Path(scratch), options, licence, listener)
        for _ in range(_ATTEMPTS - 1):
            with contextlib.suppress(Overtaken):
                return upload.attempt()
            listener(Notice(f"Someone else has just pushed to {hub.repo}. Trying again on top of that."))
        return upload.attempt()


def _require_discreet(packages: list[Package], licence: Path | None, hub: Hub) -> None:
    files = {
        name.removeprefix("games/"): path for package in packages for name, path in package.files.items()
    }
    if found := Detector(hub.token).findings(files | ({str(licence): licence} if licence else {})):
        more = [f"and {len(found) - _MAX_FINDINGS} more"] if len(found) > _MAX_FINDINGS else []
        heading = "Nothing was pushed, because it would give these away. Take them out, and push again."
        raise BadInput("\n  ".join([heading, *found[:_MAX_FINDINGS], *more]))


def _written(entry: Entry) -> dict[str, Any]:
    """A key with no value is left out."""

    def given(record: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in record.items() if value is not None}

    return given(entry.to_json()) | {"plays": [given(play.to_json()) for play in entry.plays]}


@dataclass(frozen=True)
class _Upload:
    hub: Hub
    packages: list[Package]
    scratch: Path
    options: PushOptions
    licence: str | None
    listener: Listener

    def attempt(self) -> Pushed:
        """Reads the repo's head, and commits on top of exactly that."""
        hub, head = self.hub, self._head()
        paths = hub.paths(head.commit)
        old = hub.index(head.commit) if INDEX in paths else None
        if old is None and (others := sorted(paths - _OF_A_NEW_REPO)):
            raise BadInput(f"{hub.repo} is not a library, and holds {some(others)}. Name another repo.")
        old = old or Index(games=[])
        licence = self._licence(head, paths)
        entries, files = [], self._root_file(LICENCE, licence)
        for package in self.packages:
            entries.append(self._entry(package, old, licence))
            files |= {file.path: package.folder / file.name for file in entries[-1].files}
        index = _merged(old, entries)
        write_json(self.scratch / INDEX, index.to_json())
        files[INDEX] = self.scratch / INDEX
        files |= self._root_file(CARD, model_card(hub.repo, index.entries(hub.repo)[0], licence))
        folders = tuple(f"games/{entry.id}/" for entry in entries)
        deleted = sorted(path for path in paths - files.keys() if path.startswith(folders))
        if head.public and not self.options.public:
            warn(
                f"{hub.repo} is public, so anyone can read what is pushed. Its settings page can change that."
            )
        if self.options.public and not head.public:
            warn(f"{hub.repo} exists and stays private. Its settings page can change that.")
        self.listener(Status(f"uploading up to {size_text(sum(entry.bytes for entry in entries))}"))
        commit = hub.commit(files, deleted, f"Push {some([entry.id for entry in entries], 8)}", head.commit)
        self._remember(entries)
        return Pushed(hub.repo, hub.url, entries, commit, commit != head.commit, head.public, deleted)

    def _head(self) -> Head:
        try:
            return self.hub.head()
        except NoRepo:
            self.listener(
                Status(f"creating {self.hub.repo}, {'public' if self.options.public else 'private'}")
            )
            self.hub.create(public=self.options.public)
            return self.hub.head()

    def _licence(self, head: Head, paths: set[str]) -> str:
        if self.licence or not head.commit or LICENCE not in paths:
            return self.licence or default_licence(self.hub.repo)
        self.hub.download(LICENCE, head.commit, self.scratch / LICENCE, MEGABYTE)
        return (self.scratch / LICENCE).read_bytes().decode(errors="surrogateescape")

    def _root_file(self, name: str, text: str) -> Files:
        errors = "surrogateescape" if name == LICENCE else "replace"
        write_bytes(self.scratch / name, text.encode(errors=errors))
        return {name: self.scratch / name}

    def _entry(self, package: Package, old: Index, licence: str) -> Entry:
        entry, repo, own = package.entry(), self.hub.repo, package.folder / LICENCE
        if own.is_file() and own.read_bytes() == licence.encode(errors="surrogateescape"):
            files = [file for file in entry.files if file.name != LICENCE]
            entry = entry.changed(files=files, size=sum(file.size for file in files))
        if entry.id not in old.ids():
            return entry
        theirs = None
        with contextlib.suppress(BadInput):
            theirs = old.entry(entry.id, repo)
        if theirs and fingerprint(theirs.files) == fingerprint(entry.files):
            return entry.changed(pushed_at=theirs.pushed_at)
        if not self.options.replace and not (
            theirs and fingerprint(theirs.files) in self._seen(package.game)
        ):
            raise CannotRun(
                f"{repo} has a {entry.id} that you have not pulled or pushed, so nothing was pushed. "
                f"Take it with `ibgamer library pull {entry.id} --repo {repo} --replace`, "
                "or overwrite it by pushing with --replace."
            )
        return entry

    def _seen(self, game: Game) -> set[str | None]:
        """The states of the game that the user's own comes after."""
        receipt = receipt_in(game.folder)
        return {self._ledger().games.get(game.id), fingerprint(receipt.files) if receipt else None}

    @property
    def _ledger_path(self) -> Path:
        return settings.home() / "pushed" / f"{self.hub.repo.lower()}.json"

    def _ledger(self) -> _Ledger:
        try:
            return _Ledger.load(self._ledger_path)
        except BadInput:
            return _Ledger()

    def _remember(self, entries: list[Entry]) -> None:
        games = self._ledger().games | {entry.id: fingerprint(entry.files) for entry in entries}
        try:
            write_json(self._ledger_path, _Ledger(games=games).to_json())
        except CannotRun as error:
            warn(f"{error} The push went through, but the next one will need --replace.")


def _merged(old: Index, entries: list[Entry]) -> Index:
    ids = [entry.id for entry in entries]
    games = [*(game for game in old.games if game.get("id") not in ids), *map(_written, entries)]
    games.sort(key=lambda game: str(game.get("id")))
    return old if games == old.games else old.changed(updated_at=timestamp(), games=games)
