import shlex
from pathlib import Path
from typing import Annotated

import typer

from ibgamer.cli import options as shared
from ibgamer.cli.output import print_json, say
from ibgamer.cli.progress import showing_progress
from ibgamer.play.pool import LocalPool
from ibgamer.playtest import judging
from ibgamer.playtest.judge_trials import Proposal
from ibgamer.playtest.targets import find_target


def judge(
    target: Annotated[str, typer.Argument(metavar="GAME", help="As it was given to `playtest`.")],
    report: Annotated[Path | None, typer.Option(help="A playtest's folder. By default, the latest.")] = None,
    invariants: Annotated[Path | None, typer.Option(help="In place of the game's playtest.yaml.")] = None,
    note: Annotated[str | None, typer.Option(help="What the trainer should look for.")] = None,
    games: Annotated[
        int, typer.Option(min=1, help="How many of the playtest's games to try invariants on.")
    ] = judging.DEFAULT_GAMES,
    mirror: shared.Mirror = None,
    as_json: shared.AsJson = False,
) -> None:
    """Have the trainer read flags and transcripts, and propose invariants. It never fails a build."""
    found, options = find_target(target), judging.JudgeOptions(report, invariants, note, games)
    with LocalPool(1, mirror) as pool, showing_progress(found.id) as listener:
        advice = judging.judge(found, options, pool, listener)
    if as_json:
        return print_json(advice.to_json())
    say(advice.analysis)
    for proposal in advice.offered:
        _print_offer(proposal)
    say("")
    for proposal in advice.refused:
        say(f'Not offered, "{proposal.name}": {proposal.refusal}', "dim")
    if not advice.file:
        return say("There is no invariant to offer.", "bold")
    say(f"Copy those that you agree with into playtest.yaml, from {advice.file}", "bold")
    return say(f"ibgamer playtest {shlex.join([target, '--invariants', str(advice.file)])}", "cyan")


def _print_offer(proposal: Proposal) -> None:
    say(f"\n{proposal.name}", "bold")
    for key, value in proposal.invariant.to_json().items() if proposal.invariant else ():
        if key != "name":
            say(f"  {key}: {value}")
    say(f"  {proposal.why}", "dim")
    say(f"  I{proposal.result[1:]}.", "yellow" if proposal.breaches else "green")
    for game, _ in proposal.breaches[:1]:
        if game.replay:
            say(f"  ibgamer replay {shlex.quote(game.replay)}", "cyan")
