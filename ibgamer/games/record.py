"""What every file format shares: JavaScript's names and numbers, kept unknown keys, and clear errors."""

import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from ibgamer.errors import BadInput, did_you_mean, nearest, warn
from ibgamer.files import MAX_FILE_BYTES, read_json

MAX_SEEDS = 100_000
MAX_LAG_MS = 2000
MAX_SEED = 2147483646
_MAX_PROBLEMS = 5
_PATTERN_WORDS: dict[str, str] = {}
_WANTED = {
    "model_type": "should be an object",
    "dict_type": "should be an object",
    "list_type": "should be a list, in [ ]",
    "string_type": "should be text, in quotes",
    "int_type": "should be a whole number",
    "float_type": "should be a number",
    "bool_type": "should be true or false",
}


def plain_number(value: Any) -> Any:
    """JavaScript has one kind of number: 1.0 is 1."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def whole(value: float) -> int:
    """As JavaScript rounds: a half goes up."""
    return math.floor(value + 0.5)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def matching(pattern: str, words: str) -> Any:
    """A constraint on text, which an error explains with `words` instead of the pattern."""
    _PATTERN_WORDS[pattern] = words
    return Field(pattern=pattern)


Whole = BeforeValidator(plain_number)
Number = Annotated[float, Field(allow_inf_nan=False)]
Text = Annotated[str, AfterValidator(_not_blank)]
Seed = Annotated[int, Field(ge=0, le=2**53), Whole]
VersionNumber = Annotated[int, Field(ge=1, le=1_000_000), Whole]
Flag = Annotated[bool, BeforeValidator(lambda value: value is True), WithJsonSchema({"examples": [True]})]
"""Only `true` counts."""


class Record(BaseModel):
    """A JSON object in a file. `null` means the same as leaving a key out."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="allow",
        strict=True,
        frozen=True,
        defer_build=True,
    )
    open_ended: ClassVar[bool] = False
    """Unknown keys are expected, and earn no warning."""

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = {*cls.model_fields, *cls.json_keys()}
        return {key: value for key, value in data.items() if value is not None or key not in known}

    @classmethod
    def json_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    def to_json(self) -> dict[str, Any]:
        """The keys that were given, as they are written in a file."""
        result: dict[str, Any] = _plain(self.model_dump(exclude_unset=True))
        return result

    def changed(self, **changes: Any) -> Self:
        """A checked copy with other values, given by their Python names."""
        given = {name: getattr(self, name) for name in self.model_fields_set & set(type(self).model_fields)}
        return self.model_validate({**(self.model_extra or {}), **given, **changes})

    @classmethod
    def parse(cls, data: Any, source: str) -> Self:
        """Raises `BadInput` that names `source` and each wrong field."""
        try:
            record = cls.model_validate(data)
        except ValidationError as error:
            problems = list(dict.fromkeys(describe(problem) for problem in error.errors()))
            more = [f"and {len(problems) - _MAX_PROBLEMS} more"] if len(problems) > _MAX_PROBLEMS else []
            separator = "\n  " if len(problems) > 1 else " "
            raise BadInput(separator.join([f"{source}:", *problems[:_MAX_PROBLEMS], *more])) from None
        except UnicodeEncodeError as error:  # pydantic cannot hold a message that quotes half a character.
            raise BadInput(f"{source}: {error.object.encode(errors='backslashreplace').decode()}") from None
        for message in list(_unknown_keys(record, ()))[:20]:
            warn(f"{source}: {message}")
        return record


class Document(Record):
    """A whole file. One without `format` is of format 1, as IronBee Gamer writes it."""

    max_bytes: ClassVar[int] = MAX_FILE_BYTES
    current_format: ClassVar[int] = 1
    format: Annotated[int, Field(ge=1), Whole] = 1

    @classmethod
    def parse(cls, data: Any, source: str) -> Self:
        version = data.get("format") if isinstance(data, dict) else None
        if isinstance(version, int | float) and version > cls.current_format:
            raise BadInput(
                f"{source} has format {version}, and this ibgamer reads up to {cls.current_format}. "
                "Upgrade ibgamer."
            )
        return super().parse(data, source)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.parse(read_json(path, cls.max_bytes), str(path))

    def to_json(self) -> dict[str, Any]:
        return {"format": self.current_format} | super().to_json()


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else plain_number(value)


def field_path(location: Sequence[str | int]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def describe(problem: ErrorDetails) -> str:
    # A union's members are tagged "<name>", so that they can be left out of the path.
    location = [part for part in problem["loc"] if not str(part).startswith(("<", "[key]"))]
    path, given, kind = field_path(location), problem["input"], problem["type"]
    if kind == "missing":
        strangers = given.keys() - _keys_of_all(Record) if isinstance(given, dict) else ()
        typo = nearest(str(location[-1]), strangers)
        return f"{path} is missing." + (f' Is "{typo}" meant to be it?' if typo else "")
    if kind == "string_pattern_mismatch" and (words := _PATTERN_WORDS.get(problem["ctx"]["pattern"])):
        problem = {**problem, "msg": f"Input should be {words}"}
    if kind == "value_error":
        message = problem["msg"].removeprefix("Value error, ")
        return (f"{path}: " if path else "") + message + ("" if message.endswith((".", "?")) else ".")
    shown = json.dumps(given, ensure_ascii=False, default=str)
    shown = shown if len(shown) <= 60 else f"{shown[:57]}..."
    wanted = _WANTED.get(kind) or problem["msg"].split(" ", 1)[1]
    hint = ""
    if kind == "literal_error" and isinstance(given, str):
        hint = did_you_mean(given, problem["ctx"]["expected"].split("'")[1::2])
    if not wanted.startswith("should"):
        wanted = f"is wrong ({problem['msg']})"
    return f"{path or 'the file'} {wanted.replace(' after validation', '')}; it is {shown}.{hint}"


def _keys_of_all(kind: type[Record]) -> set[str]:
    return set(kind.json_keys()).union(*map(_keys_of_all, kind.__subclasses__()))


def _unknown_keys(value: Any, location: tuple[str | int, ...]) -> Iterator[str]:
    if isinstance(value, Record) and not value.open_ended:
        for key in value.model_extra or {}:
            if key != "$schema":
                hint = did_you_mean(key, value.json_keys())
                yield f'unknown key "{field_path((*location, key))}" is kept but has no effect.{hint}'
        for name, field in type(value).model_fields.items():
            yield from _unknown_keys(getattr(value, name), (*location, field.alias or name))
    elif isinstance(value, list | dict):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unknown_keys(item, (*location, part))
