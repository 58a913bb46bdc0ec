"""Everything that decides how a page is opened."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ibgamer.browser.bundle import bundle
from ibgamer.browser.site import Site
from ibgamer.keys import KEYS

FRAME_MS = 16

Skipping = Literal["all", "visible", "none"]
"""Which drawing is left out. Only under `visible` and `none` can a picture be taken."""

KEY_TABLE = {
    name: {"key": key.key, "code": key.code, "keyCode": key.key_code}
    | {"location": key.location, "text": key.text, "shifted": key.shifted}
    for name, key in KEYS.items()
}


@dataclass(frozen=True)
class PageSpec:
    site: Site
    seed: int | None
    viewport: tuple[int, int] = (1280, 720)
    adapters: tuple[str, ...] = ()
    paths: bool = False
    offscreen: bool = False
    script: str | None = None
    """Runs in each document, after our runtime and ahead of the page's own scripts."""
    style: str | None = None
    storage: Mapping[str, str] = field(default_factory=dict)
    click_target: str | None = None
    touch: bool = False
    skipping: Skipping = "none"
    headed: bool = False
    framed: bool = False
    """The game is in an iframe."""
    hang_seconds: float | None = None
    """In place of IBGAMER_HANG_SECONDS."""
    audited: bool = False
    """Every load that fails is noted, which slows those that the browser makes itself."""
    debugged: bool = False
    """A hang comes with its stack."""

    def init_script(self, start_at: int) -> str:
        """Our runtime, for documents that start at this time on the clock."""
        config = {
            "seed": self.seed,
            "stream": 1,
            "startAt": start_at,
            "workerRuntime": bundle("runtime/worker.js"),
            "skipping": self.skipping,
            "quiet": not self.headed,
            "keys": KEY_TABLE,
            "clickTarget": self.click_target,
            "touch": self.touch,
            "framed": self.framed,
            "adapters": {"names": self.adapters, "paths": self.paths, "offscreen": self.offscreen},
            "storage": dict(self.storage),
        }
        return f"({bundle('runtime/page.js')})({json.dumps(config)});\n//# sourceURL=ibgamer://runtime"
