"""Files that people write by hand, in YAML or JSON. Every mistake is reported with its line."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.reader import ReaderError

from ibgamer.errors import BadInput, did_you_mean
from ibgamer.files import MEGABYTE, read_json, read_text, write_bytes
from ibgamer.games.record import Document, Record, describe, field_path

SUFFIXES = (".yaml", ".yml", ".json")
MAX_BYTES = MEGABYTE
MAX_DEPTH = 50
MAX_VALUES = 50_000
"""An alias counts as all that it stands for, here and in `MAX_CHARACTERS`."""
MAX_CHARACTERS = 16 * MEGABYTE

_MAX_MISTAKES = 20
_QUOTE_IT = "Put text such as an expression in quotes."
_NOT_YAML = re.compile("[\t\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|\b(NaN|Infinity)\b')

Location = Sequence[str | int]
Model = TypeVar("Model", bound=BaseModel)


class YamlRecord(Record):
    """An unknown key is a mistake here: a misspelt check would pass without checking."""

    model_config = ConfigDict(extra="forbid")


class YamlDocument(Document):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def load(cls, path: Path) -> Self:
        return YamlFile.read(path).parse(cls)


@dataclass(frozen=True)
class _Node:
    value: Any
    line: int
    children: dict[str | int, tuple[int, "_Node"]] = field(default_factory=dict)
    """Each with the line of its key."""
    values: int = 1
    characters: int = 0
    depth: int = 0


@dataclass(frozen=True)
class YamlFile:
    """Keep it to place mistakes that show later, such as an expression that does not compile."""

    path: Path
    data: Any
    _root: _Node

    @classmethod
    def read(cls, path: Path) -> Self:
        text = read_text(path, MAX_BYTES)
        if path.suffix.lower() != ".json":
            root = _Reader(path, text).document()
            return cls(path, root.value, root)
        for token in _JSON_TOKEN.finditer(text):
            if token[1]:
                line = text.count("\n", 0, token.start()) + 1
                raise BadInput(f"{path}, line {line}: {token[1]} is not a number that JSON can hold.")
        data = read_json(path, MAX_BYTES)
        # JSON is YAML but for a few characters, and only the lines are needed.
        return cls(path, data, _Reader(path, _NOT_YAML.sub(" ", text)).document())

    def line(self, *location: str | int) -> int:
        """Of the deepest part that the file has. Keys are spelt as in the file."""
        return self._find(location)[0]

    def where(self, *location: str | int) -> str:
        return f"{self.path}, line {self.line(*location)}"

    def refuse(self, mistakes: Iterable[tuple[Location, str]]) -> None:
        """Raises one `BadInput` for all of them, if there are any."""
        found = sorted(dict.fromkeys((self.line(*location), text) for location, text in mistakes))
        lines = [f"{self.path}, line {line}: {text}" for line, text in found[:_MAX_MISTAKES]]
        if len(found) > _MAX_MISTAKES:
            lines.append(f"And {len(found) - _MAX_MISTAKES} more.")
        if lines:
            raise BadInput("\n".join(lines).encode(errors="backslashreplace").decode())

    def parse(self, model: type[Model]) -> Model:
        data = {} if self.data is None else self.data
        if isinstance(data, dict):
            data = {key: value for key, value in data.items() if key != "$schema"}
            version, newest = data.get("format"), getattr(model, "current_format", math.inf)
            if isinstance(version, int | float) and version > newest:
                newer = f"it has format {version}, and this ibgamer reads up to {newest}. Upgrade ibgamer."
                self.refuse([(["format"], newer)])
        try:
            return model.model_validate(data)
        except ValidationError as error:
            self.refuse((problem["loc"], self._explain(problem, model)) for problem in error.errors())
            raise
        except UnicodeEncodeError:  # pydantic cannot hold a message that quotes half a character.
            raise BadInput(f"{self.path} has half of a character, as a \\u escape. Remove it.") from None

    def _find(self, location: Location) -> tuple[int, _Node]:
        line, node = self._root.line, self._root
        for part in location:
            line, node = node.children.get(part, (line, node))
        return line, node

    def _explain(self, problem: ErrorDetails, model: type[BaseModel]) -> str:
        if problem["type"] != "extra_forbidden":
            return describe(problem)
        location = [part for part in problem["loc"] if not str(part).startswith("<")]
        beside = self._find(location[:-1])[1].children.keys()
        kinds = [[item.alias or name for name, item in kind.model_fields.items()] for kind in _models(model)]
        most = max(len(beside & keys) for keys in kinds)
        known = [key for keys in kinds if len(beside & keys) == most for key in keys]
        return f'unknown key "{field_path(location)[:200]}".{did_you_mean(str(location[-1]), known)}'


def _models(annotation: Any, seen: set[type] | None = None) -> Iterator[type[BaseModel]]:
    seen = set() if seen is None else seen
    inner = list(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, BaseModel) and annotation not in seen:
        seen.add(annotation)
        inner = [item.annotation for item in annotation.model_fields.values()]
        yield annotation
    for part in inner:
        yield from _models(part, seen)


class _Reader:
    """Builds JSON's kinds of value from the parser's events, so that a limit stops the reading."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text
        self._yaml = YAML(typ="safe", pure=True)
        self._events = self._yaml.parse(text)
        self._anchors: dict[str, _Node] = {}
        self._values = self._characters = 0

    def document(self) -> _Node:
        root = _Node(None, 1)
        try:
            for event in self._events:
                if isinstance(event, events.DocumentStartEvent):
                    node = self._node(next(self._events), 0)
                    if root.value is not None and node.value is not None:
                        raise self._mistake(_line(event), "a second document begins. Remove the --- line.")
                    root = root if node.value is None else node
        except MarkedYAMLError as error:
            raise self._mistake(*self._syntax(error)) from None
        except ReaderError as error:
            line = self._text.count("\n", 0, error.position) + 1
            raise self._mistake(line, f"remove the control character U+{error.character:04X}.") from None
        except (AssertionError, ValueError, OverflowError) as error:  # An odd %YAML line, escape or number.
            reason = str(error).split(";")[0][:100]
            raise self._mistake(self._yaml.reader.line + 1, f"not valid YAML ({reason}).") from None
        return root

    def _mistake(self, line: int, text: str) -> BadInput:
        return BadInput(f"{self._path}, line {line}: {text}")

    def _syntax(self, error: MarkedYAMLError) -> tuple[int, str]:
        problem, context = error.problem or "", error.context or ""
        unfinished = re.search("quoted scalar|simple key|flow (sequence|mapping)", context)
        mark = error.context_mark if unfinished and "escape" not in problem else error.problem_mark
        number = (mark or error.context_mark).line + 1
        lines = self._text.split("\n")
        if "'`'" in problem and "```" in self._text:
            fix = "Remove the ``` lines around it."
        elif "\xa0" in "".join(lines[max(0, number - 2) : number]):
            fix = "This line or the one before has a no-break space; type a plain one."
        elif "'\\t'" in problem:
            fix = "Indent with spaces, not tabs."
        elif "escape" in problem:
            fix = "Put text with a backslash in 'single quotes'."
        elif unfinished:
            fix = "A colon, a comma, a closing quote or a bracket may be missing."
        else:
            fix = f"Check the indentation. {_QUOTE_IT}"
        return number, f"not valid YAML ({problem[:200]}). {fix}"

    def _node(self, event: Any, depth: int) -> _Node:
        line = _line(event)
        if isinstance(event, events.AliasEvent):
            if not (node := self._anchors.get(event.anchor)):
                raise self._mistake(line, f"*{event.anchor[:60]} names nothing above it. {_QUOTE_IT}")
            self._count(line, node.values, node.characters, depth + node.depth)
            return node
        if event.tag is not None:
            raise self._mistake(line, f'YAML reads a leading "!" as a tag. {_QUOTE_IT}')
        if isinstance(event, events.ScalarEvent):
            self._count(line, 1, len(event.value), depth)
            node = _Node(self._scalar(event), line, characters=len(event.value))
        else:
            values, characters = self._values, self._characters
            self._count(line, 1, 0, depth + 1)
            is_list = isinstance(event, events.SequenceStartEvent)
            children = self._items(depth + 1) if is_list else self._entries(depth + 1)
            plain = {key: child.value for key, (_, child) in children.items()}
            node = _Node(
                list(plain.values()) if is_list else plain,
                line,
                children,
                self._values - values,
                self._characters - characters,
                1 + max((child.depth for _, child in children.values()), default=0),
            )
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _count(self, line: int, values: int, characters: int, depth: int) -> None:
        self._values += values
        self._characters += characters
        if depth > MAX_DEPTH:
            raise self._mistake(line, f"this is nested more than {MAX_DEPTH} levels deep.")
        if self._values > MAX_VALUES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_CHARACTERS // MEGABYTE} MB of text"
            raise self._mistake(line, f"the file has over {limits}, with its aliases written out. Split it.")

    def _scalar(self, event: Any) -> Any:
        tag = self._yaml.resolver.resolve(ScalarNode, event.value, event.implicit)
        if str(tag).rpartition(":")[2] not in ("null", "bool", "int", "float"):
            return event.value
        value = self._yaml.constructor.construct_object(ScalarNode(tag, event.value))
        if isinstance(value, float) and not math.isfinite(value):
            raise self._mistake(_line(event), f"{event.value[:30]} is not a finite number.")
        return value

    def _until_the_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield event

    def _items(self, depth: int) -> dict[str | int, tuple[int, _Node]]:
        return {i: (_line(event), self._node(event, depth)) for i, event in enumerate(self._until_the_end())}

    def _entries(self, depth: int) -> dict[str | int, tuple[int, _Node]]:
        own: dict[str | int, tuple[int, _Node]] = {}
        merged: dict[str | int, tuple[int, _Node]] = {}
        for key in self._until_the_end():
            line = _line(key)
            if not isinstance(key, events.ScalarEvent):
                raise self._mistake(line, f"a key should be plain text. {_QUOTE_IT}")
            self._node(key, depth)
            node = self._node(next(self._events), depth)
            if key.value == "<<" and not key.style:
                parts = [part for _, part in node.children.values()] if type(node.value) is list else [node]
                if not all(isinstance(part.value, dict) for part in parts):
                    raise self._mistake(line, "<< merges an object, or a list of objects.")
                for part in parts:
                    merged = part.children | merged
            elif key.value in own:
                first = own[key.value][0]
                raise self._mistake(line, f'"{key.value[:60]}" is already given on line {first}. Keep one.')
            else:
                own[key.value] = line, node
        return merged | own


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def write_yaml(path: Path, data: dict[str, Any], *, exclusive: bool = False) -> None:
    """`data` is plain JSON."""
    yaml, text = YAML(), io.StringIO()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.ignore_aliases = lambda data: True
    yaml.dump(data, text)
    write_bytes(path, text.getvalue().encode(), exclusive=exclusive)
