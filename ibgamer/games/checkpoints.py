"""A student's checkpoints: `<student>/v<N>-<hash>-r<k>/`, each for one version exactly as it was taught."""

import hashlib
import json
import math
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field

from ibgamer.errors import BadInput, CannotRun
from ibgamer.files import write_json
from ibgamer.games.game import Game
from ibgamer.games.profile import Profile, Scores
from ibgamer.games.record import Document, Number

Student = Literal["mlp", "laya"]
STUDENTS: tuple[Student, ...] = ("mlp", "laya")

_NAME = re.compile(r"v([1-9]\d*)-([0-9a-f]{8})-r(\d+)")
# The last is IronBee Gamer's layout.
_WHOLE_WITH = {
    "mlp": [["weights.json"]],
    "laya": [["laya.json"], ["model.safetensors", "rl_agent_config.json"]],
}


class Report(Document):
    """distill.json: how a checkpoint was taught, and how it plays."""

    open_ended: ClassVar[bool] = True
    rules: str | None = Field(None, description="A hash of the teacher and params, which the name's lacks.")
    game_seconds: Number | None = None
    student: Scores | None = None
    reference: Scores | None = Field(None, description="What taught it, on the same seeds.")
    random: Scores | None = None
    lagged: Scores | None = None


@dataclass(frozen=True)
class Checkpoint:
    student: Student
    folder: Path
    version: int
    hash: str
    round: int

    @property
    def report(self) -> Report:
        path = self.folder / "distill.json"
        return Report.load(path) if path.exists() else Report()

    @property
    def bytes(self) -> int:
        return sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file())

    def fits(self, profile: Profile) -> bool:
        named = (self.version, self.hash) == (profile.version, profile.hash)
        return named and self.report.rules in (None, rules_hash(profile))


def rules_hash(profile: Profile) -> str:
    values = {name: param.value for name, param in profile.params.items()}
    return hashlib.sha256(json.dumps([profile.teacher, values], sort_keys=True).encode()).hexdigest()[:8]


def checkpoints(game: Game, student: Student) -> list[Checkpoint]:
    """The user's come first."""
    return [
        Checkpoint(student, folder, int(match[1]), match[2], int(match[3]))
        for root in game.roots
        for folder in sorted(root.glob(f"{student}/v*"))
        if (match := _NAME.fullmatch(folder.name))
        and any(all((folder / name).is_file() for name in names) for names in _WHOLE_WITH[student])
    ]


def find_checkpoint(game: Game, profile: Profile, student: Student) -> Checkpoint | None:
    """The user's before a built-in one, then the best mean, then the newest."""

    def rank(checkpoint: Checkpoint) -> tuple[bool, float, float]:
        scores, folder = checkpoint.report.student, checkpoint.folder
        return (
            folder.parent.parent == game.folder,
            scores.mean if scores else -math.inf,
            folder.stat().st_mtime,
        )

    return max((item for item in checkpoints(game, student) if item.fits(profile)), key=rank, default=None)


def require_checkpoint(game: Game, profile: Profile, student: Student) -> Checkpoint:
    if found := find_checkpoint(game, profile, student):
        return found
    version, taught = profile.version, sorted({item.version for item in checkpoints(game, student)})
    pinned = "" if version == game.active_version() else f" --profile-version {version}"
    fix = f"Teach one with `ibgamer distill {game.reference} --student {student}{pinned}`."
    if version in taught:
        raise BadInput(f"The {student} student of {game.id} is stale: v{version} was edited since. {fix}")
    others = f" It has one for {', '.join(f'v{other}' for other in taught)}." if taught else ""
    raise BadInput(f"{game.id} has no {student} student for v{version}.{others} {fix}")


def install(game: Game, profile: Profile, student: Student, source: Path, report: Report) -> Checkpoint:
    """Copies `source` in as the version's one checkpoint. The old one goes only once the new is whole."""
    parent = game.folder / student
    old = [item for item in checkpoints(game, student) if item.version == profile.version]
    stem = f"v{profile.version}-{profile.hash}"
    taken = (_NAME.fullmatch(path.name) for root in game.roots for path in root.glob(f"{student}/{stem}-r*"))
    round = max((int(match[3]) + 1 for match in taken if match), default=0)
    folder = parent / f"{stem}-r{round}"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=parent) as scratch:
            draft = Path(shutil.copytree(source, Path(scratch) / "new"))
            write_json(draft / "distill.json", report.to_json() | {"checkpoint": folder.name})
            draft.rename(folder)
            for item in old:
                if item.folder.parent == parent:
                    item.folder.rename(Path(scratch) / item.folder.name)
    except OSError as error:
        raise CannotRun(f"Cannot save the student in {parent}: {error.strerror or error}.") from None
    return Checkpoint(student, folder, profile.version, profile.hash, round)
