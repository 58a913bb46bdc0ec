"""What the judge is shown, and the recorded games on which its invariants are tried."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, warn
from ibgamer.games.game import Game
from ibgamer.llm.brevity import as_png, film, shrunk
from ibgamer.play.pool import LocalPool
from ibgamer.playtest.flags import Flag
from ibgamer.playtest.judge_fields import Shape
from ibgamer.playtest.judge_replays import steps_of, with_raw_frames
from ibgamer.playtest.report import Finding, GameSummary, Report
from ibgamer.playtest.transcripts import Header, Step, read_transcript, write_transcript

MAX_FLAGS = 8

_MAX_STEPS = 200_000
_SHOWN_GAMES = 6
_RAW_GAMES = 12
_SHOWN_FINDINGS = 6
_RUNS = 3
_RUN_STEPS = 14
_RUN_BUDGET = 4500
_FLAG_STEPS = 60
_FLAG_BUDGET = 9000


@dataclass(frozen=True)
class Recorded:
    title: str
    transcript: Path
    replay: str | None
    best_play: bool
    flag: int | None = None
    with_raw: Path | None = None
    """A transcript that has the raw frames too."""


@dataclass
class Evidence:
    game: Game | None
    """None for a page that has no game.json."""
    folder: Path
    pool: LocalPool
    recorded: list[Recorded] = field(default_factory=list)
    shapes: dict[str, Shape] = field(default_factory=lambda: {"state": Shape(), "raw": Shape()})
    flags: list[dict[str, Any]] = field(default_factory=list)
    games: list[dict[str, str]] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    _raw_games_left: int = _RAW_GAMES

    @property
    def has_raw(self) -> bool:
        return any(game.with_raw for game in self.recorded)

    def add_flag(self, flag: Flag) -> None:
        number, whole = len(self.flags) + 1, steps_of(flag, self.game, self.pool)
        steps = whole or [Step(gameMs=flag.game_ms, score=flag.score, state=flag.state)]
        framed = self._framed(steps, flag.replay) if whole else []
        header = Header(game=flag.game, seed=flag.seed, player="flag")
        path = self._write(f"flag-{number}", header, steps)
        with_raw = self._write(f"flag-{number}-raw", header, framed) if framed else None
        self._add(Recorded(f"flag {number}", path, flag.replay, True, number, with_raw), steps, framed)
        image = self._add_image(f"flag-{number}.png", flag.screenshot)
        shown = framed if len(framed) == len(steps) else steps
        self.flags.append(
            {"note": flag.note, "image": image, "steps": _film(shown[-_FLAG_STEPS:], _FLAG_BUDGET)}
        )

    def add_playtest(self, report: Report, most_games: int) -> None:
        for number, finding in enumerate(report.findings[:_SHOWN_FINDINGS], 1):
            self.findings.append(_line(finding, self._add_image(f"finding-{number}.png", finding.screenshot)))
        left, lost = _MAX_STEPS, []
        for summary in _varied(report)[:most_games]:
            try:
                if left > 0:
                    left -= self._add_game(summary, report)
            except BadInput as error:
                lost.append(str(error))
        if lost:
            warn(f"{len(lost)} of the playtest's games are left out. {lost[0]}")

    def _add_game(self, summary: GameSummary, report: Report) -> int:
        """Gives how many steps it has."""
        steps, framed, with_raw = read_transcript(path := Path(str(summary.transcript))).steps, [], None
        if self._raw_games_left and summary.replay and not summary.error and steps:
            framed = self._framed(steps, summary.replay)
            self._raw_games_left = self._raw_games_left - 1 if framed else 0
        if framed:
            header = Header(game=report.game, seed=summary.seed, player=summary.player)
            with_raw = self._write(f"game-{len(self.recorded) + 1}-raw", header, framed)
        title = f"seed {summary.seed} by {summary.player}"
        self._add(
            Recorded(title, path, summary.replay, summary.role == "real", None, with_raw), steps, framed
        )
        if steps and len(self.games) < _SHOWN_GAMES:
            ending = (
                f"{summary.ended} after {summary.game_ms / 1000:g} s, with a score of {summary.score:.10g}"
            )
            self.games.append({"title": f"{title}: {ending}", "steps": _runs(framed or steps)})
        return len(steps)

    def _framed(self, steps: Sequence[Step], replay: str) -> list[Step]:
        """Only a frame that the game's own code gives has facts to state rules about."""
        if not (self.game and self.game.definition.perception.read and self.game.versions()):
            return []
        return with_raw_frames(steps, Path(replay), self.game, self.pool)

    def _write(self, name: str, header: Header, steps: Sequence[Step]) -> Path:
        lines = "".join(
            json.dumps(step.model_dump(by_alias=True, exclude={"memory"})) + "\n" for step in steps
        )
        write_transcript(path := self.folder / f"{name}.jsonl.gz", header, gzip.compress(lines.encode(), 1))
        return path

    def _add(self, recorded: Recorded, steps: Sequence[Step], framed: Sequence[Step]) -> None:
        states = [step.state for step in steps if step.state is not None]
        self.recorded += [recorded] * bool(states)
        for name, values in (("state", states), ("raw", [step.raw for step in framed])):
            for value, _ in groupby(values):
                self.shapes[name].see(value)

    def _add_image(self, name: str, path: str | None) -> str | None:
        if path is None:
            return None
        try:
            self.images[name] = as_png(Path(path).read_bytes())
        except OSError:
            warn(f"{path} is missing or damaged, so the judge does not see it.")
            return None
        return name


def _varied(report: Report) -> list[GameSummary]:
    """One game of each kind of player, then a second of each, and so on. Those with a finding go first."""
    found = {(finding.seed, finding.player) for finding in report.findings}
    by_role: dict[str, list[GameSummary]] = {}
    for game in sorted(report.games, key=lambda game: ((game.seed, game.player) not in found, game.seed)):
        if game.transcript:
            by_role.setdefault(game.role, []).append(game)
    return [game for round in zip_longest(*by_role.values()) for game in round if game]


def _line(finding: Finding, image: str | None) -> str:
    state = f" The state was {shrunk(json.loads(finding.state), 1500)}" if finding.state else ""
    return f"{finding.oracle}{f' ({image})' if image else ''}: {finding.message[:500]}{state}"


def _runs(steps: Sequence[Step]) -> str:
    """From the start, the middle and the end. Steps at which nothing changes are skipped."""
    moving = [list(same)[-1] for _, same in groupby(steps, view_of)]
    if len(moving) <= _RUNS * _RUN_STEPS:
        return _film(moving, _RUNS * _RUN_BUDGET)
    starts = ((len(moving) - _RUN_STEPS) * part // (_RUNS - 1) for part in range(_RUNS))
    return "\n...\n".join(_film(moving[start : start + _RUN_STEPS], _RUN_BUDGET) for start in starts)


def _film(steps: Sequence[Step], budget: int) -> str:
    def label(step: Step) -> str:
        return f"{step.game_ms / 1000:g}s score={step.score:.10g}" + f" then={step.action}" * bool(
            step.action
        )

    return film([(label(step), view_of(step)) for step in steps], budget, keep_end=True)


def view_of(step: Step) -> Any:
    return step.state if step.raw is None else {"state": step.state, "raw": step.raw}
