import io
import json

import pytest
from PIL import Image

from ibgamer.errors import BadInput
from ibgamer.play.engines import RULES
from ibgamer.play.player import Player
from ibgamer.play.setup import Setup
from ibgamer.playtest.flags import Moment, save_flag
from ibgamer.playtest.judging import JudgeOptions, judge
from ibgamer.playtest.playtesting import PlaytestOptions, playtest
from ibgamer.playtest.rules import Rules
from tests.cli.support import ibgamer
from tests.support import page
from tests.train.support import Answering

# Nothing stops the fuel at 0.
TANK = page("""
var seen = {tank: {fuel: 3}, pirate: null}, score = 0;
setInterval(() => { seen.tank.fuel--; score++; }, 160);
""")
EXISTING = "invariants: [{name: capped, always: state.tank.fuel <= 3}]"


def proposed(**tests):
    entries = [{"name": name, "why": "So it seems.", **test} for name, test in tests.items()]
    return {"analysis": "The fuel goes below 0.", "invariants": entries}


def flagged(games, game):
    played = games.play(game, seconds=0.8)
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "JPEG")
    moment = Moment(Setup.of(game), Player.of(game, RULES, 1, 0.8), played.result, played.trace[-1].state)
    return save_flag(game, moment, "It flies on no fuel", picture.getvalue())


def test_only_invariants_that_were_really_tried_are_offered(games, home):
    game = games.make(TANK, files={"playtest.yaml": EXISTING})
    playtest(game, PlaytestOptions(seeds=[1], players=["real"]), games.pool)
    flagged(games, game)
    reply = proposed(
        rising={"always": "state.tank.fuel <= previous.tank.fuel"},
        fuel={"never": "state.tank.fuel < 0"},
        framed={"always": "previousRaw.tank.fuel === previous.tank.fuel"},
        typo={"never": "state.tank.fule < 0"},
        throws={"never": "state['pirate'].hull < 0"},
        broken={"never": "state.tank.fuel <"},
        constant={"always": "1 < 2"},
        known={"always": "state.tank.fuel <= 3"},
        untimed={"eventually": "score > 1"},
        untested={"eventually": "score > 1", "within": 1, "when": "state.pirate"},
    )
    with Answering(home, [proposed(fuel={"never": "state.tank.fuel < 0"}), reply]) as trainer:
        advice = judge(game, JudgeOptions(), games.pool)

    for shown in (
        "It flies on no fuel",
        "flag-1.png",
        "state.tank.fuel: -3 to 3",
        "seed 1 by rules",
        "capped",
    ):
        assert shown in trainer.prompts[0]
    assert '"fuel": it breaks in 2 of 2' in trainer.prompts[1]
    fuel, rising, framed = advice.offered
    assert fuel.result == "it breaks in 2 of 2: flag 1 at 0.64 s, seed 1 by rules at 0.64 s"
    assert rising.result.startswith("it holds at")
    assert framed.result == rising.result
    refusals = {item.name: item.refusal for item in advice.refused}
    causes = (
        '"fuel"?',
        "TypeError",
        "SyntaxError",
        "reads nothing",
        "another invariant",
        "within",
        "never held",
    )
    for refusal, cause in zip(refusals.values(), causes, strict=True):
        assert cause in refusal
    assert [invariant.name for invariant in Rules.load(advice.file).invariants] == [
        "fuel",
        "rising",
        "framed",
    ]
    assert (game.folder / "playtest.yaml").read_text() == EXISTING


def test_it_never_gates_and_a_flag_outlives_its_game(games, home):
    game = games.make(TANK)
    with pytest.raises(BadInput, match="no playtest and no flag"):
        judge(game, JudgeOptions(), games.pool)
    flagged(games, game)
    (game.folder / "index.html").write_text(TANK.replace("fuel: 3", "fuel: 99"))
    with Answering(home, [proposed(fuel={"never": "state.tank.fuel < 0"})]):
        done = ibgamer("judge", game.folder)
    assert (done.code, "Only the last state" in done.err) == (0, True)
    assert "It breaks in 1 of 1: flag 1 at 0.8 s." in done.out
    [saved] = home.rglob("judge.json")
    assert json.loads(saved.read_text())["offered"][0]["breaches"][0]["state"]["tank"] == {"fuel": -2}
