"""The runs that are open for scrubbing. Each is played again in the background, and kept in memory."""

import json
import math
import threading
from collections.abc import Sequence
from pathlib import Path

from ibgamer.errors import CannotRun, IbgamerError
from ibgamer.games.game import Game
from ibgamer.play.replay_file import Replay
from ibgamer.play.scrubbing import Moment, Scrubber
from ibgamer.server.browsers import Browsers
from ibgamer.server.errors import Conflict, NotFound
from ibgamer.server.jobs import Switch
from ibgamer.server.wire import Json

_OPEN_REELS = 2
_STOPS = 150
_MAX_PICTURES = 450
_BEFORE, _AFTER = 6, 12


class Reel:
    """Its `stops` are steps spread over the run, filmed ahead. Any other step is filmed when asked for."""

    def __init__(self, scrubber: Scrubber, browsers: Browsers) -> None:
        self.switch = Switch()
        self.error: str | None = None
        self.scrubber = scrubber
        self._browsers = browsers
        self._moments: list[Moment] = []
        self._difference: str | None = None
        self._stops: list[int] = []
        self._pictures: dict[int, bytes] = {}
        self._keeping = threading.Lock()
        self._filming = threading.Lock()
        self.thread = threading.Thread(target=self._develop, name="reel", daemon=True)
        self.thread.start()

    def status(self) -> Json:
        moments, stops, profile = self._moments, self._stops, self.scrubber.profile
        return {
            "ready": bool(stops),
            "error": self.error,
            "difference": self._difference,
            "steps": len(moments),
            "stops": stops,
            "scores": [moments[step].score for step in stops],
            "filmed": next((n for n, step in enumerate(stops) if step not in self._pictures), len(stops)),
            "actions": [action.to_json() for action in profile.actions] if profile else None,
        }

    def moment(self, step: int) -> Json:
        moment = self.moment_at(step)
        facts = {"step": step, "gameMs": moment.game_ms, "score": moment.score}
        return facts | {"state": json.loads(moment.state)} | self.scrubber.input_after(step)

    def picture(self, step: int) -> bytes:
        self.moment_at(step)
        if picture := self._pictures.get(step):
            return picture
        with self._filming:
            if step not in self._pictures:
                near = range(max(0, step - _BEFORE), min(len(self._moments), step + _AFTER + 1))
                try:
                    self._film([other for other in near if other not in self._pictures])
                except KeyboardInterrupt:
                    raise Conflict("The run has been closed. Open it again.") from None
            if picture := self._pictures.get(step):
                return picture
        raise CannotRun(f"The game no longer gets as far as step {step}.")

    def moment_at(self, step: int) -> Moment:
        if not self._stops:
            raise Conflict(self.error or "The run is still being played again. Ask again in a moment.")
        if not 0 <= step < len(self._moments):
            raise NotFound(f"The run's steps are 0 to {len(self._moments) - 1}.")
        return self._moments[step]

    def _develop(self) -> None:
        try:
            with self._browsers.borrow() as pool, self.switch.interrupting(pool.lanes):
                self._moments, self._difference = self.scrubber.moments(pool)
                last = len(self._moments) - 1
                self._stops = [*range(0, last, max(1, math.ceil(last / _STOPS))), last]
                self.scrubber.film(self._stops, pool, self._keep)
        except (IbgamerError, OSError) as error:
            self.error = str(error)
        except KeyboardInterrupt:
            self.error = "The run has been closed. Open it again."

    def _film(self, steps: Sequence[int]) -> None:
        with self._browsers.borrow() as pool, self.switch.interrupting(pool.lanes):
            self.scrubber.film(steps, pool, self._keep)

    def _keep(self, step: int, jpeg: bytes) -> None:
        with self._keeping:
            self._pictures[step] = jpeg
            if len(self._pictures) > _MAX_PICTURES:
                del self._pictures[next(other for other in self._pictures if other not in self._stops)]


class Reels:
    def __init__(self, browsers: Browsers) -> None:
        self._browsers = browsers
        self._open: dict[Path, Reel] = {}
        self._lock = threading.Lock()

    def open(self, game: Game, path: Path) -> Reel:
        scrubber = Scrubber(game, Replay.load(path))
        with self._lock:
            reel = self._open.pop(path, None)
            self._open[path] = reel = reel if reel and not reel.error else Reel(scrubber, self._browsers)
            for old in list(self._open)[:-_OPEN_REELS]:
                self._open.pop(old).switch.turn_off()
            return reel

    def find(self, path: Path) -> Reel:
        if reel := self._open.get(path):
            return reel
        raise Conflict(f"This run is not open: only the last {_OPEN_REELS} stay so. Open it again.")

    def close(self) -> None:
        for reel in list(self._open.values()):
            reel.switch.turn_off()
            reel.thread.join(20)
