"""What a user points a playtest at: a game, or an address or a page that has no game.json yet."""

import os
from dataclasses import dataclass
from pathlib import Path

from ibgamer import settings
from ibgamer.browser.lanes import Lanes
from ibgamer.errors import EpisodeFailed
from ibgamer.files import write_json
from ibgamer.games.definition import is_web_address
from ibgamer.games.game import Game
from ibgamer.games.library import Library
from ibgamer.play.events import Listener, Notice
from ibgamer.playtest.rules import rules_in
from ibgamer.probe import adding
from ibgamer.probe.probing import probe
from ibgamer.probe.target import bare_definition


@dataclass(frozen=True)
class Page:
    """An address, an HTML file, or a folder with one."""

    target: str

    @property
    def id(self) -> str:
        return adding.default_id(self.target)

    @property
    def rules(self) -> Path | None:
        url = bare_definition(self.target).url
        return None if is_web_address(url) else rules_in(Path(url).parent)

    def probed(self, parent: Path, lanes: Lanes, listener: Listener) -> Game:
        """A game folder in `parent`, which the playtest's replays go on needing."""
        try:
            report = probe(self.target, lanes, listener)
            definition, problems = adding.draft(report, id=self.id), report.problems
        except EpisodeFailed as error:  # If the page hangs as it loads, that is the playtest's to report.
            definition = bare_definition(self.target).changed(id=self.id, name=self.id)
            problems = [f"The probe failed. {error}"]
        for problem in problems:
            listener(Notice(problem))
        write_json(parent / self.id / "game.json", definition.to_json())
        return Game(parent / self.id)


def find_target(reference: str) -> Game | Page:
    library, path = Library(), settings.expand(reference)
    if is_web_address(reference.strip()) or reference.lower().startswith("file://"):
        return Page(reference)
    is_game = reference in library.ids() or path.name == "game.json" or os.path.lexists(path / "game.json")
    return Page(reference) if reference and os.path.lexists(path) and not is_game else library.find(reference)
