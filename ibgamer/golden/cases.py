"""The format of a file of golden cases."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from ibgamer.games.record import Number, Text, VersionNumber, Whole, matching
from ibgamer.golden.fields import Tolerance
from ibgamer.yaml_files import YamlDocument, YamlRecord

MAX_RUNS = 25
WHOLE_ANSWER = ""


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression ({error})") from None
    return pattern


def _tolerance(value: Any) -> Any:
    Tolerance.of(value)
    return value


def _by_field(value: Any) -> Any:
    return {WHOLE_ANSWER: value} if isinstance(value, str) else value


def _yes_or_no(value: Any) -> Any:
    return ("yes" if value else "no") if isinstance(value, bool) else value


_Pattern = Annotated[str, Field(min_length=1), AfterValidator(_compiles)]
_Margin = Annotated[Any, AfterValidator(_tolerance), WithJsonSchema({"type": ["number", "string"]})]
_Texts = Annotated[dict[str, Text], BeforeValidator(_by_field, json_schema_input_type=str | dict[str, str])]


class Subject(YamlRecord):
    """What answers the cases: a game's engine, a trainer prompt, or a function."""

    game: Text | None = Field(None, description="A library id, or a folder from this file.")
    engine: Text | None = None
    version: VersionNumber | None = None
    prompt: Text | None = None
    provider: Text | None = None
    model: Text | None = None
    effort: Text | None = None
    function: Annotated[str, matching(r"^.+:[\w.]+$", "file.py:name or module:name")] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.game, self.prompt, self.function)) > 1:
            raise ValueError('give only one of "game", "prompt" and "function"')
        if (self.engine or self.version) and (self.prompt or self.function):
            raise ValueError('"engine" and "version" are for a game')
        return self


class Invariant(YamlRecord):
    matches: _Pattern | None = None
    never: _Pattern | None = None
    ask: Text | None = Field(None, description="A yes-or-no question about the answer, for the trainer.")
    answer: Annotated[Literal["yes", "no"], BeforeValidator(_yes_or_no)] = "yes"
    field: str = Field(WHOLE_ANSWER, description="The part of the answer to look at, such as `a.b[0]`.")
    optional: bool = Field(False, description="The answer may lack that field.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(kind is not None for kind in (self.matches, self.never, self.ask)) != 1:
            raise ValueError('give one of "matches", "never" and "ask"')
        if "answer" in self.model_fields_set and not self.ask:
            raise ValueError('"answer" goes with "ask"')
        return self


class Recorded(YamlRecord):
    """Raw frames that end in the case's state, from which another extractor makes its own."""

    window: Text
    version: VersionNumber | None = Field(None, description="The version whose state `input` is.")


class _Checks(YamlRecord):
    json_schema: dict[str, Any] | None = Field(None, alias="schema")
    invariants: list[Invariant] = []
    tolerance: _Margin = Field(None, description='For numbers: 0.01 by default, or a share such as "5%".')
    similarity: Annotated[Number, Field(gt=0, le=1)] | None = Field(None, description="0.78 by default.")


class Case(_Checks):
    name: Text
    note: str | None = None
    input: Any = None
    recorded: Recorded | None = None
    expect: Any = Field(None, description="Fields that the answer must have.")
    similar: _Texts = Field({}, description="What the answer, or each named field of it, should say.")


class CaseFile(_Checks, YamlDocument):
    """Golden cases. Checks given here apply to every case."""

    subject: Subject = Subject()
    runs: Annotated[int, Field(ge=1, le=MAX_RUNS), Whole] = 3
    cases: Annotated[list[Case], Field(min_length=1)]
