import json

from hypothesis import given
from hypothesis import strategies as st

from ibgamer.distill.dataset import Dataset
from ibgamer.distill.findings import examine
from ibgamer.games.profile import Profile
from ibgamer.games.rows import Row
from tests.support import PROFILE, action

ACTIONS = ["run", "jump", "duck"]
RUNNER = Profile.parse(
    PROFILE | {"actions": [action(id) for id in ACTIONS], "teacher": "({speed}) => 'run'"}, "the profile"
)


def row(state, choice, seed=1, **more):
    return Row(json.dumps(state), tuple(float(id == choice) for id in ACTIONS), seed, **more)


def test_the_report_names_what_to_change():
    rows = [
        row({"frame": at, "speed": at // 2, "gap": at % 7, "sky": {"colour": "blue"}}, "run", seed)
        for seed in (1, 2)
        for at in range(45)
    ]
    rows[50:60] = [row(json.loads(each.state), "jump", 2) for each in rows[50:60]]
    report = examine(RUNNER, rows)

    assert (report.by_action, report.distinct) == ({"run": 80, "jump": 10, "duck": 0}, 45)
    assert (report.conflicting, report.ceiling) == (10, 1 - 10 / 90)
    texts = [finding.text for finding in report.findings]
    assert texts[:2] == ["Never taken: duck.", "Too few rows to learn from: jump (10)."]
    assert "88.9%" in texts[2]
    assert texts[3:] == [
        "Always the same: sky.colour.",
        "Only ever grows: frame.",
        "Only ever grows, and the rules read it: speed.",
    ]


def test_sound_rows_and_ties_give_no_finding():
    rows = [row({"gap": at % 30}, ACTIONS[at % 3]) for at in range(90)]
    rows.append(Row(rows[1].state, (0.5, 0.5, 0), 1))
    assert examine(RUNNER, rows).findings == []


@given(st.lists(st.integers(0, 30), min_size=1, max_size=200))
def test_validation_holds_out_whole_games_and_no_correction(seeds):
    rows = [row({"seed": seed, "at": at}, "run", seed) for at, seed in enumerate(seeds)]
    data = Dataset.of(ACTIONS, rows, [row({"seed": -1}, "duck", 1_000_000)])
    train, held = ({each.state["seed"] for each in part} for part in (data.train, data.validation))

    assert not train & held
    assert train - {-1}
    assert -1 in train
    assert bool(held) == (len(set(seeds)) > 1)
    assert len(data.train) + len(data.validation) == len(seeds) + 1


def test_duplicates_merge_and_rare_actions_and_mistakes_weigh_more():
    taught = [row(at, "run") for at in range(100)] * 2 + [row("rare", "jump")]
    corrections = [row("right", "run", student=0), row("wrong", "run", student=2)]
    weights = {each.state: each.weight for each in Dataset.of(ACTIONS, taught, corrections).train}

    assert len(weights) == 103
    assert weights["wrong"] == 4 * weights["right"] == 4 * weights[0]
    assert 20 < weights["rare"] / weights[0] < 100
