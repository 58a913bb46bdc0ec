"""Chooses how a game is read and scored, from what a tour of it showed."""

from ibgamer.games.definition import Perception, Score
from ibgamer.probe.touring import Tour

_HOOK_READ = "(text => { try { return JSON.parse(text); } catch { return text; } })(render_game_to_text())"
# A canvas that is this small a part of a page of elements is an ornament.
_MIN_CANVAS_AREA = 150 * 100


def choose_perception(tour: Tour) -> tuple[Perception, str]:
    """The adapter, and why."""
    survey, drawn, fresh = tour.survey, tour.pictures, tour.fresh
    if survey.hook:
        described = f"What the page's own render_game_to_text() gives, such as: {survey.hook}"
        return Perception(adapter="custom", read=_HOOK_READ, format=described), "it has render_game_to_text()"
    if not survey.canvases or (survey.canvases[0].box.area < _MIN_CANVAS_AREA and fresh["elements"] > 1):
        return Perception(adapter="dom"), "it is made of elements"
    layers = survey.main_canvases
    for engine in survey.engines:
        if (engine.objects or engine.maps) and engine.canvas in [canvas.selector for canvas in layers]:
            maps = {"maps": True} if engine.maps else {}
            why = f"{engine.name} draws the largest canvas"
            return Perception.model_validate({"adapter": engine.name} | maps), why
    if other := next((canvas.context for canvas in layers if canvas.context not in ("2d", None)), None):
        return Perception(adapter="pixels"), f"no known engine lists what its {other} canvas shows"
    if fresh["bitmaps"] > 1 or (drawn["bitmaps"] and not drawn["sprites"] and not drawn["paths"]):
        return Perception(adapter="pixels"), "it writes its pixels itself"
    if fresh["webgl"] > 1 and not any(canvas.context != "2d" for canvas in survey.canvases):
        return Perception(adapter="pixels"), "it copies a hidden WebGL canvas to the screen"
    needs = {
        "paths": fresh["paths"] > 1
        or (drawn["paths"] and not drawn["sprites"])
        or (survey.buffered and fresh["bufferPaths"] > 1),
        "offscreen": survey.buffered,
    }
    ways = {"paths": ", with paths", "offscreen": ", through an off-screen buffer"}
    why = "it draws on a 2D canvas" + "".join(ways[name] for name, needed in needs.items() if needed)
    return Perception.model_validate({"adapter": "canvas2d"} | {k: True for k, v in needs.items() if v}), why


def choose_score(tour: Tour, perception: Perception) -> Score:
    """By name alone: the hook's, else one that was seen to rise, else the likeliest that starts at 0."""
    usable = [c for c in tour.candidates if c.source in ("hook", "variable", "element", perception.adapter)]
    numbers = [c for c in usable if not isinstance(c.value, bool)]
    numbers.sort(key=lambda c: (c.source != "hook", c.expression not in tour.rose, c.value != 0))
    ends = [c.expression for c in usable if c.value is False]
    if not numbers:
        return Score(label="points", from_state=True)
    over = f", over: {ends[0]}" if ends else ""
    return Score(label="points", expression=f"({{ score: {numbers[0].expression}{over} }})")
