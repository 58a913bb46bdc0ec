"""Puts the verbs together. Each is the function or group of its name, in the module of its name."""

from collections.abc import Iterable
from importlib import import_module, metadata
from typing import Annotated

import typer

VERBS = (
    *("ui", "play", "replay", "check", "measure"),
    *("probe", "add", "train", "tune", "trainer"),
    *("distill", "dataset", "export", "laya"),
    *("playtest", "compare", "judge", "golden"),
    "library",
)


def application(verbs: Iterable[str] = VERBS) -> typer.Typer:
    """Imports only these verbs, so that a command does not wait for the libraries of the others."""
    app = typer.Typer(
        name="ibgamer",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_ibgamer)
    for name in verbs:
        verb = getattr(import_module(f"ibgamer.cli.{name}"), name)
        if isinstance(verb, typer.Typer):
            app.add_typer(verb, name=name)
        else:
            app.command(name)(verb)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ibgamer {metadata.version('ibgamer')}")
        raise typer.Exit


def _ibgamer(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Plays browser games on an exact, very fast clock, with no help from the game."""
