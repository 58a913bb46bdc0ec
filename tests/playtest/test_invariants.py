from pathlib import Path

import pytest

from ibgamer.errors import BadInput
from ibgamer.playtest.rules import Invariant
from ibgamer.playtest.transcripts import read_transcript
from ibgamer.playtest.trying import try_invariants
from tests.playtest.support import run, walker

RULES = """
invariants:
  - {name: keeps left, always: state.x < 6}
  - {name: no ghosts, page: true, never: ticks > 3}
  - {name: coins come, when: state.coin > 5, eventually: state.coin < 5, within: 1}
  - {name: rich soon, eventually: score > 99, within: 0.5}
  - {name: misspelt, never: state.cion < 0}
accepted:
  - {message: NO GHOSTS, why: they are friendly}
"""


def test_each_kind_is_judged_and_an_accepted_one_does_not_count(games):
    report = run(games, walker(games, rules=RULES), "real", seconds=2)
    assert [(it.kind, it.game_ms, it.confirmed) for it in report.findings] == [
        ("always", 32, True),
        ("eventually", 512, True),
    ]
    assert [it.accepted for it in report.accepted] == ["they are friendly"]
    assert any('line 8: "misspelt" reads state.cion' in note and '"coin"' in note for note in report.notes)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{name: a, allways: x}", 'line 4: unknown key "invariants[1].allways". Did you mean "always"?'),
        ("{name: a, eventually: x}", 'line 4: invariants[1]: eventually needs "within"'),
        ("{name: sound, never: x}", 'line 4: the name "sound" is used twice'),
        ("name: a\n    never: state.x >", "line 5: never does not compile"),
        ("{name: a, never: ticks < 0}", 'line 4: "a" threw at every step: ReferenceError'),
    ],
)
def test_a_mistake_has_its_line(games, entry, message):
    game = walker(games, rules=f"invariants:\n  - {{name: sound, always: true}}\n  - {entry}")
    with pytest.raises(BadInput) as error:
        run(games, game, "real", seconds=0.1, first=True)
    assert message in str(error.value)


def test_a_proposal_is_tried_on_transcripts_with_their_memory(games, pool):
    path = Path(run(games, walker(games), "only:right", seconds=0.3).games[-1].transcript)
    steps = read_transcript(path).steps
    assert [(it.state["x"], it.memory["far"], it.action) for it in steps[:2]] == [
        (5, 5, "right"),
        (6, 6, "right"),
    ]
    sources = ["memory.far >= state.x", "state.x < 7", "state.x <", "state.no.such"]
    holds, breaks, broken, throws = try_invariants(
        [Invariant(name="it", always=source) for source in sources], [path], pool.lanes
    )
    assert (holds.states, holds.breaches, holds.error) == (len(steps), [], None)
    assert [(it.step, it.state["x"]) for it in breaks.breaches] == [(2, 7)]
    assert "does not compile" in broken.error
    assert (throws.states, "TypeError" in throws.error) == (0, True)
