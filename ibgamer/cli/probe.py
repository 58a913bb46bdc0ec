from pathlib import Path
from typing import Annotated

import typer

from ibgamer import settings
from ibgamer.cli import options as shared
from ibgamer.cli.output import print_json, remark, say
from ibgamer.cli.progress import showing_progress
from ibgamer.games.inputs import Step, coordinates
from ibgamer.play.pool import LocalPool
from ibgamer.probe import probing
from ibgamer.probe.adding import default_id
from ibgamer.probe.report import ProbeReport
from ibgamer.probe.responses import KeyAnswer, Responses

Target = Annotated[str, typer.Argument(metavar="TARGET", help="An address, a folder or an HTML file.")]

_PRESSES = {"click": "clicks", "pointer": "a held button", "drag": "drags"}


def probe(
    target: Target,
    out: Annotated[
        Path | None, typer.Option(help="Where the screenshot and sprites go. By default, among the runs.")
    ] = None,
    jobs: shared.Jobs = None,
    headed: shared.Headed = False,
    mirror: shared.Mirror = None,
    refresh: shared.Refresh = False,
    as_json: shared.AsJson = False,
) -> None:
    """Find what draws a game, the adapter that fits, its start, and the inputs that it answers."""
    id = default_id(target)
    with LocalPool(jobs, mirror, refresh) as pool, showing_progress(id) as listener:
        report = probing.probe(target, pool.lanes, listener, headed=shared.is_headed(headed))
    screenshot, *sprites = report.write_pictures(out or settings.runs_folder() / id / "probe")
    if as_json:
        print_json(report.to_json() | {"screenshot": str(screenshot), "crops": list(map(str, sprites))})
    else:
        print_report(report)
        _line("Screenshot", screenshot)
        if sprites:
            _line("Sprites", f"{len(sprites)} in {sprites[0].parent}")
    print_problems(report)
    raise typer.Exit(1 if report.problems else 0)


def print_report(report: ProbeReport) -> None:
    survey, definition = report.tour.survey, report.definition
    _line("Page", survey.title or definition.url)
    if definition.frame:
        _line("Frame", definition.frame + (f", after: {_steps(definition.open)}" if definition.open else ""))
    for canvas in survey.canvases:
        _line(
            "Canvas", f"{canvas.selector}, {canvas.width} x {canvas.height}, {canvas.context or 'no context'}"
        )
    for engine in survey.engines:
        _line("Engine", f"{engine.name} {engine.version or ''}")
    options = [name for name in ("maps", "paths", "offscreen") if getattr(definition.perception, name)]
    _line("Adapter", f"{' + '.join([definition.perception.adapter, *options])} ({report.why_adapter})")
    _line("Start", _steps(definition.start) or "none needed, or none found")
    _line("Keys", ", ".join(map(_key, report.responses.keys)) or "none")
    _line("Pointer", _pointer(report.responses))
    if definition.input == "trusted":
        _line("Input", "only the browser's real input is taken")
    _line("Score", definition.score.expression or "none found")


def print_problems(report: ProbeReport) -> None:
    for note in [note for note in report.tour.notes if note.kind == "game-error"][:3]:
        remark("the game threw", note.detail)
    for problem in report.problems:
        remark("problem", problem, "red")


def _line(label: str, text: object) -> None:
    say(f"{label:<11}{text}")


def _steps(steps: list[Step]) -> str:
    words = []
    for step in steps:
        if step.click:
            words.append("click at {x:.2f}, {y:.2f}".format(**coordinates(step.click)))
        elif step.hold:
            words.append(f"press {' and '.join(step.hold)}")
        elif step.hold is None:
            words.append(f"wait {step.advance_ms / 1000:g} s")
    return "; ".join(words)


def _key(answer: KeyAnswer) -> str:
    if answer.same_as:
        return f"{answer.key} (as {answer.same_as})"
    return answer.key + (f" (after {answer.after})" if answer.after else " (pauses)" if answer.pauses else "")


def _pointer(responses: Responses) -> str:
    press = responses.press and _PRESSES[responses.press] + (
        ", by place" if responses.aimed else ", anywhere"
    )
    return "; ".join(filter(None, [press, "movement" if responses.follows else None])) or "none"
