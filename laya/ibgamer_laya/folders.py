"""Writes a folder whole or not at all."""

import contextlib
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from ibgamer.errors import BadInput, CannotRun
from ibgamer.files import require_folder


@contextlib.contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Gives a draft to fill, which becomes `out`."""
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise BadInput(f"{out} already exists. Give a new folder.")
    draft = out.with_name(f".{out.name}.{uuid.uuid4().hex[:8]}.tmp")
    require_folder(draft)
    try:
        yield draft
        try:
            if out.exists():
                out.rmdir()
            draft.rename(out)
        except OSError as error:
            raise CannotRun(f"Cannot write {out}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
