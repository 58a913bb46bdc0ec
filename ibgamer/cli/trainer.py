from dataclasses import asdict, replace
from typing import Annotated

import typer

from ibgamer import settings
from ibgamer.cli import options as shared
from ibgamer.cli.output import print_json, remark, say
from ibgamer.llm.choice import TrainerChoice, current_choice, save_choice
from ibgamer.llm.trainer import Trainer, TrainerUnavailable


def trainer(
    provider: Annotated[str | None, typer.Option(help="claude-code, codex, openai or files.")] = None,
    model: Annotated[str | None, typer.Option(help="By default, the provider's own.")] = None,
    effort: Annotated[str | None, typer.Option(help="Such as low, medium or high.")] = None,
    as_json: shared.AsJson = False,
) -> None:
    """Show the language model that trains, and whether it is ready; with options, choose it."""
    if provider or model or effort:
        before = current_choice()
        base = before if provider in (None, before.provider) else TrainerChoice(provider or "")
        wanted = replace(base, model=model or base.model, effort=effort or base.effort)
        save_choice(wanted)
        if any(value and value != getattr(current_choice(), key) for key, value in asdict(wanted).items()):
            remark("warning", "The choice is saved, but IBGAMER_TRAINER_ variables override it.")
    choice, problem = current_choice(), None
    try:
        Trainer(choice, settings.runs_folder()).check()
    except TrainerUnavailable as error:
        problem = str(error)
    if as_json:
        print_json(asdict(choice) | {"ready": problem is None, "problem": problem})
    else:
        say(
            ", ".join(f"{key} {value}" for key, value in asdict(choice).items() if value).capitalize(), "bold"
        )
        say(f"Not ready. {problem}" if problem else "Ready.")
    raise typer.Exit(int(problem is not None))
