"""`laya.json`, which describes a trainable folder and a playable one alike."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError
from tokenizers import Tokenizer

from ibgamer.errors import BadInput
from ibgamer.files import MEGABYTE, read_json, read_text, write_bytes, write_json
from ibgamer_laya.marks import Mark
from ibgamer_laya.reader import Reader

FORMAT = 1
MANIFEST = "laya.json"
TOKENIZER = "tokenizer.json"
MAX_BYTES = 64 * MEGABYTE
AGAIN = "Distil it again with `ibgamer laya distill`."


class Manifest(BaseModel):
    format: int = FORMAT
    base: str
    actions: list[str] = Field(min_length=1)
    temperature: float = Field(1, gt=0)
    trained_in: Literal["fp32", "bf16"] = "fp32"
    """Whatever it was, the last steps and the check of every close answer ran in fp32."""
    precision: Literal["fp32", "int8"] = "fp32"
    positions: int = Field(gt=1)
    sha256: dict[str, str] = {}
    marks: list[Mark]

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump(mode="json"), compact=True)

    def reader(self, folder: Path) -> Reader:
        text = read_text(folder / TOKENIZER, MAX_BYTES)
        try:
            tokenizer = Tokenizer.from_str(text)
        except Exception as error:  # The library raises nothing more exact.
            raise damaged(folder / TOKENIZER, error) from None
        return Reader(tokenizer, self.marks, self.positions)


def write_tokenizer(folder: Path, tokenizer: Tokenizer) -> None:
    write_bytes(folder / TOKENIZER, tokenizer.to_str().encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        raise BadInput(f"{folder} is not a Laya checkpoint: it has no {MANIFEST}. {AGAIN}")
    try:
        value = read_json(path, MAX_BYTES)
    except BadInput as error:
        raise BadInput(f"{error} {AGAIN}") from None
    version = value.get("format") if isinstance(value, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise BadInput(f"{path} has format {version}, and this ibgamer reads {FORMAT}. Update ibgamer.")
    try:
        return Manifest.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise damaged(path, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def damaged(path: Path, cause: object) -> BadInput:
    return BadInput(f"{path} is damaged ({first_line(cause)}). {AGAIN}")


def first_line(cause: object) -> str:
    return (str(cause).strip() or type(cause).__name__).splitlines()[0][:200].rstrip(".")
