"""The `probe` job: what draws a game, where, how it starts, and which inputs it answers."""

import json
from collections.abc import Iterator

from ibgamer.browser.lanes import Lanes
from ibgamer.browser.stage import Stage
from ibgamer.browser.watchdog import ScriptFailed
from ibgamer.errors import EpisodeFailed
from ibgamer.games.definition import Definition
from ibgamer.games.inputs import Step
from ibgamer.play.events import Listener, Status, ignore
from ibgamer.probe.bench import Bench, Trial
from ibgamer.probe.controls import controls_for
from ibgamer.probe.gestures import IDLE, keys
from ibgamer.probe.locating import locate
from ibgamer.probe.perceiving import choose_perception, choose_score
from ibgamer.probe.report import ProbeReport
from ibgamer.probe.responses import ARROWS, CONFIRMS, LETTERS, Arena, Responses, find_responses
from ibgamer.probe.starting import find_start
from ibgamer.probe.target import bare_definition
from ibgamer.probe.touring import Tour, tour


def probe(
    target: str,
    lanes: Lanes,
    listener: Listener = ignore,
    *,
    headed: bool = False,
    start: list[Step] | None = None,
) -> ProbeReport:
    """`target` is an address, a folder or an HTML file. With `start`, none is looked for."""
    definition = bare_definition(target)
    bench = Bench(lanes, headed)
    listener(Status("looking for the game"))
    definition, survey = locate(bench, definition)
    arena = Arena.of(survey)
    restless = _calibrate(bench, definition)

    def with_start(bare: Definition) -> Definition:
        return find_start(bench, bare, arena) if start is None else bare.changed(start=start)

    if start is None:
        listener(Status("looking for its start"))
    started = with_start(definition)
    listener(Status("trying keys and clicks"))
    responses = find_responses(bench, started, arena)
    if not responses and _answers_real_input(bench, trusted := definition.changed(input="trusted"), arena):
        started = with_start(trusted)
        responses = find_responses(bench, started, arena)

    listener(Status("taking pictures"))
    controls = controls_for(responses)
    seen = tour(bench, started, controls)
    perception, why = choose_perception(seen)
    found = started.changed(
        perception=perception, score=choose_score(seen, perception), controls=controls or None
    )
    problems = list(_problems(bench, found, seen, responses, restless))
    return ProbeReport(target, found, why, seen, responses, problems, bench.plays)


def _calibrate(bench: Bench, definition: Definition) -> list[str]:
    """Tells the bench which channels repeat, and gives those that do not."""
    one, other = bench.play([Trial(definition, IDLE, take=take) for take in range(2)])
    if error := one.error or other.error:
        raise EpisodeFailed(error)
    names = list(one.samples[0])
    bench.channels = [name for name in names if name != "markup" and one.trace([name]) == other.trace([name])]
    return [name for name in names if name != "markup" and name not in bench.channels]


def _answers_real_input(bench: Bench, definition: Definition, arena: Arena) -> bool:
    return bool(bench.answers(definition, [keys(*ARROWS, *LETTERS, *CONFIRMS), arena.gesture("click")]))


def _problems(
    bench: Bench, definition: Definition, seen: Tour, responses: Responses, restless: list[str]
) -> Iterator[str]:
    canvases = seen.survey.main_canvases
    unpainted = canvases and all(not canvas.painted and canvas.context in ("2d", None) for canvas in canvases)
    if definition.perception.adapter != "dom" and canvases and (seen.blank or unpainted):
        yield f"The canvas {canvases[0].selector} is blank. {_why_blank(seen)}"
    elif seen.blank:
        yield f"The page is blank. {_why_blank(seen)}"
    taintable = all(canvas.context == "2d" for canvas in canvases)
    if definition.perception.adapter == "pixels" and taintable and not _has_pixels(bench, definition):
        yield (
            "The canvas cannot be read, because it shows images from another origin. Serve them from the "
            "game's own, or give the custom adapter a `read` expression."
        )
    if not responses and restless:
        yield (
            "Two idle plays of one seed differ, so an answer to an input cannot be told from chance. "
            "Write `controls` yourself; `ibgamer check` names the likely cause."
        )
    elif not responses:
        yield (
            "The game answered no key, click or drag. It may need a start that was not found, or other keys: "
            "see the screenshot, then write `start` and `controls` yourself."
        )


def _why_blank(seen: Tour) -> str:
    causes = {"game-error": "The game threw", "failed-load": "It could not load", "refused": "We refused"}
    for kind, cause in causes.items():
        if note := next((note for note in seen.notes if note.kind == kind), None):
            return f"{cause} {note.detail}"
    return "It may need a start that was not found, or a server of its own."


def _has_pixels(bench: Bench, definition: Definition) -> bool:
    async def read(stage: Stage) -> bool:
        return (await stage.evaluate("perception", definition.perception.expression))[0] is not None

    return bench.once(definition, read)


def score_problem(definition: Definition, lanes: Lanes, *, headed: bool = False) -> str | None:
    """Why the score expression does not work at the start of a game, if it does not."""

    async def read(stage: Stage) -> str | None:
        try:
            value, error = await stage.evaluate("score", definition.score.expression or "")
        except ScriptFailed as failure:
            return f"it {failure.problem}"
        if error:
            return f"it throws {error}."
        number = value.get("score") if isinstance(value, dict) else None
        works = isinstance(number, int | float) and not isinstance(number, bool)
        return None if works else f"its score is {json.dumps(number)[:80]}, not a number."

    unread = definition.changed(perception={"adapter": "dom"})
    blind = definition.perception.adapter == "pixels" and "__ibgamer" not in (
        definition.score.expression or ""
    )
    return Bench(lanes, headed).once(unread if blind else definition, read)
