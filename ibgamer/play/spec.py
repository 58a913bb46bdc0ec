"""An episode to play, as plain data."""

from dataclasses import dataclass
from typing import Any

from ibgamer.browser.spec import Skipping
from ibgamer.play.player import Player
from ibgamer.play.replay_file import Replay
from ibgamer.play.setup import Setup

_END_SCREEN_MS = 200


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
    picture_every_ms: int | None = None
    end_screen: bool = False
    """Without `draw`, only a replay can give one: it knows which frames are the last."""

    @property
    def budget_ms(self) -> int:
        return self.player.game_ms if isinstance(self.player, Replay) else round(self.player.seconds * 1000)

    @property
    def live(self) -> bool:
        return isinstance(self.player, Player) and self.player.pacing.clock == "live"

    @property
    def skipping(self) -> Skipping:
        seen = self.watch or self.headed
        if self.draw or self.picture_every_ms or (self.headed and not (self.watch or self.live)):
            return "none"
        return "visible" if seen or self.end_screen else "all"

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
            "paced": self.watch or self.live,
            "shown": self.watch or self.headed,
            "loop": {
                "trusted": definition.input == "trusted",
                "trace": self.trace,
                "live": self.live,
                "pictureEveryMs": self.picture_every_ms,
                "drawFromMs": self.budget_ms - _END_SCREEN_MS if self.end_screen else None,
            },
            **role,
        }
