"""A game's versions side by side: their scores, their history and what differs between two."""

import difflib
import json
import re
from collections.abc import Iterator

from ibgamer.games.game import Game
from ibgamer.games.profile import Profile
from ibgamer.games.summary import details
from ibgamer.server.wire import Json
from ibgamer.train.history import History

_CONTEXT_LINES = 3
_MAX_WORDS = 400
_MIN_LIKENESS = 0.5


def history_of(game: Game) -> Json:
    versions = [item | _extras(game.profile(item["version"])) for item in details(game)["versions"]]
    history = History.of(game)
    attempts = [attempt.model_dump() for attempt in history.attempts]
    return {"versions": versions, "attempts": attempts, "readerNotes": history.reader_notes}


def _extras(profile: Profile) -> Json:
    return {"parent": profile.parent, "results": profile.results and profile.results.to_json()}


def differences(before: Profile | None, after: Profile) -> list[Json]:
    """For each part, hunks of lines. With nothing to compare with, the whole of it."""
    old, new = _parts(before) if before else None, _parts(after)
    return [
        {"part": name, "hunks": list(_hunks(old[name], lines)) if old else _whole(lines)}
        for name, lines in new.items()
    ]


def _parts(profile: Profile) -> dict[str, list[str]]:
    settings = profile.model_dump(include={"tick_ms", "decide_on", "max_hold_ms", "lag_aware", "ask_when"})
    return {
        "instructions": profile.instructions.splitlines(),
        "teacher": (profile.teacher or "").splitlines(),
        "extractor": profile.extractor.splitlines(),
        "params": [f"{name} = {p.value:g}  ({p.min:g} to {p.max:g})" for name, p in profile.params.items()],
        "actions": [json.dumps(action.to_json(), ensure_ascii=False) for action in profile.actions],
        "timing": [f"{name} = {json.dumps(value)}" for name, value in settings.items() if value is not None],
    }


def _whole(lines: list[str]) -> list[list[Json]]:
    return [[_line(" ", number, [line]) for number, line in enumerate(lines)]] if lines else []


def _line(sign: str, index: int, pieces: list[str]) -> Json:
    """Every second piece is what changed within the line."""
    return {"sign": sign, "number": index + 1, "pieces": pieces}


def _hunks(old: list[str], new: list[str]) -> Iterator[list[Json]]:
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        hunk = []
        for tag, i, i_end, j, j_end in group:
            if tag == "equal":
                hunk += [_line(" ", n, [new[n]]) for n in range(j, j_end)]
                continue
            gone, come = [[line] for line in old[i:i_end]], [[line] for line in new[j:j_end]]
            for n in range(len(gone) if len(gone) == len(come) else 0):
                gone[n], come[n] = _marked(old[i + n], new[j + n])
            hunk += [_line("-", i + n, pieces) for n, pieces in enumerate(gone)]
            hunk += [_line("+", j + n, pieces) for n, pieces in enumerate(come)]
        yield hunk


def _marked(old: str, new: str) -> tuple[list[str], list[str]]:
    a, b = (re.findall(r"\w+|\W", line) for line in (old, new))
    matcher = difflib.SequenceMatcher(None, a, b, autojunk=False) if len(a) + len(b) <= _MAX_WORDS else None
    if not matcher or matcher.ratio() < _MIN_LIKENESS:
        return [old], [new]
    codes = matcher.get_opcodes()
    lead = [] if not codes or codes[0][0] == "equal" else [""]
    return (
        lead + ["".join(a[i:i_end]) for _, i, i_end, _, _ in codes],
        lead + ["".join(b[j:j_end]) for *_, j, j_end in codes],
    )
