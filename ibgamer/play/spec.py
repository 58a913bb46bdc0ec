"""An episode to play, as plain data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ibgamer.browser.spec import PageSpec, Skipping
from ibgamer.play.player import Player
from ibgamer.play.remote import Remote
from ibgamer.play.replay_file import Replay
from ibgamer.play.result import Result
from ibgamer.play.setup import Setup


@dataclass(frozen=True)
class EpisodeSpec:
    setup: Setup
    player: Player | Replay
    seed: int
    page_seed: int | None = None
    """Seeds the page alone in place of `seed`, to see whether the game heeds it."""
    draw: bool = False
    watch: bool = False
    """At the game's own speed."""
    headed: bool = False
    trace: bool = False
    trace_raw: bool = True
    """Whether a trace has the raw frames, which are most of its cost."""
    picture_every_ms: int | None = None
    pictures_at_ms: tuple[int, ...] = ()
    """In rising order. Only the frames just before each are drawn, which is enough for most games."""
    end_screen: bool = False
    remote: Remote | None = None
    """Needs a `Player` and `watch`."""
    inspection: dict[str, Any] | None = None
    """`InspectionConfig` of perception/runtime/playtest/inspector.js. It needs a `Player`."""
    hang_seconds: float | None = None
    debugged: bool = False
    until: Callable[[Result], bool] | None = None
    """Stops the game. It is asked about five times a second."""

    @property
    def confined(self) -> bool:
        """A playtest's game may not leave its host."""
        return bool(self.inspection or (isinstance(self.player, Replay) and self.player.finding))

    def page(self, skipping: Skipping) -> PageSpec:
        page = self.setup.page(self.seed if self.page_seed is None else self.page_seed, skipping, self.headed)
        audited = self.inspection is not None
        return replace(page, hang_seconds=self.hang_seconds, audited=audited, debugged=self.debugged)

    @property
    def budget_ms(self) -> int:
        return self.player.game_ms if isinstance(self.player, Replay) else round(self.player.seconds * 1000)

    @property
    def live(self) -> bool:
        return isinstance(self.player, Player) and self.player.pacing.clock == "live"

    @property
    def skipping(self) -> Skipping:
        seen = self.watch or self.headed
        if (
            self.draw
            or self.end_screen
            or self.picture_every_ms
            or (self.headed and not (self.watch or self.live))
        ):
            return "none"
        return "visible" if seen or self.pictures_at_ms else "all"

    def config(self) -> dict[str, Any]:
        """`EpisodeConfig` of perception/runtime/driver.js."""
        definition = self.setup.definition
        if isinstance(self.player, Replay):
            role = {"script": self.player.script()}
        else:
            role = {"player": self.player.config(definition, self.seed, self.trace)}
        return {
            "read": definition.perception.expression,
            "score": definition.score.expression,
            "verbs": definition.verbs,
            "inspection": self.inspection,
            "paced": self.watch or self.live,
            "shown": self.watch or self.headed,
            "loop": {
                "trusted": definition.input == "trusted",
                "trace": self.trace,
                "traceRaw": self.trace_raw,
                "live": self.live,
                "remote": self.remote is not None,
                "pictureEveryMs": self.picture_every_ms,
                "picturesAtMs": self.pictures_at_ms,
            },
            **role,
        }
