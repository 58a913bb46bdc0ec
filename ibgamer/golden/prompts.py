"""One of the trainer's prompts as the subject. A case's input fills its template."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from jinja2 import TemplateError
from PIL import Image

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.games.definition import Definition
from ibgamer.golden.answers import Reply
from ibgamer.golden.asking import Asker, choice_for, choice_name
from ibgamer.golden.cases import Case
from ibgamer.golden.suites import Suite
from ibgamer.llm import schemas
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.errors import excerpt
from ibgamer.llm.render import render
from ibgamer.llm.request import Request
from ibgamer.yaml_files import Location

_NONE = "(none)"
_GAME = {
    "id": "game",
    "name": "A game",
    "url": "index.html",
    "goal": "Score as much as you can.",
    "perception": {"adapter": "dom"},
    "score": {"label": "points", "expression": "({score: game.score, over: game.over})"},
    "budgets": {"gameSeconds": 60, "episodes": 1},
}
_COMMON: dict[str, Any] = {"game": _GAME, "repair": None, "images": []}
_CLOCK = {"seconds": 60, "lags": [], "plan": None}
_PLAYER = _COMMON | _CLOCK | {"note": None, "reader_notes": None, "code": [], "cases": []}
_SAMPLES = {"watching": _NONE, "blind_play": _NONE, "controls": [], "outcomes": ["0"], "kinds": ""}
_PROFILE = {
    "version": 1,
    "extractor": "(raw) => raw",
    "teacher": None,
    "instructions": _NONE,
    "tests": [],
    "settings": {},
}
_EVIDENCE = {"mean": 0, "random_mean": 0, "games": [], "ignores_seed": False, "actions": {}, "stripped": {}}

DEFAULTS: dict[str, dict[str, Any]] = {
    "reader": _COMMON
    | {
        "known": {},
        "page": {"globals": _NONE, "outline": _NONE, "frame": ""},
        "code": [],
        "fixed_score": False,
    },
    "setup": _PLAYER | {"samples": _SAMPLES},
    "improve": _PLAYER
    | {
        "profile": _PROFILE,
        "evidence": _EVIDENCE | {"problems": [], "sightings": [], "stories": []},
        "history": [],
        "rejected": None,
    },
    "teacher": _COMMON | {"profile": _PROFILE, "examples": []},
    "instruct": _COMMON
    | {"profile": _PROFILE, "mean": 0, "note": None, "limit": 6000, "confusions": [], "history": []},
    "judge": {"title": _GAME["name"], "goal": _GAME["goal"], "limit": 12, "images": []}
    | dict.fromkeys(("note", "extractor", "instructions", "raw", "trial"))
    | {key: [] for key in ("fields", "existing", "flags", "findings", "games")},
    "verdict": {"input": "", "items": [], "images": []},
}
"""Each prompt's variables. A case gives those that matter to it, and of an object only some keys."""


@dataclass(frozen=True)
class PromptSubject:
    name: str
    choice: TrainerChoice
    requests: dict[str, Request]
    """By the name of the case."""
    asker: Asker

    @classmethod
    def of(cls, suite: Suite, prompt: str, asker: Asker) -> Self:
        if prompt not in DEFAULTS:
            known = f"The prompts are {', '.join(DEFAULTS)}.{did_you_mean(prompt, DEFAULTS)}"
            suite.file.refuse([(["subject", "prompt"], f'there is no prompt "{prompt[:60]}". {known}')])
        choice, requests = choice_for(suite), {}
        mistakes: list[tuple[Location, str]] = []
        for case in suite.cases:
            here, given = (*suite.location(case), "input"), {} if case.input is None else case.input
            if found := list(_unknown(DEFAULTS[prompt], given, here)):
                mistakes += found
                continue
            try:
                requests[case.name] = _request(prompt, given, suite.file.path.parent)
            except (BadInput, TemplateError, TypeError, ValueError, AttributeError) as error:
                mistakes.append((here, f"this input does not fit the {prompt} prompt: {excerpt(str(error))}"))
        suite.file.refuse(mistakes)
        return cls(f"the {prompt} prompt on {choice_name(choice)}", choice, requests, asker)

    def question(self, case: Case) -> Any:
        return self.requests[case.name].prompt

    def replies(self, cases: Sequence[Case], runs: int) -> list[list[Reply]]:
        replies = self.asker.ask(
            self.choice, [self.requests[case.name] for case in cases for _ in range(runs)]
        )
        return [replies[start : start + runs] for start in range(0, len(replies), runs)]


def _unknown(defaults: dict[str, Any], given: Any, here: Location) -> Iterator[tuple[Location, str]]:
    if not isinstance(given, dict):
        yield here, f"{here[-1]} should be an object, with some of: {', '.join(defaults)}."
        return
    for key, value in given.items():
        if key not in (known := Definition.json_keys() if defaults is _GAME else defaults):
            yield (*here, key), f'the prompt has no variable "{key[:60]}".{did_you_mean(key, known)}'
        elif defaults is not _GAME and isinstance(defaults[key], dict) and defaults[key]:
            yield from _unknown(defaults[key], value, (*here, key))
        elif isinstance(defaults.get(key), list) and not isinstance(value, list):
            yield (*here, key), f"{key} should be a list."


def _request(prompt: str, given: dict[str, Any], folder: Path) -> Request:
    variables = {
        key: default | given.get(key, {}) if isinstance(default, dict) else given.get(key, default)
        for key, default in DEFAULTS[prompt].items()
    }
    if "game" in variables:
        variables["game"] = Definition.parse(variables["game"], "game")
    images = {f"{Path(name).stem}.png": _png(folder / name) for name in variables.pop("images")}
    schema = (
        schemas.verdicts(len(variables["items"])) if prompt == "verdict" else getattr(schemas, prompt.upper())
    )
    return Request(prompt, render(prompt, **variables), schema, images)


def _png(path: Path) -> bytes:
    try:
        with Image.open(path) as image:
            image.convert("RGB").save(png := io.BytesIO(), "PNG")
    except (OSError, Image.DecompressionBombError):
        raise BadInput(f"{path} is missing, or is not a picture.") from None
    return png.getvalue()
