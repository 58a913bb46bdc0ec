from ibgamer.playtest.shrinking import Shrinker
from ibgamer.playtest.trails import Trail
from tests.playtest.support import run, walker


def test_shrinking_leaves_what_the_finding_needs():
    names = ["buy", "sell", "rest"] * 40 + ["loan"] + ["buy", "rest"] * 30 + ["sell"] + ["rest"] * 20
    inputs = [{"after": i + 1, "atMs": 32 * i, "verbs": [{"name": name}]} for i, name in enumerate(names)]

    def shown(trail):
        """A sale after a loan."""
        owes = False
        for item in trail.inputs:
            [call] = item["verbs"]
            owes |= call["name"] == "loan"
            if owes and call["name"] == "sell":
                return trail.until(item["after"] + 1)
        return None

    whole = Trail.of([[0, 1], [32, len(names)]], inputs)
    trail = Shrinker(whole, lambda trails: list(map(shown, trails)), lambda: False, 2).shrink(exact_end=False)
    assert [item["verbs"][0]["name"] for item in trail.inputs] == ["loan", "sell"]
    assert (trail.steps, trail.inputs[0]["atMs"]) == (63, 0)


def test_the_explorer_returns_to_a_state_that_only_real_play_reaches(games):
    """Pressing both keys is harmless until the sixth coin, and ten ticks without a coin end the game."""
    bug = """
        if (score !== game.had) [game.had, window.fed] = [score, ticks];
        window.over = ticks - fed > 10;
        if (score >= 6 && held.size > 1) throw new Error("deep");"""
    game = walker(games, bug, "thresholds: {minLossSeconds: 0}", budgets={"gameSeconds": 2, "episodes": 1})
    [finding] = run(games, game, "real", "explorer", budget_seconds=200, first=True).findings
    assert (finding.message, finding.player, finding.confirmed) == ("Error: deep", "explorer", True)
