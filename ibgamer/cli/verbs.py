"""Puts the verbs together. Each is the function or group of its name, in the module of its name."""

from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

VERBS = {
    "ui": "Watch, add and train games in your browser.",
    "play": "Play a game, and save the replays.",
    "replay": "Play a replay again.",
    "check": "Is a seed the same game every time?",
    "measure": "Score a version on its fixed seeds.",
    "probe": "See how a page can be played.",
    "add": "Add a game from its address or folder.",
    "train": "Make an engine play better.",
    "tune": "Search a version's params, with no language model.",
    "trainer": "Show or choose the language model that trains.",
    "distill": "Teach a small, quick student.",
    "dataset": "Report on the rows that a student learns from.",
    "export": "Write a student as one JavaScript file.",
    "laya": "Set up, teach, evaluate and serve Laya.",
    "playtest": "Find a game's bugs, each as a replay.",
    "compare": "Compare two builds of a game.",
    "judge": "Have the trainer propose invariants.",
    "golden": "Test prompts against saved cases.",
    "library": "List, share and remove games.",
    "doctor": "Say what is ready on this machine.",
}


def application(verbs: Collection[str] = VERBS) -> typer.Typer:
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
    for name, summary in VERBS.items():
        verb = getattr(import_module(f"ibgamer.cli.{name}"), name) if name in verbs else _only_listed
        if isinstance(verb, typer.Typer):
            app.add_typer(verb, name=name, short_help=summary)
        else:
            app.command(name, short_help=summary)(verb)
    return app


def _only_listed() -> None:
    raise AssertionError("A verb that runs is imported first.")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata  # Only here: it is slow to import.

        print(f"ibgamer {metadata.version('ibgamer')}")
        raise typer.Exit


def _ibgamer(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Plays browser games on an exact, very fast clock, with no help from the game."""
