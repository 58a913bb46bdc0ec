from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import number, print_json, say
from ibgamer.distill.autopilot import GLOBAL, autopilot
from ibgamer.errors import BadInput
from ibgamer.files import write_bytes
from ibgamer.games.library import Library
from ibgamer.train.teaching import taught_version


def export(
    game: shared.GameName,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="By default, <game>-autopilot.js.")] = None,
    version: shared.Version = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: shared.AsJson = False,
) -> None:
    """Write the MLP student as one JavaScript file, to ship in the game as an autopilot."""
    found = Library().find(game)
    version = version or taught_version(found, "mlp", live=False)
    data = autopilot(found, version).encode(errors="backslashreplace")
    name = f"{found.id}-autopilot.js"
    path = out / name if out and out.is_dir() else out or Path(name)
    try:
        write_bytes(path, data, exclusive=not force)
    except FileExistsError:
        raise BadInput(f"{path} exists. Add --force to replace it, or name another with --out.") from None
    if as_json:
        print_json({"game": found.id, "version": version, "path": str(path), "bytes": len(data)})
    else:
        say(f"Wrote {path} ({number(len(data) / 1024)} kB).")
        say(f"Load it ahead of the game's scripts, and call {GLOBAL}.start().")
