"""The `replay` job: plays a recorded episode again, and says whether the game still does the same."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ibgamer.errors import BadInput
from ibgamer.files import write_bytes
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.games.record import plain_number
from ibgamer.play.changes import changed_scripts, fingerprint
from ibgamer.play.events import Listener, ignore
from ibgamer.play.player import Player
from ibgamer.play.pool import Pool
from ibgamer.play.replay_file import NO_DIGEST, OBSERVATIONS_PER_MARK, Replay
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from ibgamer.play.video import VIDEO_FRAME_MS, filming


@dataclass(frozen=True)
class ReplayOptions:
    watch: bool = False
    headed: bool = False
    draw: bool = False
    screenshot: Path | None = None
    """Where to save the last frame, as a PNG."""
    video: Path | None = None
    url: str | None = None
    """Another copy of the game to play it on."""


@dataclass(frozen=True)
class ReplayReport:
    replay: Replay
    result: Result
    difference: str | None

    @property
    def reproduced(self) -> bool:
        return self.difference is None

    def to_json(self) -> dict[str, Any]:
        return {
            "reproduced": self.reproduced,
            "difference": self.difference,
            "game": self.replay.game,
            "seed": self.replay.seed,
            "score": plain_number(self.replay.score if self.reproduced else self.result.score),
            "gameMs": self.result.totals.game_ms,
            "digest": self.result.digest,
            "recorded": {"score": plain_number(self.replay.score), "digest": self.replay.digest},
        }


def replay_of(game: Game, setup: Setup, player: Player, result: Result) -> Replay:
    return Replay.model_validate(recording(game, setup, player, result))


def recording(game: Game, setup: Setup, player: Player, result: Result) -> dict[str, Any]:
    """A replay's JSON, not yet checked."""
    fields = {
        "format": Replay.current_format,
        "game": game.id,
        "folder": None if game.in_library else str(game.folder),
        "fast": setup.fast or None,
        "url": setup.url,
        "definition": setup.hash,
        "scripts": fingerprint(result),
        "seed": result.seed,
        "engine": player.engine.name,
        "version": player.version,
        "clock": player.pacing.clock,
        "lagMs": player.pacing.lag_ms[0],
        "score": plain_number(result.score),
        "ended": result.ended,
        "digest": result.digest,
        "marks": result.marks,
        "observed": result.observed,
        "inputs": result.inputs,
    }
    return {key: value for key, value in fields.items() if value is not None}


def game_of(replay: Replay, library: Library, file: Path | None = None) -> Game:
    """A playtest of a bare page keeps the game beside its replays, and the two may have moved together."""
    beside = file and file.absolute().parent.parent / "game" / replay.game
    for folder in (replay.folder and Path(replay.folder), beside):
        if folder and (folder / "game.json").is_file():
            return library.find(folder)
    if replay.game in library.ids():
        return library.find(replay.game)
    where = f"no longer in {replay.folder}" if replay.folder else "not in the library"
    raise BadInput(f"The replay is of {replay.game}, which is {where}. Name its folder with --game.")


def play_again(
    replay: Replay, game: Game, options: ReplayOptions, pool: Pool, listener: Listener = ignore
) -> ReplayReport:
    setup = Setup.of_build(game, fast=replay.fast, url=options.url or replay.url)
    spec = EpisodeSpec(
        setup,
        replay,
        replay.seed,
        draw=options.draw or options.screenshot is not None,
        watch=options.watch,
        headed=options.headed,
        picture_every_ms=VIDEO_FRAME_MS if options.video else None,
        end_screen=options.screenshot is not None,
    )
    with filming(options.video, listener) as hear:
        [result] = pool.run([spec], hear)
    if options.screenshot and result.end_screen:
        write_bytes(options.screenshot, result.end_screen)
    return ReplayReport(replay, result, difference(replay, setup, result))


def difference(replay: Replay, setup: Setup, result: Result) -> str | None:
    if (result.digest or NO_DIGEST) == replay.digest:
        return None
    if result.error:
        return result.error
    pairs = enumerate(zip(replay.marks, result.marks, strict=False))
    agreed = next((index for index, (then, now) in pairs if then != now), len(replay.marks))
    first = agreed * OBSERVATIONS_PER_MARK
    if setup.hash != replay.definition:
        cause = "Its game.json has changed since."
    elif changed := changed_scripts(replay.scripts, result):
        cause = f"The page has changed since: {changed}."
    else:
        cause = "`ibgamer check` tells whether the game can be repeated at all."
    return f"The game first differs within steps {first} to {first + OBSERVATIONS_PER_MARK - 1}. {cause}"
