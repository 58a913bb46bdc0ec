"""Runs a verb, and turns every failure into a message and an exit code."""

import io
import logging
import os
import signal
import sys
import warnings
from pathlib import Path
from typing import NoReturn

from dotenv import load_dotenv
from dotenv.parser import parse_stream

from ibgamer.cli.output import print_json, remark
from ibgamer.cli.verbs import VERBS, application
from ibgamer.errors import BadInput, EpisodeFailed, IbgamerError, IbgamerWarning, warn
from ibgamer.files import read_text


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
        application([word for word in sys.argv[1:] if word in VERBS][:1])()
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
