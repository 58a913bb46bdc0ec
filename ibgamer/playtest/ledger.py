"""Saves each game's transcript and replay, and keeps only a summary of it in memory."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from ibgamer.files import write_json
from ibgamer.games.game import Game
from ibgamer.play.replaying import recording
from ibgamer.playtest.inspection import Played
from ibgamer.playtest.progress import reached_in
from ibgamer.playtest.report import GameSummary, PlayerSummary
from ibgamer.playtest.transcripts import Header, write_transcript

_MAX_CURVE = 60
_SCRIPT_TROUBLES = {
    "read-error": "The frame could not be read",
    "score-error": "The score could not be read",
    "extractor-error": "The extractor threw",
    "teacher-error": "The teacher threw",
    "socket": "The game may not repeat, because of a socket",
    "worker": "The game may not repeat, because of a worker",
}


@dataclass
class Ledger:
    game: Game
    folder: Path
    games: list[GameSummary] = field(default_factory=list)
    _troubles: dict[str, str] = field(default_factory=dict)

    def enter(self, played: Played) -> Path | None:
        """Gives the game's replay, if it got as far as a step."""
        bout, result, player = played.bout, played.result, played.bout.tester.player
        name = f"{len(self.games) + 1:05}-{bout.tester.name.replace(':', '-')}-seed-{bout.seed}"
        replay, transcript = (self.folder / "games" / f"{name}{suffix}" for suffix in (".json", ".jsonl.gz"))
        summary = summary_of(played)
        if result.observed:
            params = {name: param.value for name, param in player.profile.params.items()}
            header = Header(
                game=self.game.id,
                seed=bout.seed,
                player=summary.player,
                version=player.version,
                params=params,
            )
            write_transcript(transcript, header, played.transcript())
            write_json(replay, recording(self.game, bout.setup, player, result), compact=True)
            summary = summary.changed(transcript=str(transcript), replay=str(replay))
        self.games.append(summary)
        for note in result.notes:
            if note.kind in _SCRIPT_TROUBLES:
                self._troubles.setdefault(note.kind, f"on seed {bout.seed}: {note.detail}")
        return replay if result.observed else None

    def notes(self) -> list[str]:
        return [f"{_SCRIPT_TROUBLES[kind]}, first {where}." for kind, where in self._troubles.items()]

    def players(self) -> list[PlayerSummary]:
        groups: dict[str, list[GameSummary]] = {}
        for game in self.games:
            groups.setdefault(game.player, []).append(game)
        return [_player(games) for games in groups.values()]


def summary_of(played: Played) -> GameSummary:
    bout, result = played.bout, played.result
    curve = dict([*played.curve[: _MAX_CURVE - 1], (result.totals.game_ms, result.score)])
    return GameSummary(
        player=bout.tester.name,
        role=bout.tester.role,
        seed=bout.seed,
        fast=bout.setup.fast,
        score=result.score,
        ended=played.ended,
        error=result.error,
        game_ms=result.totals.game_ms,
        steps=sum(count for _, count in result.observed),
        digest=result.digest,
        curve=[[ms, score] for ms, score in curve.items()],
        actions={id: count for id, count in result.totals.actions.items() if not id.startswith("(")},
        milestones=reached_in(played),
    )


def _player(games: list[GameSummary]) -> PlayerSummary:
    ended = [game for game in games if game.ended not in ("error", "stopped")]
    return PlayerSummary(
        player=games[0].player,
        role=games[0].role,
        games=len(games),
        mean=round(mean(game.score for game in ended), 2) if ended else None,
        best=max((game.score for game in ended), default=None),
        mean_seconds=round(mean(game.game_ms for game in ended) / 1000, 2) if ended else None,
        endings=dict(Counter(game.ended for game in games)),
    )
