"""Takes this machine's paths out of a game that is to be shared, and finds what must still not leave it."""

import codecs
import contextlib
import mmap
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ibgamer import settings
from ibgamer.files import MEGABYTE, read_json, write_json

_MAX_RECORD_BYTES = 256 * MEGABYTE
_MIN_SECRET = 8
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
# Each begins with a literal, which is what makes the search of a checkpoint quick.
_KEY_SHAPES = {
    "a Hugging Face token": rb"hf_[A-Za-z0-9]{30,}",
    "an API key": rb"sk-(?:(?:ant|proj|or)-[\w-]{20,}|[A-Za-z0-9]{32,})",
    "a GitHub token": rb"gh[pousr]_[A-Za-z0-9]{36,}",
    "a fine-grained GitHub token": rb"github_pat_\w{40,}",
    "an AWS key": rb"AKIA[A-Z0-9]{16}(?![\w+/])",
    "a private key": rb"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn])+[A-Za-z0-9+/]{20}",
}

_PATH = re.compile(r"(?:[A-Za-z]:|\\|~)?(?:[\\/][^\\/\n]+){2,}[\\/]?")
_SURELY_LOCAL = re.compile(r"/(home|Users|tmp|mnt|private|var/folders)/|[A-Za-z]:[\\/]")
_RECORDS = re.compile(r"(game|training)\.json|(profiles|windows|samples)/.*\.json|(mlp|laya)/.*\.json")
_MODELS = ("weights.json", "tokenizer.json", "vocab.json")
# Changing any of these would change how the game plays, or which checkpoint fits it.
_PLAYED = {"extractor", "instructions", "actions", "teacher", "askWhen", "params", "tests"}
_DESCRIPTIVE = {"description", "credits", "$schema"}


def _homes() -> list[str]:
    """A home that is the root of the disk, as in some containers, names nobody."""
    return sorted({str(home) for home in (Path.home(), Path.home().resolve()) if home.name})


class Scrubber:
    def __init__(self, folders: Iterable[Path]) -> None:
        ours = (
            settings.home(),
            settings.library_folder(),
            settings.runs_folder(),
            Path(tempfile.gettempdir()),
        )
        known = {
            str(path) for folder in (*folders, *ours) for path in (folder, folder.resolve()) if path.name
        }
        self._home = _starting_with(_homes())
        self._known = _starting_with(known)

    def scrub(self, name: str, path: Path) -> None:
        """Only our own records are rewritten: never a page's files, a script or a model."""
        if not _RECORDS.fullmatch(name) or path.name in _MODELS:
            return
        value = read_json(path, _MAX_RECORD_BYTES)
        any_path = name.startswith(("mlp/", "laya/")) and path.name != "laya.json"
        if isinstance(value, dict):
            kept = _PLAYED if name.startswith("profiles/") else set()
            kept = value.keys() - _DESCRIPTIVE if name == "game.json" else kept
            clean: Any = {
                key: item if key in kept else self._clean(item, any_path) for key, item in value.items()
            }
        else:
            clean = self._clean(value, any_path)
        if clean != value:
            write_json(path, clean, compact=name.startswith("windows/"))

    def _clean(self, value: Any, any_path: bool) -> Any:
        if isinstance(value, dict):
            return {key: self._clean(item, any_path) for key, item in value.items()}
        if isinstance(value, list):
            return [self._clean(item, any_path) for item in value]
        return self._clean_text(value, any_path) if isinstance(value, str) else value

    def _clean_text(self, text: str, any_path: bool) -> str:
        """Elsewhere than in a checkpoint, `/a/b` may as well be an address within the page."""
        if text.rstrip("/\\") in _homes():
            return "~"
        local = any_path or any(pattern.match(text) for pattern in (_SURELY_LOCAL, self._home, self._known))
        if local and _PATH.fullmatch(text):
            return _last_segment(text)
        text = self._home.sub(lambda match: "~" + match["rest"], text)
        return self._known.sub(lambda match: _last_segment(match[0]), text)


def _starting_with(folders: Iterable[str]) -> re.Pattern[str]:
    forms = {form for folder in folders for form in (folder, folder.replace("\\", "/"))}
    starts = "|".join(map(re.escape, sorted(forms, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w.~-])(?:{starts})(?![\w-])(?P<rest>(?:[\\/][^\s\"'`:,;()<>]*)?)")


def _last_segment(path: str) -> str:
    return re.split(r"[\\/]", path.rstrip("\\/"))[-1]


@dataclass(frozen=True)
class _Sign:
    what: str
    pattern: re.Pattern[bytes]
    anywhere: bool = False
    """Otherwise not in the middle of a word: `/root` is also part of `a.org/root`."""


class Detector:
    def __init__(self, token: str | None) -> None:
        secrets = {
            f"the value of {name}": value for name, value in os.environ.items() if _SECRET_NAME.search(name)
        }
        self._signs = [
            _Sign(what, re.compile(re.escape(os.fsencode(secret))), anywhere=True)
            for what, value in (secrets | {"your Hugging Face token": token or ""}).items()
            if len(secret := value.strip()) >= _MIN_SECRET
        ]
        self._signs += [_Sign(what, re.compile(shape)) for what, shape in _KEY_SHAPES.items()]
        for home in _homes():
            slashed = home.replace("\\", "/")
            forms = {home, slashed, slashed.replace("/", "\\/"), home.replace("\\", "\\\\")}
            forms |= {quote(os.fsencode(slashed), safe=safe) for safe in ("", "/:")}
            forms |= {re.sub(r"[^\0-\x7f]", lambda odd: f"\\u{ord(odd[0]):04x}", form) for form in forms}
            patterns = (re.compile(re.escape(os.fsencode(form)) + rb"(?![\w-])") for form in sorted(forms))
            self._signs += [_Sign("your home folder", item, slashed.count("/") > 1) for item in patterns]

    def findings(self, files: Mapping[str, Path]) -> list[str]:
        """Where each is, and never what it says."""
        found = []
        for name, path in files.items():
            with _searchable(path) as data:
                places = {sign.what: at for sign in self._signs if (at := _find(sign, data)) is not None}
                for what, at in places.items():
                    is_text = at < 16 * MEGABYTE and b"\0" not in data[:1024]
                    line = ", line " + str(data[:at].count(b"\n") + 1) if is_text else ""
                    found.append(f"{name}{line}: {what}")
        return found


def _find(sign: _Sign, data: bytes | mmap.mmap) -> int | None:
    for match in sign.pattern.finditer(data):
        before = data[max(0, match.start() - 3) : match.start()]
        escaped = re.search(rb"(\\[nrt]|%\w\w)\Z", before)
        if sign.anywhere or escaped or not re.search(rb"[\w.]\Z", before):
            return match.start()
    return None


@contextlib.contextmanager
def _searchable(path: Path) -> Iterator[bytes | mmap.mmap]:
    with path.open("rb") as file:
        start = file.read(2)
        if not start:
            yield b""
        elif start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) and path.stat().st_size < 16 * MEGABYTE:
            raw = start + file.read()
            yield raw.decode("utf-16", errors="replace").encode() + raw
        else:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                yield data
