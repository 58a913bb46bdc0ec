"""What the judge is shown, and the recorded games on which its invariants are tried."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput, EpisodeFailed, warn
from ibgamer.games.game import Game
from ibgamer.llm.brevity import as_png, film, shrunk
from ibgamer.play.pool import LocalPool
from ibgamer.play.replay_file import Replay
from ibgamer.play.scrubbing import Scrubber
from ibgamer.playtest.flags import Flag
from ibgamer.playtest.judge_fields import Shape
from ibgamer.playtest.report import Finding, GameSummary, Report
from ibgamer.playtest.transcripts import Header, Step, read_transcript, write_transcript

MAX_FLAGS = 8

_MAX_STEPS = 200_000
_SHOWN_GAMES = 6
_SHOWN_FINDINGS = 6
_RUNS = 3
_RUN_STEPS = 14
_RUN_BUDGET = 3000
_FLAG_STEPS = 60
_FLAG_BUDGET = 8000


@dataclass(frozen=True)
class Recorded:
    title: str
    transcript: Path
    replay: str | None
    best_play: bool
    flag: int | None = None


@dataclass
class Evidence:
    recorded: list[Recorded] = field(default_factory=list)
    shape: Shape = field(default_factory=Shape)
    flags: list[dict[str, Any]] = field(default_factory=list)
    games: list[dict[str, str]] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)

    def add_flag(self, flag: Flag, game: Game | None, folder: Path, pool: LocalPool) -> None:
        number = len(self.flags) + 1
        steps, path = _steps_of(flag, game, pool), folder / f"flag-{number}.jsonl.gz"
        lines = "".join(json.dumps(step.model_dump(by_alias=True)) + "\n" for step in steps)
        header = Header(game=flag.game, seed=flag.seed, player="flag")
        write_transcript(path, header, gzip.compress(lines.encode()))
        self._add(Recorded(f"flag {number}", path, flag.replay, best_play=True, flag=number), steps)
        image = self._add_image(f"flag-{number}.png", flag.screenshot)
        shown = _film(steps[-_FLAG_STEPS:], _FLAG_BUDGET)
        self.flags.append({"note": flag.note, "image": image, "steps": shown})

    def add_playtest(self, report: Report, most_games: int) -> None:
        for number, finding in enumerate(report.findings[:_SHOWN_FINDINGS], 1):
            self.findings.append(_line(finding, self._add_image(f"finding-{number}.png", finding.screenshot)))
        left, lost = _MAX_STEPS, []
        for summary in _varied(report)[:most_games]:
            if left <= 0:
                break
            try:
                steps = read_transcript(path := Path(str(summary.transcript))).steps
            except BadInput as error:
                lost.append(str(error))
                continue
            left -= len(steps)
            title = f"seed {summary.seed} by {summary.player}"
            self._add(Recorded(title, path, summary.replay, summary.role == "real"), steps)
            if steps and len(self.games) < _SHOWN_GAMES:
                ending = (
                    f"{summary.ended} after {summary.game_ms / 1000:g} s, with a score of {summary.score:g}"
                )
                self.games.append({"title": f"{title}: {ending}", "steps": _runs(steps)})
        if lost:
            warn(f"{len(lost)} of the playtest's games are left out. {lost[0]}")

    def _add(self, recorded: Recorded, steps: Sequence[Step]) -> None:
        states = [step.state for step in steps if step.state is not None]
        self.recorded += [recorded] * bool(states)
        for index, state in enumerate(states):
            if not index or state != states[index - 1]:
                self.shape.see(state)

    def _add_image(self, name: str, path: str | None) -> str | None:
        if path is None:
            return None
        try:
            self.images[name] = as_png(Path(path).read_bytes())
        except OSError:
            warn(f"{path} is missing or damaged, so the judge does not see it.")
            return None
        return name


def _steps_of(flag: Flag, game: Game | None, pool: LocalPool) -> list[Step]:
    """Its whole game, if that still plays as it did; otherwise the flagged state alone."""
    try:
        if game:
            replay = Replay.load(Path(flag.replay))
            moments, difference = Scrubber(game, replay).moments(pool)
            if not difference and len(moments) == replay.steps:
                return [
                    Step(gameMs=at.game_ms, score=at.score or 0, state=json.loads(at.state)) for at in moments
                ]
            warn(f"Only the last state of {flag.folder} is used. {difference or 'Its game is too long.'}")
    except (BadInput, EpisodeFailed) as error:
        warn(f"Only the last state of {flag.folder} is used. {error}")
    return [Step(gameMs=flag.game_ms, score=flag.score, state=flag.state)]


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
    moving = [step for step, after in zip_longest(steps, steps[1:]) if not after or after.state != step.state]
    if len(moving) <= _RUNS * _RUN_STEPS:
        return _film(moving, _RUNS * _RUN_BUDGET)
    starts = ((len(moving) - _RUN_STEPS) * part // (_RUNS - 1) for part in range(_RUNS))
    return "\n...\n".join(_film(moving[start : start + _RUN_STEPS], _RUN_BUDGET) for start in starts)


def _film(steps: Sequence[Step], budget: int) -> str:
    def label(step: Step) -> str:
        return f"{step.game_ms / 1000:g}s score={step.score:.10g}" + f" then={step.action}" * bool(
            step.action
        )

    return film([(label(step), step.state) for step in steps], budget, keep_end=True)
