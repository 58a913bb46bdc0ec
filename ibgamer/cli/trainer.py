from dataclasses import replace
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import print_json, remark, say
from ibgamer.llm.choice import TrainerChoice, choose, current_choice
from ibgamer.llm.trainer import trainer_status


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
        if warning := choose(replace(base, model=model or base.model, effort=effort or base.effort)):
            remark("warning", warning)
    status = trainer_status()
    if as_json:
        print_json(status)
    else:
        chosen = (f"{key} {status[key]}" for key in ("provider", "model", "effort") if status[key])
        say(", ".join(chosen).capitalize(), "bold")
        say("Ready." if status["ready"] else f"Not ready. {status['problem']}")
    raise typer.Exit(int(not status["ready"]))
