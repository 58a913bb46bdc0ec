"""Tries the invariants that the judge proposes, and says which may be offered."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from ibgamer.browser.lanes import Lanes
from ibgamer.errors import BadInput
from ibgamer.llm.brevity import film
from ibgamer.playtest.judge_evidence import Evidence, Recorded, view_of
from ibgamer.playtest.judge_fields import unknown_read
from ibgamer.playtest.rules import Invariant
from ibgamer.playtest.transcripts import read_transcript
from ibgamer.playtest.trying import Breach, Trial, try_invariants
from ibgamer.wording import counted

MAX_PROPOSALS = 12

_KEYS = ("name", "always", "never", "eventually", "within", "when")
_PRESENT = {"previous": "state", "previousRaw": "raw", "previousScore": "score"}
_SHOWN_BREACHES = 2
_BREACH_BUDGET = 6000


@dataclass
class Proposal:
    name: str
    why: str
    invariant: Invariant | None = None
    refusal: str | None = None
    """Why it is not offered."""
    games: int = 0
    states: int = 0
    breaches: list[tuple[Recorded, Breach]] = field(default_factory=list)

    @property
    def result(self) -> str:
        if self.refusal:
            return self.refusal
        if not self.breaches:
            return f"it holds at {self.states:,} steps of {counted(self.games, 'game')}"
        places = [f"{game.title} at {at.game_ms / 1000:g} s" for game, at in self.breaches[:3]]
        return f"it breaks in {len(self.breaches)} of {self.games}: {', '.join(places)}"

    def feedback(self) -> str:
        """For the trainer, with the step at which it broke."""
        lines = [f'"{self.name}": {self.result}']
        for game, at in self.breaches[:_SHOWN_BREACHES]:
            steps = read_transcript(at.transcript).steps[max(0, at.step - 1) : at.step + 1]
            frames = [(f"  {game.title}, then={step.action}:", view_of(step)) for step in steps]
            lines.append(film(frames, _BREACH_BUDGET))
        return "\n".join(lines)

    def to_json(self) -> dict[str, Any]:
        breaches = [
            {"game": game.title, "flag": game.flag, "gameMs": at.game_ms, "state": at.state}
            | {"replay": game.replay, "transcript": str(at.transcript)}
            for game, at in self.breaches
        ]
        told = {"name": self.name, "why": self.why, "invariant": self.invariant and self.invariant.to_json()}
        return told | {
            "result": self.result,
            "games": self.games,
            "states": self.states,
            "breaches": breaches,
        }


def try_proposals(
    entries: Sequence[dict[str, Any]], existing: Sequence[Invariant], evidence: Evidence, lanes: Lanes
) -> list[Proposal]:
    proposals: list[Proposal] = []
    for entry in entries[:MAX_PROPOSALS]:
        earlier = [item.invariant for item in proposals if item.invariant and not item.refusal]
        proposals.append(_proposal(entry, [*existing, *earlier], evidence))
    for timed, raw in product((False, True), repeat=2):
        # As in a playtest, `eventually` is not asked of a player who idles.
        played = (game for game in evidence.recorded if game.best_play or not timed)
        games = {path: game for game in played if (path := game.with_raw if raw else game.transcript)}
        group = [
            (item, rule)
            for item in proposals
            if (rule := item.invariant) and not item.refusal
            if (bool(rule.eventually), "raw" in _names(rule)) == (timed, raw)
        ]
        trials = try_invariants([invariant for _, invariant in group], list(games), lanes) if group else []
        for (proposal, _), trial in zip(group, trials, strict=True):
            proposal.games, proposal.states, proposal.refusal = len(games), trial.states, _flaw(trial)
            proposal.breaches = [(games[breach.transcript], breach) for breach in trial.breaches]
    return proposals


def _code(invariant: Invariant) -> str:
    """Without the words in its strings."""
    return re.sub(r"'[^']*'|\"[^\"]*\"", "''", f"{invariant.test} {invariant.when or ''}")


def _names(invariant: Invariant) -> set[str]:
    """What it reads, now or a step earlier."""
    names = re.findall(r"(?:(?<![.\w$])|(?<=\.\.\.))[\w$]+", _code(invariant))
    return {_PRESENT.get(name, name) for name in names}


def _proposal(entry: dict[str, Any], others: Sequence[Invariant], evidence: Evidence) -> Proposal:
    proposal = Proposal(entry["name"][:200], entry["why"][:1000])
    try:
        given = {key: entry[key] for key in _KEYS if entry.get(key) not in (None, "")}
        invariant = proposal.invariant = Invariant.parse(given, "it is malformed")
    except BadInput as error:
        proposal.refusal = " ".join(str(error).split()).rstrip(".")
        return proposal
    names = _names(invariant)
    if any(other.name == invariant.name or other.config() == invariant.config() for other in others):
        proposal.refusal = "another invariant has its name or its test"
    elif "memory" in names or ("raw" in names and not evidence.has_raw):
        proposal.refusal = "it reads `memory` or `raw`, on which it cannot be tried"
    elif not names & {"state", "score", "raw"}:
        proposal.refusal = "it reads nothing of the game"
    else:
        proposal.refusal = unknown_read(_code(invariant), evidence.shapes)
    return proposal


def _flaw(trial: Trial) -> str | None:
    if trial.error:
        return trial.error
    if not trial.states:
        return "there is no game to try it on"
    if trial.invariant.when and not trial.triggered:
        return "its `when` never held, so it was not tested"
    return None
