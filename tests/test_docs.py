import re
import runpy

import pytest

from ibgamer.cli.notes import LABELS
from ibgamer.games.definition import Definition
from ibgamer.games.profile import Profile
from ibgamer.play.replay_file import Replay
from tests.support import ROOT

DOCS = ROOT / "docs"


def test_the_generated_docs_are_current():
    generator = runpy.run_path(str(ROOT / "scripts/generate_docs.py"))
    stale = [
        path.name
        for path, text in generator["generated"]().items()
        if not path.is_file() or path.read_text(encoding="utf-8") != text
    ]
    assert not stale, f"Run `{generator['COMMAND']}` to renew {', '.join(stale)}."


def test_every_field_and_note_is_described():
    text = (DOCS / "formats.md").read_text(encoding="utf-8")
    names = [*Definition.json_keys(), *Profile.json_keys(), *Replay.json_keys(), *LABELS]
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
