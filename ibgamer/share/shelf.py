"""A repo's games at one commit, each beside what the library has of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from ibgamer import settings
from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE
from ibgamer.games.library import Library
from ibgamer.share.contents import RECEIPT, entries_under, is_personal, is_plain, sha256_of, some
from ibgamer.share.hub import Hub
from ibgamer.share.index import INDEX, Entry, File, Index, Receipt, fingerprint

State = Literal["missing", "built-in", "installed", "update", "local"]

_SLOW_TO_HASH = 16 * MEGABYTE


@dataclass(frozen=True)
class Holding:
    """What the library has of a shared game."""

    state: State
    at_stake: str | None = None
    """For `local`: what a pull would replace."""


def receipt_in(folder: Path) -> Receipt | None:
    try:
        return Receipt.load(folder / RECEIPT)
    except BadInput:
        return None  # Then nothing vouches for the files, and they count as the user's.


def own_files(folder: Path, *, quick: bool = False) -> list[str]:
    """Those that no pull put there as they are. `quick` trusts a large file that is older than the pull."""
    receipt = receipt_in(folder)
    pulled = {file.name: file for file in (*receipt.files, receipt.licence) if file} if receipt else {}

    def is_as_pulled(path: Path, file: File | None) -> bool:
        if not file or not is_plain(path) or (facts := path.stat()).st_size != file.size:
            return False
        old = quick and file.size > _SLOW_TO_HASH and facts.st_mtime <= (folder / RECEIPT).stat().st_mtime
        return old or sha256_of(path) == file.sha256

    present = entries_under(folder).items()
    return [
        name for name, path in present if not is_personal(name) and not is_as_pulled(path, pulled.get(name))
    ]


def holding(entry: Entry, repo: str, library: Library, *, quick: bool = False) -> Holding:
    folder = library.user / entry.id
    if own := own_files(folder, quick=quick):
        return Holding("local", f"your own {some(own)}")
    if not (receipt := receipt_in(folder)):
        return Holding("built-in" if (library.built_in / entry.id).is_dir() else "missing")
    whole = all((folder / file.name).is_file() for file in entry.wanted)
    if whole and fingerprint(receipt.files) == fingerprint(entry.files):
        return Holding("installed")
    if receipt.repo.lower() != repo.lower():
        return Holding("local", f"the game that you pulled from {receipt.repo}")
    return Holding("update")


@dataclass(frozen=True)
class Shelf:
    hub: Hub
    commit: str
    index: Index

    @classmethod
    def open(cls, repo: str | None = None, revision: str | None = None) -> Self:
        """Whatever is read through it comes from the one commit that `revision` names now."""
        hub = Hub(repo)
        commit = hub.head(revision or settings.text("IBGAMER_HF_REVISION")).commit
        index = hub.index(commit)
        if commit is None or index is None:
            raise BadInput(
                f"{hub.repo} holds no library: it has no {INDEX}. "
                f"`ibgamer library push GAME --repo {hub.repo}` starts one."
            )
        return cls(hub, commit, index)

    def to_json(self, library: Library | None = None) -> dict[str, Any]:
        library, repo = library or Library(), self.hub.repo
        entries, broken = self.index.entries(repo)
        games = []
        for entry in entries:
            try:
                held = holding(entry, repo, library, quick=True)
            except BadInput as error:
                broken[entry.id] = str(error)
                continue
            facts = entry.model_dump(include=set(Entry.model_fields) - {"files"})
            games.append(facts | {"size": entry.bytes, "state": held.state, "atStake": held.at_stake})
        return {"repo": repo, "url": self.hub.url, "commit": self.commit, "games": games, "broken": broken}
