import pytest
from scipy.stats import ttest_rel

from ibgamer.errors import BadInput
from ibgamer.playtest.comparing import CompareOptions, compare
from ibgamer.playtest.pairs import of_means, of_shares
from tests.support import action, ibgamer, page

# Luck is far larger than any change, so only pairing can show one. Real play digs and sells in turn.
MINE = """
    const [price, tip] = new URLSearchParams(location.search).get("terms").split("-").map(Number);
    window.score = Math.floor(Math.random() * 10000);
    window.seen = {ore: 0, gold: 0};
    window.dig = () => { seen.ore++; seen.gold += tip * (seen.ore - 1); score += tip * (seen.ore - 1); };
    window.sell = () => { seen.gold += price * seen.ore; score += price * seen.ore; seen.ore = 0; };
"""


@pytest.fixture
def mine(games):
    return games.make(
        page(MINE),
        files={"playtest.yaml": "format: 1\nmilestones:\n  - {name: rich, reached: state.gold >= 40}\n"},
        verbs={"dig": "() => dig()", "sell": "() => sell()"},
        profile={
            "tickMs": 100,
            "actions": [action("dig", verb={"name": "dig"}), action("sell", verb={"name": "sell"})],
            "teacher": "({ore}) => ore ? 'sell' : 'dig'",
        },
    )


def test_a_price_cut_and_a_new_exploit(mine, pool):
    builds = "index.html?terms=10-0", "index.html?terms=7-1"
    result = compare(mine, CompareOptions(*builds, seeds=[1, 2, 3, 4]), pool)
    real, [rich] = result.difficulty[0], result.milestones
    assert (real.player, real.score.interval, real.score.pairs) == ("rules", [-15, -15], 4)
    digging = result.strategies[0]
    assert (digging.player, digging.dominant_before, digging.dominant_after) == ("only:dig", False, True)
    assert (rich.share.before, rich.share.after, rich.share.clear, result.same) == (1, 0, True, False)


def test_the_command_prints_the_change(mine):
    builds = "--before", "index.html?terms=10-0", "--after", "index.html?terms=12-0"
    done = ibgamer("compare", mine.folder, *builds, "--seeds", "1-2", "--players", "real", cwd=mine.folder)
    assert done.code == 0
    assert next(line for line in done.out.splitlines() if "points" in line).split()[4:] == [
        "+10*",
        "10",
        "to",
        "10",
    ]


def test_a_build_against_itself(mine, pool):
    url = "index.html?terms=10-0"
    result = compare(mine, CompareOptions(url, url, seeds=[1], players=["real"]), pool)
    assert (result.same, result.difficulty[0].score.interval) == (True, None)


def test_a_missing_build_is_named_before_anything_is_played(mine):
    with pytest.raises(BadInput, match=r"--after: .*there is no file .*gone\.html"):
        compare(mine, CompareOptions("index.html", "gone.html"), pool=None)


def test_the_interval_of_means_is_the_paired_t_interval():
    before, after = [3, 50, 7, 90, 11], [5, 49, 12, 95, 12]
    change = of_means(list(zip(before, after, strict=True)))
    assert change.interval == pytest.approx(list(ttest_rel(after, before).confidence_interval()))
    assert not change.clear


def test_a_share_that_did_not_move_is_still_uncertain_and_one_game_is_no_proof():
    low, high = of_shares([(True, True)] * 20).interval
    assert (low, high) == pytest.approx((-0.089, 0.089), abs=0.001)
    assert not of_shares([(True, False)] + [(True, True)] * 19).clear
    assert of_shares([(True, False)] * 8 + [(True, True)] * 12).clear
