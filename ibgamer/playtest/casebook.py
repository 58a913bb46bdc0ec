"""Groups cases by cause, and turns the first of each into a finding with its files."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ibgamer.browser.lanes import Lane
from ibgamer.files import write_bytes, write_json
from ibgamer.play.events import Listener, Status
from ibgamer.play.replay_file import NO_DIGEST, Claim
from ibgamer.play.replaying import recording
from ibgamer.play.setup import Setup
from ibgamer.playtest.cases import Case
from ibgamer.playtest.events import Found
from ibgamer.playtest.faults import faults_of, same_cause
from ibgamer.playtest.rechecking import DEATHS, look_for
from ibgamer.playtest.report import Finding
from ibgamer.playtest.shrinking import Shrinker
from ibgamer.playtest.source_maps import SourceMaps
from ibgamer.playtest.table import Looking, Table
from ibgamer.playtest.trails import Trail

MAX_FINDINGS = 30
_LATE_SHRINK_SECONDS = 2
_MAX_RETRIES = 3
# With fewer inputs, these would come true for no fault of the game's.
_UNSHRINKABLE = ("eventually", "fast-loss", "dominant", "unreached", "dead-action")
# These did happen, even if the game does not repeat. The rest are inferred, or may be a busy machine.
_WITNESSED = ("exception", "failed-load", "not-finite", "always", "never", "eventually", "fast-win")


@dataclass
class _Entry:
    claim: Claim
    games: int = 0
    tries: int = 0
    finding: Finding | None = None


@dataclass
class Casebook:
    table: Table
    real_build: Setup
    folder: Path
    listener: Listener
    shrink_seconds: float
    began: float = field(default_factory=time.monotonic)
    _entries: list[_Entry] = field(default_factory=list)

    @property
    def findings(self) -> list[Finding]:
        """The accepted ones too."""
        return [it.finding.changed(games=it.games) for it in self._entries if it.finding]

    @property
    def open(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.accepted is None]

    def has(self, oracle: str) -> bool:
        return any(finding.oracle == oracle for finding in self.open)

    def notes(self) -> list[str]:
        dropped = [entry for entry in self._entries if not entry.finding]
        notes = [f"Seen, but not again in a fresh browser: {it.claim.message}." for it in dropped if it.tries]
        if left := sum(not entry.tries for entry in dropped):
            notes.append(f"{left} more causes were seen and not followed up.")
        return notes

    def file(self, cases: Iterable[Case], *, only_one: bool = False) -> None:
        shortest: dict[int, tuple[_Entry, Case]] = {}
        for case in sorted(cases, key=lambda case: (case.trail.steps, len(case.trail.inputs))):
            entry = next((it for it in self._entries if same_cause(it.claim, case.claim)), None)
            if entry is None:
                self._entries.append(entry := _Entry(case.claim))
            entry.games += case.games
            shortest.setdefault(id(entry), (entry, case))
        for entry, case in shortest.values():
            full = len(self.open) >= (1 if only_one else MAX_FINDINGS)
            if not entry.finding and entry.tries < _MAX_RETRIES and not full:
                self._work_up(entry, case)

    def _work_up(self, entry: _Entry, case: Case) -> None:
        claim = case.claim
        entry.tries += 1
        accepted = next(
            (it.why for it in self.table.rules.accepted if it.covers(claim.id, claim.message)), None
        )
        first, found_after = case, time.monotonic() - self.began

        def write(case: Case, *, confirmed: bool) -> Finding:
            return self._write(first, case, confirmed).changed(
                accepted=accepted, found_after_seconds=round(found_after, 1)
            )

        # If the playtest is interrupted from here on, this much stays.
        entry.finding = write(case, confirmed=False) if claim.kind in _WITNESSED else None
        if self.table.stop.is_set():
            entry.tries -= 1
            return
        self.listener(Status(f"confirming {claim.id}"))
        if claim.kind in DEATHS and not (case := self._pin_down(case)).played.result.death:
            return
        first = case
        trails = [case.trail]
        if accepted is None and claim.kind not in _UNSHRINKABLE:
            trails.insert(0, self._shrunk(case))
        if confirmed := self._confirm(case, trails):
            entry.finding = write(confirmed, confirmed=True)
        if entry.finding and accepted is None:
            self.listener(Found(entry.finding))

    def _pin_down(self, case: Case) -> Case:
        """The inputs since the page last reported died with it, so it is played again a step at a time."""
        looking = Looking(careful_from=case.trail.steps - 1, patient=True)
        table = self.table
        [played] = table.each(lambda lane, bout: table.play(lane, bout, looking), [case.played.bout])
        again = (other for other in faults_of(played) if same_cause(other.claim, case.claim))
        return next(again, replace(case, played=played))

    def _shrunk(self, case: Case) -> Trail:
        allowed = min(self.shrink_seconds, _LATE_SHRINK_SECONDS if self.table.over else math.inf)
        table, bout = replace(self.table, deadline=time.monotonic() + allowed), case.played.bout

        async def shown(lane: Lane, trail: Trail) -> Trail | None:
            found, _ = await look_for(table, lane, case.claim, bout.setup, bout.seed, trail, Looking())
            return found.trail if found else None

        def shows(trails: Sequence[Trail]) -> list[Trail | None]:
            return table.each(shown, trails)

        shrinker = Shrinker(case.trail, shows, lambda: table.over, table.pool.jobs)
        return shrinker.shrink(
            exact_end=case.claim.oracle != "dead-ends" and case.claim.kind != "failed-load"
        )

    def _confirm(self, case: Case, trails: Sequence[Trail]) -> Case | None:
        """On the real build if it shows there, because only that has a picture."""
        table, bout = self.table, case.played.bout

        async def confirm(lane: Lane, attempt: tuple[Setup, Trail]) -> Case | None:
            setup, trail = attempt
            await lane.close()
            last = trail.until(trail.steps - 1) if case.claim.kind in DEATHS else trail
            looking = Looking(picture_at_ms=last.game_ms, patient=True)
            return (await look_for(table, lane, case.claim, setup, bout.seed, trail, looking))[0]

        setups = [self.real_build, bout.setup] if bout.setup.fast else [bout.setup]
        trails = trails[:1] if trails[0] == trails[-1] else trails
        attempts = ((setup, trail) for trail in trails for setup in setups)
        return next(filter(None, (table.each(confirm, [attempt])[0] for attempt in attempts)), None)

    def _write(self, first: Case, case: Case, confirmed: bool) -> Finding:
        played, setup = case.played, case.played.bout.setup
        stack = case.claim.stack and SourceMaps.of(setup.site, self.table.pool.lanes.web.mirror).resolve(
            case.claim.stack
        )
        claim = case.claim.changed(
            id=first.claim.id, stack=stack, seconds=self.table.cast.idle_player.seconds
        )
        if claim.kind == "hang":
            claim = claim.changed(rules={"thresholds": {"hangSeconds": self.table.thresholds.hang_seconds}})
        path, picture = (self.folder / "findings" / f"{claim.id}{suffix}" for suffix in (".json", ".jpg"))
        fields = recording(self.table.game, setup, played.bout.tester.player, played.result)
        tester = first.played.bout.tester
        fields |= {"engine": tester.name, "observed": played.trail.observed, "inputs": played.trail.inputs}
        fields |= {"digest": played.result.digest or NO_DIGEST, "finding": claim.to_json()}
        write_json(path, fields, compact=True)
        if played.picture:
            write_bytes(picture, played.picture)
        remarks = [case.detail or first.detail if claim.kind != "fast-loss" else first.detail]
        if confirmed and setup.fast:
            remarks.append("It shows only in the fast build; `ibgamer check` says where the two part.")
        return Finding(
            **claim.model_dump(include={"id", "oracle", "kind", "message", "stack"}),
            detail=" ".join(filter(None, remarks)) or None,
            seed=played.bout.seed,
            player=tester.name,
            game_ms=case.trail.game_ms,
            state=case.state or (played.state if confirmed else None),
            replay=str(path),
            screenshot=str(picture) if played.picture else None,
            inputs=len(case.trail.inputs),
            inputs_before=len(first.trail.inputs),
            confirmed=confirmed,
        )
