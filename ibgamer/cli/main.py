"""Puts the verbs together, and turns every failure into a message and an exit code."""

import io
import logging
import os
import signal
import sys
import warnings
from importlib import metadata
from pathlib import Path
from typing import Annotated, NoReturn

import typer
from dotenv import load_dotenv
from dotenv.parser import parse_stream

from ibgamer.cli.add import add
from ibgamer.cli.check import check
from ibgamer.cli.library import library
from ibgamer.cli.measure import measure
from ibgamer.cli.output import print_json, remark
from ibgamer.cli.play import play
from ibgamer.cli.probe import probe
from ibgamer.cli.replay import replay
from ibgamer.cli.train import train
from ibgamer.cli.trainer import trainer
from ibgamer.cli.tune import tune
from ibgamer.errors import BadInput, EpisodeFailed, IbgamerError, IbgamerWarning, warn
from ibgamer.files import read_text

app = typer.Typer(
    name="ibgamer",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for verb in (play, replay, check, measure, probe, add, train, tune, trainer):
    app.command()(verb)
app.add_typer(library, name="library")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ibgamer {metadata.version('ibgamer')}")
        raise typer.Exit


@app.callback()
def _ibgamer(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Plays browser games on an exact, very fast clock, with no help from the game."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    _show_each_warning_once()
    try:
        _load_env(Path(".env"))
        app()
    except (IbgamerError, OSError) as error:
        _fail(error)
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit as leaving:
        # Typer has shown a wrong option on standard error, and is leaving because of it.
        if message := getattr(leaving.__context__, "format_message", None):
            _print_error_json(message())
        raise


def _load_env(path: Path) -> None:
    if not path.is_file():
        return
    text = read_text(path).replace("\0", "")
    for line in parse_stream(io.StringIO(text)):
        if line.error:
            warn(f"{path}, line {line.original.line}: this is not NAME=value, so it is ignored.")
    logging.getLogger("dotenv.main").disabled = True
    try:
        load_dotenv(stream=io.StringIO(text))
    except UnicodeEncodeError:
        raise BadInput(f"{path} has characters that this locale lacks. Set PYTHONUTF8=1.") from None


def _show_each_warning_once() -> None:
    said: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in said:
            said.add(str(message))
            remark("warning", message)

    warnings.simplefilter("always", IbgamerWarning)
    warnings.showwarning = show


def _fail(error: Exception) -> NoReturn:
    remark("error", error, "red")
    _print_error_json(str(error))
    sys.exit(1 if isinstance(error, EpisodeFailed) else 2)


def _print_error_json(message: str) -> None:
    try:
        if "--json" in sys.argv:
            print_json({"error": message})
        sys.stdout.flush()
    except OSError:  # Standard output is what failed. Python would try it again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
