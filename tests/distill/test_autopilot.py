import json
import random
import subprocess

import numpy as np
import pytest

from ibgamer.distill.autopilot import autopilot
from ibgamer.distill.dataset import Dataset
from ibgamer.distill.features import logits
from ibgamer.distill.learner import PLAYABLE
from ibgamer.distill.mlp import MlpLearner
from ibgamer.distill.options import DistillOptions
from ibgamer.distill.table import Table
from ibgamer.games.checkpoints import Report, install
from ibgamer.games.library import Library
from ibgamer.games.rows import Row
from ibgamer.games.weights import Weights
from ibgamer.play.engines import IDLE
from ibgamer.play.labelling import label
from ibgamer.play.students import student_in
from tests.distill.support import LANES, coins, taught
from tests.support import ROOT, action
from tests.train.support import CATCH

ODD = [None, 3, "text", [], {}, {"me": "x", "near": {"0": 1}, "row": [1], "kind": 4, "armed": 1, "foe": True}]


def a_state(draw):
    state = {
        "me": draw.uniform(0, 100),
        "foe": draw.choice([None, draw.uniform(0, 100), draw.uniform(0, 100)]),
        "armed": draw.random() < 0.5,
        "kind": draw.choice(["rock", "bat", "\U0001f98a"]),
        "row": "".join(draw.choices(".#\U0001f98a", k=4)),
        "near": [{"dx": draw.randint(-9, 9)} for _ in range(draw.randint(0, 2))],
        "__proto__": draw.randint(0, 1),
    }
    return {key: value for key, value in state.items() if key != "near" or draw.random() < 0.9}


def rule(state):
    if state["foe"] is not None and state["foe"] > state["me"]:
        return 0
    return 1 if state["row"][2] == "#" or (state["armed"] and state["kind"] == "bat") else 2


def test_python_the_sandbox_and_the_exported_file_agree(games, tmp_path):
    draw = random.Random(1)
    states = [a_state(draw) for _ in range(3000)]
    rows = [Row(json.dumps(state), tuple(np.eye(3)[rule(state)])) for state in states]
    data = Dataset.of(LANES, rows, [])
    fit = MlpLearner(DistillOptions()).fit(data, tmp_path, None, lambda *_: None)
    weights = Weights.load(tmp_path / PLAYABLE / "weights.json")
    assert fit.accuracy > 0.98
    assert {each.kind for each in weights.features} == {"present", "flag", "number", "length", "category"}
    assert any(each.minus for each in weights.features)

    game, asked = coins(games), [a_state(draw) for _ in range(200)] + ODD
    expected = logits(weights, Table(asked))
    install(game, game.profile(1), "mlp", tmp_path / PLAYABLE, Report())
    (tmp_path / "pilot.cjs").write_text(autopilot(game, 1), "utf-8")
    script = "const states = JSON.parse(require('fs').readFileSync(0, 'utf8'));"
    script += "console.log(JSON.stringify(states.map(require('./pilot.cjs').logits)))"
    printed = subprocess.check_output(["node", "-e", script], input=json.dumps(asked).encode(), cwd=tmp_path)
    assert np.abs(np.array(json.loads(printed)) - expected).max() < 1e-5

    engine = student_in(tmp_path / PLAYABLE, "mlp", game, game.profile(1))
    odds = np.exp(expected - expected.max(1, keepdims=True))
    in_sandbox = label(games.pool.lanes, game.profile(1), [json.dumps(state) for state in asked], engine)
    assert np.abs(np.array(in_sandbox) - odds / odds.sum(1, keepdims=True)).max() < 1e-5


BY_VERB = {
    "profile": {"actions": [action(id, verb={"name": "go", "args": [at]}) for at, id in enumerate(LANES)]},
    "verbs": {"go": "(lane) => { game.lane = lane; }"},
}


@pytest.mark.parametrize("definition", [{}, BY_VERB], ids=["keys", "verbs"])
def test_a_game_that_ships_its_autopilot_plays_itself_until_it_is_stopped(games, definition):
    game = coins(games, **definition)
    taught(games, game)
    steer = "ibgamerAutopilot.start(); setTimeout(ibgamerAutopilot.stop, 3300)"
    html = CATCH.replace("<script>", '<script src="pilot.js"></script><script>') + f"<script>{steer}</script>"
    shipped = coins(games, files={"index.html": html, "pilot.js": autopilot(game, 1)})

    assert games.play(shipped, engine=IDLE, seconds=3.25).result.score == 20
    assert games.play(shipped, engine=IDLE, seconds=10).result.ended == "game-over"


def test_the_runner_s_own_autopilot_reads_the_canvas_by_itself(games):
    """Our adapters are taken away first, so that the file has to bring its own."""
    runner, folder = Library().find("runner"), ROOT / "library/runner"
    files = {path.name: path.read_bytes() for path in folder.glob("*.js")}
    loads = '<script>delete window.__ibgamer</script><script src="pilot.js"></script>'
    starts = "<script>setTimeout(ibgamerAutopilot.start, 100)</script>"
    html = (folder / "index.html").read_text("utf-8").replace("<script", f"{loads}{starts}<script", 1)
    kept = {key: runner.definition.to_json()[key] for key in ("viewport", "bootMs", "start", "score")}
    shipped = games.make(html, files=files | {"pilot.js": autopilot(runner, 1)}, skipDrawing=False, **kept)

    assert games.play(shipped, engine=IDLE, seconds=10).result.ended == "time-up"
    assert games.play(runner, engine=IDLE, seconds=10).result.ended == "game-over"
