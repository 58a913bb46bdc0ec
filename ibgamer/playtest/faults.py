"""The errors oracle, and broken invariants: all that one game shows by itself."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from urllib.parse import urlsplit

from ibgamer.browser.notes import Note
from ibgamer.play.replay_file import Claim
from ibgamer.playtest.cases import Case, claim
from ibgamer.playtest.inspection import Played, Sighting
from ibgamer.playtest.rules import Invariant

_OUR_FRAME = re.compile(r"^\s+at .*(ibgamer://|UtilityScript)")
_PLACE = re.compile(r"^\s+at (?:.*\()?(\S+:\d+:\d+)\)?$", re.MULTILINE)
_NETWORK_ERROR = re.compile(r"Failed to fetch|NetworkError|Failed to load")
_NOT_MIRRORED = "(the mirror has no "
_ALIKE = 0.6
_DEATHS = {
    "hang": (
        "The page hangs",
        "Look for an endless loop. `hangSeconds` sets how long the page may be silent.",
    ),
    "crash": ("The page crashes", None),
}


def faults_of(played: Played) -> Iterator[Case]:
    result, trail = played.result, played.trail
    if result.unplayable:  # A server that is down is no fault of the game's.
        return
    kept_out = any(note.kind == "refused" or _is_beyond_the_mirror(note, played) for note in result.notes)
    for note in result.notes:
        until = note.step or trail.steps
        if note.kind == "game-error" and not (kept_out and _NETWORK_ERROR.search(note.detail)):
            found = claim(
                "errors", "exception", _pattern(note.detail), note.detail, stack=_frames(note.stack)
            )
            missing = kept_out and note.detail.startswith("ReferenceError")
            detail = "A request was kept from the network, and may be what defines it." if missing else None
            yield Case(found, played, trail.until(until), detail)
        elif note.kind == "failed-load" and not _is_beyond_the_mirror(note, played):
            url, _, reason = note.detail.partition(" (")
            path = urlsplit(url).path
            reason = "(not in the mirror)" if _NOT_MIRRORED in note.detail else f"({reason}"
            found = claim("errors", "failed-load", _pattern(path), f"Cannot load {url} {reason}")
            yield Case(found, played, trail.until(until))
    for seen in played.sightings:
        yield Case(
            _claim_of(seen, played), played, trail.until(seen.step), _evidence(seen, played), seen.state
        )
    if death := result.death:
        message, detail = _DEATHS[death.kind]
        found = claim("errors", death.kind, "page", message, stack=_frames(death.stack))
        yield Case(found, played, trail, detail or str(death), played.state)


def same_cause(one: Claim, other: Claim) -> bool:
    """Errors that differ only in a name are one, if they come from one place."""
    if one.id == other.id:
        return True
    places = [_PLACE.findall(item.stack or "")[:1] for item in (one, other)]
    together = one.kind == other.kind == "exception" and places[0] and places[0] == places[1]
    return bool(together) and SequenceMatcher(None, one.key, other.key).ratio() >= _ALIKE


def _claim_of(seen: Sighting, played: Played) -> Claim:
    check = None if seen.check is None else played.checks[seen.check]
    if not isinstance(check, Invariant):
        verb = "reads" if seen.value.startswith('"') else "is"
        return claim("errors", "not-finite", seen.path, f"{seen.path} {verb} {seen.value}")
    rules = {"invariants": [check.to_json()]}
    return claim("invariant", check.mode, check.name, f'"{check.name}" does not hold', rules=rules)


def _evidence(seen: Sighting, played: Played) -> str | None:
    check = None if seen.check is None else played.checks[seen.check]
    if not isinstance(check, Invariant):
        return "The extractor gave it, and JSON makes null of it." if seen.path.startswith("state") else None
    after = f" of {check.when}" if check.when else ""
    within = f", within {check.within:g} s{after}" if check.within else ""
    return f"{check.mode}: {check.test.strip()}{within}"


def _is_beyond_the_mirror(note: Note, played: Played) -> bool:
    """Another site's file, of which the mirror says nothing."""
    elsewhere = urlsplit(note.detail.partition(" (")[0]).hostname if _NOT_MIRRORED in note.detail else None
    return elsewhere is not None and elsewhere != played.bout.setup.site.host


def _pattern(text: str) -> str:
    return re.sub(r"-?\d+(\.\d+)?", "#", text)


def _frames(stack: str | None) -> str | None:
    lines = [line for line in (stack or "").splitlines() if re.match(r"\s+at ", line)]
    return "\n".join(line for line in lines if not _OUR_FRAME.match(line)) or None
