"""Games on their way into the library: `ibgamer add`, a step at a time."""

import secrets
import shutil
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ibgamer.errors import BadInput
from ibgamer.games.definition import Definition, EngineName
from ibgamer.games.game import Game
from ibgamer.games.inputs import Step
from ibgamer.play.pool import LocalPool
from ibgamer.probe import adding, probing
from ibgamer.probe.report import ProbeReport
from ibgamer.server.child import start_order
from ibgamer.server.errors import Conflict, NotFound
from ibgamer.server.jobs import Job, Jobs
from ibgamer.server.orders import ReadOrder
from ibgamer.server.wire import Json, Message
from ibgamer.train.history import History
from ibgamer.train.reading import mark_guesses

_KEPT = 6


class Details(Message):
    """What is left out stays as the probe or the trainer found it."""

    id: str
    name: Annotated[str, Field(max_length=80)] = ""
    goal: Annotated[str, Field(max_length=4000)] = ""
    """How to play."""
    score: Annotated[str, Field(max_length=4000)] = ""
    """A page expression that gives a number, or `{score, over}`."""
    score_label: Annotated[str, Field(max_length=40)] = ""
    engine: EngineName | None = None
    """The one that Play and Train offer first."""
    force: bool = False
    """Add it despite the probe's problems."""


class Draft:
    def __init__(self, target: str, jobs: Jobs) -> None:
        self.id = secrets.token_hex(6)
        self.target = target
        self._name = adding.default_id(target)
        self._jobs = jobs
        self._report: ProbeReport | None = None
        self._start: list[Step] | None = None
        self._probing: Job | None = None
        self._reading: Job | None = None
        self._scratch: Path | None = None
        """Holds the copy of the game that the trainer reads and edits."""
        self._lock = threading.Lock()

    def probe(self, start: list[Step] | None = None) -> None:
        job = Job("probe", self.id, {"target": self.target})

        def work() -> Json:
            with LocalPool() as pool, job.switch.interrupting(pool.lanes):
                report = probing.probe(self.target, pool.lanes, job.hear, start=start)
            self._report, self._start = report, start
            return report.to_json()

        self._probing = self._jobs.start(job, work)

    def read(self) -> None:
        with self._lock:
            report = self.report
            self._jobs.require_free(Job("read", self.id))
            self._scratch = self._scratch or Path(tempfile.mkdtemp(prefix="ibgamer-draft-"))
            shutil.rmtree(self._scratch / self._name, ignore_errors=True)
            game = adding.save(adding.draft(report, id=self._name), report, self._scratch / self._name)
            mark_guesses(game, given=[] if self._start is None else ["start"])
            self._reading = start_order(self._jobs, ReadOrder(), game, self.id)

    @property
    def report(self) -> ProbeReport:
        if self._report is None:
            raise Conflict("The page has not been examined yet.")
        return self._report

    @property
    def definition(self) -> Definition:
        """The trainer's word counts over the probe's, and the user's start over both."""
        read = self._read_game
        found = read.definition if read else adding.draft(self.report, id=self._name)
        return found if self._start is None else found.changed(start=self._start)

    def view(self) -> Json:
        probe, reading = (job and job.view().model_dump() for job in (self._probing, self._reading))
        report = self._report
        return {
            "id": self.id,
            "target": self.target,
            "probing": probe,
            "reading": reading,
            "report": report and report.to_json(),
            "definition": report and self.definition.to_json(),
            "problems": self._problems if report else [],
        }

    def checked(self, details: Details, pool: LocalPool) -> Definition:
        adding.free_folder(details.id, option="")
        found = self.definition
        score = found.score.changed(label=details.score_label.strip() or found.score.label)
        if expression := details.score.strip():
            score = score.changed(expression=adding.as_reading(expression), from_state=None)
        changes = {"id": details.id, "name": details.name.strip(), "goal": details.goal.strip()}
        changes["preferredEngine"] = details.engine or ""
        written = found.to_json() | {key: text for key, text in changes.items() if text}
        definition = Definition.parse(written | {"score": score.to_json()}, "The new game")
        if expression and (problem := probing.score_problem(definition, pool.lanes)):
            raise BadInput(f"The score does not work once the game has started: {problem}")
        return definition

    def add(self, details: Details, pool: LocalPool) -> Game:
        with self._lock:
            for kind in ("probe", "read"):
                self._jobs.require_free(Job(kind, self.id))
            definition = self.checked(details, pool)
            if self._problems and not details.force:
                raise BadInput(f'{self._problems[0]} "force" adds it all the same.')
            report = replace(self.report, definition=definition)
            game = adding.save(definition, report, adding.free_folder(definition.id))
            if read := self._read_game:
                history = History.of(read)
                History.update(game, **{name: getattr(history, name) for name in history.model_fields_set})
            else:
                own = {"goal": details.goal.strip(), "score": details.score.strip()}
                mark_guesses(game, [key for key in own if own[key]] + ["start"] * (self._start is not None))
            return game

    def discard(self) -> None:
        for job in filter(None, (self._probing, self._reading)):
            job.switch.turn_off()
        if self._reading:
            self._reading.over.wait(20)
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)

    @property
    def _read_game(self) -> Game | None:
        reading = self._reading and self._reading.view().report
        return Game(self._scratch / self._name) if self._scratch and reading and reading["accepted"] else None

    @property
    def _problems(self) -> list[str]:
        """A reading is accepted only after it has been played, which settles what the probe could not."""
        return [] if self._read_game else self.report.problems


class Drafts:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._drafts: dict[str, Draft] = {}

    def begin(self, target: str) -> Draft:
        draft = Draft(target, self._jobs)
        draft.probe()
        self._drafts[draft.id] = draft
        for id in list(self._drafts)[:-_KEPT]:
            self.discard(id)
        return draft

    def find(self, id: str) -> Draft:
        if draft := self._drafts.get(id):
            return draft
        raise NotFound("This draft is gone: it was added or discarded, or the server has restarted.")

    def discard(self, id: str) -> None:
        if draft := self._drafts.pop(id, None):
            draft.discard()

    def close(self) -> None:
        for id in list(self._drafts):
            self.discard(id)
