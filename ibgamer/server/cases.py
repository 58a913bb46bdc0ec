"""Saves a decision, of a game being played or of a run, as a golden case."""

import json

from ibgamer.errors import BadInput
from ibgamer.golden.saving import save_decision
from ibgamer.play.scrubbing import Scrubber
from ibgamer.server.browsers import Browsers
from ibgamer.server.wire import Json, Message


class Case(Message):
    actions: list[str]
    """Any one of these is right."""
    name: str = ""
    note: str = ""


def save_case(case: Case, scrubber: Scrubber, game_ms: int, state: str | None, browsers: Browsers) -> Json:
    """The game is played again for the frames that led there, so that the case outlives its extractor."""
    if not (profile := scrubber.profile) or state is None:
        raise BadInput("A case needs the state that a version's extractor gave, and this moment has none.")
    with browsers.borrow() as pool:
        trace = scrubber.lead_up(game_ms, pool)
    words = {"name": case.name, "note": case.note}
    path = save_decision(
        scrubber.game, profile.version, json.loads(state), case.actions, **words, trace=trace
    )
    return {"file": str(path), "frames": len(trace)}
