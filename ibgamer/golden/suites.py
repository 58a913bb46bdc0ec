"""Finds files of cases, and reads one with all the checks that need no answer."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for

from ibgamer import settings
from ibgamer.errors import BadInput, did_you_mean
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.golden import fields
from ibgamer.golden.answers import leaves
from ibgamer.golden.cases import Case, CaseFile
from ibgamer.llm.errors import excerpt
from ibgamer.yaml_files import SUFFIXES, Location, YamlFile

GAME_FOLDER = "golden"
SHIPPED = Path(__file__).with_name("shipped")
SHIPPED_NAME = "prompts"
DEFAULT_SIMILARITY = 0.78

_ENDINGS = tuple(f".golden{suffix}" for suffix in SUFFIXES)
_NOT_SEARCHED = ("node_modules", "site-packages")


@dataclass(frozen=True)
class Suite:
    file: YamlFile
    content: CaseFile
    game: Game | None
    """The one that is its subject."""
    id: str
    """Names it in reports, so that its history can be followed."""

    @classmethod
    def load(cls, path: Path, owner: Game | None = None) -> Self:
        """`owner` is the game in whose folder the file lies."""
        file, owner = YamlFile.read(path), owner or _owner(path)
        content = file.parse(CaseFile)
        subject, place = content.subject, path.resolve()
        game, id = owner, str(place)
        if owner:
            # A game's folder may be someone else's, and must not be able to run Python.
            if subject.prompt or subject.function or subject.game not in (None, owner.id):
                file.refuse([(["subject"], "a game's own cases can have no other subject than that game.")])
            id = f"{owner.reference}/{GAME_FOLDER}/{path.name}"
        elif subject.game:
            game = _named_game(file, subject.game)
        elif not (subject.prompt or subject.function):
            file.refuse([(["subject"], 'subject needs a "game", a "prompt" or a "function".')])
        elif place.parent == SHIPPED.resolve():
            id = f"{SHIPPED_NAME}/{path.name}"
        suite = cls(file, content, game, id)
        file.refuse(suite._mistakes())
        return suite

    @property
    def cases(self) -> list[Case]:
        return self.content.cases

    def location(self, case: Case) -> tuple[str, int]:
        return "cases", next(index for index, other in enumerate(self.cases) if other is case)

    def where(self, case: Case) -> str:
        return self.file.where(*self.location(case))

    def schemas(self, case: Case) -> list[dict[str, Any]]:
        return [schema for schema in (self.content.json_schema, case.json_schema) if schema]

    def tolerance(self, case: Case) -> fields.Tolerance:
        return fields.Tolerance.of(self.content.tolerance if case.tolerance is None else case.tolerance)

    def threshold(self, case: Case) -> float:
        return case.similarity or self.content.similarity or DEFAULT_SIMILARITY

    def _mistakes(self) -> Iterator[tuple[Location, str]]:
        yield from _schema_mistakes(self.content.json_schema, ("schema",))
        names: set[str] = set()
        for index, case in enumerate(self.cases):
            here = ("cases", index)
            if case.name in names:
                yield (*here, "name"), f'another case is named "{case.name[:80]}". Rename one.'
            names.add(case.name)
            checks = (case.similar, case.invariants, self.content.invariants, self.schemas(case))
            if case.expect in (None, {}) and not any(checks):
                yield here, 'this case checks nothing. Give "expect", "similar", "invariants" or "schema".'
            if case.recorded and not self.game:
                yield (*here, "recorded"), '"recorded" is for the cases of a game.'
            if self.game and case.input is None and not case.recorded:
                yield here, 'this case has no "input", the state to decide on.'
            yield from fields.mistakes(case.expect, (*here, "expect"))
            yield from _schema_mistakes(case.json_schema, (*here, "schema"))


def _schema_mistakes(schema: dict[str, Any] | None, location: Location) -> Iterator[tuple[Location, str]]:
    if schema is None:
        return
    try:
        Draft202012Validator.check_schema({"$schema": schema.get("$schema", "")})
        validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        yield (*location, *error.absolute_path), f"this is not a JSON Schema: {excerpt(error.message, 200)}."
    for path, target in leaves(schema):
        if path.endswith(("$ref", "$dynamicRef")) and isinstance(target, str) and not target.startswith("#"):
            yield location, f'"{target[:80]}" is outside this schema. Copy it in under "$defs".'


def _named_game(file: YamlFile, name: str) -> Game:
    library, beside = Library(), file.path.parent / settings.expand(name)
    try:
        return library.find(beside if name not in library.ids() and os.path.isdir(beside) else name)  # noqa: PTH112
    except BadInput as error:
        raise BadInput(f"{file.where('subject', 'game')}: {error}") from None


def _owner(path: Path) -> Game | None:
    cases, library = path.parent.resolve(), Library()
    if cases.name != GAME_FOLDER:
        return None
    folder = cases.parent
    if folder.parent in (library.user.resolve(), library.built_in.resolve()) and folder.name in library.ids():
        return library.find(folder.name)
    return Game(folder) if (folder / "game.json").is_file() else None


def is_case_file(path: Path) -> bool:
    name = path.name.lower()
    if name.startswith(".") or not name.endswith(SUFFIXES):
        return False
    return name.endswith(_ENDINGS) or _owner(path) is not None


def suites_of(game: Game) -> list[Suite]:
    """A user's file takes the place of a built-in one of its name."""
    found = (path for root in reversed(game.roots) for path in (root / GAME_FOLDER).glob("[!.]*"))
    paths = {path.name: path for path in found if path.suffix.lower() in SUFFIXES}
    return [Suite.load(paths[name], game) for name in sorted(paths)]


def find_suites(targets: Sequence[str]) -> list[Suite]:
    """Each target is a file, a folder to search, a game, or `prompts` for the shipped cases."""
    found: dict[str, Suite] = {}
    for target in targets:
        if not (suites := _suites_in(target)):
            raise BadInput(
                f'"{target}" has no golden cases. They are in files named *.golden.yaml, or in a game\'s '
                f"{GAME_FOLDER}/ folder. `ibgamer golden {SHIPPED_NAME}` runs those of the trainer's prompts."
            )
        found |= {suite.id: suite for suite in suites}
    return list(found.values())


def _suites_in(target: str) -> list[Suite]:
    path, ids = SHIPPED if target == SHIPPED_NAME else settings.expand(target), Library().ids()
    if target in ids:
        return suites_of(Library().find(target))
    if path.is_dir():
        return [Suite.load(found) for found in _case_files(path)]
    if not path.exists():
        hint = did_you_mean(target, [*ids, SHIPPED_NAME, "history"])
        raise BadInput(f'There is no file, folder or game named "{target}".{hint}')
    return [Suite.load(path)]


def _case_files(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_SEARCHED)
        yield from filter(is_case_file, (Path(root, name) for name in sorted(names)))
