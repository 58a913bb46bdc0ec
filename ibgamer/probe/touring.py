"""One play with the inputs that answered, for the screenshot, the sprites, the score and what draws."""

import io
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice

from PIL import Image

from ibgamer.browser.notes import Note
from ibgamer.browser.stage import Stage
from ibgamer.games.definition import Definition
from ibgamer.games.inputs import Action
from ibgamer.probe.bench import Bench, take_sample, take_survey
from ibgamer.probe.sprites import MAX_CROPS, crops
from ibgamer.probe.survey import Box, Candidate, Survey, ask

_DRAWN_MS = 64
_MOVES = 16
_MOVE_MS = 320
_MAX_PADDED_SIDE = 8000
_RESTING = "window.__ibgamerRuntime.stage.drawing.resting = {}"


@dataclass(frozen=True)
class Tour:
    survey: Survey
    screenshot: bytes
    game_box: Box
    """Where the game is in the screenshot."""
    blank: bool
    sprites: dict[str, bytes]
    pictures: Counter[str]
    """By channel, how many were drawn."""
    fresh: Counter[str]
    """By channel, how many had not been shown before."""
    candidates: list[Candidate]
    rose: set[str]
    """The candidates whose value went up."""
    notes: list[Note]


def tour(bench: Bench, definition: Definition, controls: list[Action]) -> Tour:
    work = partial(_tour, definition=definition, controls=controls)
    found = bench.once(definition, work, "visible")
    # A game that draws only on a change may have made its last change while drawing was skipped.
    return bench.once(definition, work, "none") if found.blank and found.pictures.total() else found


async def _tour(stage: Stage, definition: Definition, controls: list[Action]) -> Tour:
    await take_sample(stage)
    await stage.evaluate("probe", _RESTING.format("false"))
    await stage.advance(_DRAWN_MS)
    first = await take_survey(stage, definition)
    game_box = await stage.tab.guard(stage.frame, _game_box(stage, first))
    screenshot = await stage.tab.screenshot()
    await stage.evaluate("probe", _RESTING.format("true"))
    candidates = await ask(stage, list[Candidate], "scores()")

    sprites = await crops(stage)
    pictures: Counter[str] = Counter()
    fresh: Counter[str] = Counter()
    rose: set[str] = set()
    documents = stage.documents
    for action in islice(cycle(controls or [None]), _MOVES):
        if action:
            await stage.send(_input(action), trusted=definition.input == "trusted")
        await stage.advance(_MOVE_MS)
        if stage.documents != documents:
            break
        for name, output in (await take_sample(stage)).items():
            pictures[name] += output.pictures
            fresh[name] += output.fresh
        sprites |= await crops(stage, limit=MAX_CROPS - len(sprites), known=sprites)
    else:
        first = first.model_copy(update={"buffered": (await take_survey(stage, definition)).buffered})
        for candidate in candidates:
            value, _ = await stage.evaluate("probe", candidate.expression)
            if isinstance(value, int | float) and value > candidate.value:
                rose.add(candidate.expression)
    blank = _is_blank(screenshot, game_box)
    return Tour(
        first, screenshot, game_box, blank, sprites, pictures, fresh, candidates, rose, stage.tab.notes.all()
    )


def _input(action: Action) -> dict[str, object]:
    places = {name: place for name, place in action.targets().items() if name in ("click", "pointer", "move")}
    return {"keys": action.keys or [], "pointer": None, **places}


async def _game_box(stage: Stage, survey: Survey) -> Box:
    """Playwright places a frame's elements on the page, whatever the frames' depth and origin."""
    if not stage.frame.parent_frame:
        return survey.canvases[0].box if survey.canvases else survey.target
    canvas = (
        await stage.frame.query_selector(f"css={survey.canvases[0].selector}") if survey.canvases else None
    )
    box = await (canvas or await stage.frame.frame_element()).bounding_box()
    return Box(**box) if box else survey.target


def cut(screenshot: bytes, box: Box, *, pad: bool = False) -> Image.Image:
    """The part of a screenshot within a box; all of it if the box is off screen.

    With `pad`, what lies off screen is black instead of left out.
    """
    image = Image.open(io.BytesIO(screenshot)).convert("RGB")
    if pad and min(box.width, box.height) >= 1 and max(box.width, box.height) <= _MAX_PADDED_SIDE:
        return image.crop((box.x, box.y, box.x + box.width, box.y + box.height))
    left, top = max(0, round(box.x)), max(0, round(box.y))
    right, bottom = min(image.width, round(box.x + box.width)), min(image.height, round(box.y + box.height))
    return image.crop((left, top, right, bottom)) if left < right and top < bottom else image


def _is_blank(screenshot: bytes, box: Box) -> bool:
    # A canvas's box takes in its border.
    margin = min(box.width, box.height) / 25
    inner = Box(
        x=box.x + margin, y=box.y + margin, width=box.width - 2 * margin, height=box.height - 2 * margin
    )
    return cut(screenshot, inner).getcolors(1) is not None
