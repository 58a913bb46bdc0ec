"""A game's files, from one folder or from two that read as one."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ibgamer.errors import BadInput
from ibgamer.files import read_json, write_json
from ibgamer.games.definition import Definition
from ibgamer.games.profile import Profile, Results
from ibgamer.games.record import Document, VersionNumber

DEFAULT_TRAIN_SEEDS = (101, 202, 303)
DEFAULT_TEST_SEEDS = (1001, 2002, 3003)


class State(Document):
    """state.json: the user's own choices for a game."""

    active: VersionNumber | None = None


@dataclass(frozen=True)
class Game:
    folder: Path
    """Where new files go. For a built-in game it need not exist yet."""
    built_in: Path | None = None
    """Read-only, and second to `folder` on a clash."""
    in_library: bool = False

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def reference(self) -> str:
        """What names this game in a command."""
        return self.id if self.in_library else str(self.folder)

    @property
    def roots(self) -> tuple[Path, ...]:
        return (self.folder, self.built_in) if self.built_in else (self.folder,)

    def file(self, name: str) -> Path | None:
        return next((root / name for root in self.roots if (root / name).exists()), None)

    @cached_property
    def definition(self) -> Definition:
        path = self.file("game.json")
        if path is None:
            raise BadInput(f"{self.folder} has no game.json. `ibgamer add <url or folder>` writes one.")
        definition = Definition.load(path)
        if definition.id != self.id:
            raise BadInput(
                f'{path}: id is "{definition.id}" but the folder is named "{self.id}". Make them the same.'
            )
        return definition

    def versions(self) -> list[int]:
        names = {path.name for root in self.roots for path in root.glob("profiles/v*.json")}
        return sorted(int(match[1]) for name in names if (match := re.fullmatch(r"v([1-9]\d*)\.json", name)))

    def profile_path(self, version: int) -> Path:
        path = self.file(f"profiles/v{version}.json")
        if path is None:
            known = ", ".join(map(str, self.versions())) or "none"
            raise BadInput(f"{self.id} has no version {version}. Its versions: {known}.")
        return path

    def profile(self, version: int) -> Profile:
        path = self.profile_path(version)
        data = read_json(path)
        return Profile.parse(data | {"version": version} if isinstance(data, dict) else data, str(path))

    def active_version(self) -> int | None:
        versions = self.versions()
        for chosen in (self._state().active, self.definition.active_version):
            if chosen in versions:
                return chosen
        paused = (version for version in reversed(versions) if not self.profile(version).live_only)
        return next(paused, max(versions, default=None))

    def activate(self, version: int) -> None:
        self.profile(version)
        write_json(self.folder / "state.json", self._state().changed(active=version).to_json())

    def add_version(self, profile: Profile) -> Profile:
        """Saves it under the next free number, whatever its own."""
        while True:
            numbered = profile.changed(version=max(self.versions(), default=0) + 1)
            try:
                path = self.folder / f"profiles/v{numbered.version}.json"
                write_json(path, numbered.to_json(), exclusive=True)
            except FileExistsError:
                continue
            return numbered

    def save_results(self, version: int, results: Results) -> Path:
        """Rewrites a version's results and leaves the rest of its file as it is."""
        path = self.folder / f"profiles/v{version}.json"
        write_json(path, read_json(self.profile_path(version)) | {"results": results.to_json()})
        return path

    def _state(self) -> State:
        path = self.folder / "state.json"
        try:
            return State.load(path) if path.exists() else State()
        except BadInput as error:
            raise BadInput(f"{error} It only says which version plays, so you may delete it.") from None
