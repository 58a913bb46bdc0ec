"""Reading files as people save them, and writing so that a crash loses nothing."""

import json
import math
import os
import re
import tempfile
import uuid
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, CannotRun, warn

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 4 * MEGABYTE
MAX_DEPTH = 100

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package; a checkout has it alongside.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """UTF-8, or UTF-16 as Windows PowerShell writes it, without a byte-order mark."""
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is not a file.")
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.") from None


def read_json(path: Path, limit: int = MAX_FILE_BYTES) -> Any:
    text = read_text(path, limit)
    if not text.strip():
        raise BadInput(f"{path} is empty; it should hold JSON.")

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for key, value in pairs:
            if key in result and result[key] != value:
                warn(f'{path}: "{key}" is given twice; the last one counts.')
            result[key] = value
        return result

    too_deep = BadInput(f"{path} is nested more than {MAX_DEPTH} levels deep.")
    try:
        value = json.loads(text, object_pairs_hook=unique, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        where = f"{path}, line {error.lineno}, column {error.colno}"
        raise BadInput(f"{where}: not valid JSON ({_explain(error)}).") from None
    except ValueError as error:
        raise BadInput(f"{path}: {str(error).split(';')[0]}.") from None
    except RecursionError:
        raise too_deep from None
    if nesting(value) > MAX_DEPTH:
        raise too_deep
    return value


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:30]} is not a number that JSON can hold")
    return number


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments; remove it"
    if rest.startswith("```"):
        return "remove the ``` lines around it"
    if re.match(r",\s*[]}]", rest) or (before.endswith(",") and rest.startswith(("]", "}"))):
        return "remove the comma before the closing bracket"
    if rest.startswith(("'", "\u201c", "\u2018")):
        return 'text needs straight double quotes, "like this"'
    if not rest.strip():
        return "the file ends too early; a closing bracket may be missing"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def nesting(value: Any) -> int:
    level, depth = [value], 0
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def write_bytes(path: Path, data: bytes, *, exclusive: bool = False) -> None:
    """Replaces the file in one step. With `exclusive`, an existing one raises `FileExistsError` instead."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _publish(draft, path, exclusive)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        if exclusive and isinstance(error, FileExistsError) and path.exists():
            raise
        raise CannotRun(f"Cannot write {path}: {_why_not(error)}.") from None


def require_folder(folder: Path) -> None:
    """Makes a folder and tries it, so that a long job does not fail at its end."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        raise CannotRun(f"Cannot write in {folder}: {_why_not(error)}.") from None


def _why_not(error: OSError) -> str:
    in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
    return "a file is where a folder should be" if in_the_way else str(error.strerror)


def _publish(draft: Path, path: Path, exclusive: bool) -> None:
    if exclusive:
        try:
            return os.link(draft, path)
        except FileExistsError:
            raise
        except OSError:  # A file system without hard links.
            path.touch(exist_ok=False)
    draft.replace(path)
    return None


def write_json(path: Path, value: Any, *, compact: bool = False, exclusive: bool = False) -> None:
    layout: dict[str, Any] = {"separators": (",", ":")} if compact else {"indent": 2}
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, **layout) + "\n"
    # Half of a surrogate pair, which a page can produce, is written as its JSON escape.
    write_bytes(path, text.encode(errors="backslashreplace"), exclusive=exclusive)
