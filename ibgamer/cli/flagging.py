"""Shift+F in a watched game's window. The flag is saved at once, and its note is asked for afterwards."""

import contextlib
import sys

from ibgamer.cli.output import err, plain, remark
from ibgamer.games.game import Game
from ibgamer.play.events import Event, Flagged, Listener
from ibgamer.play.playing import PlayOptions
from ibgamer.playtest.flags import MAX_NOTE_CHARACTERS, Flag, Watcher, add_note, save_flag


class Flagging:
    def __init__(self, game: Game, options: PlayOptions, listener: Listener) -> None:
        self.flags: list[Flag] = []
        self._game = game
        self._watcher = Watcher(game, options)
        self._listener = listener

    def hear(self, event: Event) -> None:
        self._listener(event)
        self._watcher.hear(event)
        if isinstance(event, Flagged):
            self.flags.append(save_flag(self._game, self._watcher.moment(), screenshot=event.jpeg))
            remark("flagged", self.flags[-1].folder, "cyan")

    def ask_for_notes(self) -> None:
        with contextlib.suppress(EOFError):
            for flag in self.flags if sys.stdin.isatty() else ():
                note = err.input(
                    plain(f"What was wrong at {flag.game_ms / 1000:.1f} s of seed {flag.seed}? ")
                )
                add_note(flag, note[:MAX_NOTE_CHARACTERS])
