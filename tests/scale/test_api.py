import asyncio
import inspect
import re

import pytest

import ibgamer
from tests.distill.support import coins
from tests.support import ROOT
from tests.train.support import CATCH


def test_the_examples_in_the_docs_run_even_inside_a_notebook_s_event_loop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL)
    names = {}

    async def cells():
        for example in examples:
            exec(example, names)

    asyncio.run(cells())
    assert names["report"].mean > names["lazy"].mean > 0
    assert names["again"].reproduced
    assert names["tested"].passed
    assert names["total"] > 0
    assert (tmp_path / "autopilot.js").stat().st_size


def test_each_function_is_documented_and_no_package_hides_it():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    for name in ibgamer.__all__:
        member = getattr(ibgamer, name)
        assert not inspect.ismodule(member)
        assert member.__doc__
        assert f"`{name}" in text


def test_a_page_is_added_and_a_game_checked_measured_tuned_and_taught(games, tmp_path):
    (tmp_path / "catch.html").write_text(CATCH)
    added = ibgamer.add(tmp_path / "catch.html", id="catch", score="game.points", force=True)
    assert added in ibgamer.list_games()

    game = coins(games, trainSeeds=[1], testSeeds=[2]).folder
    assert ibgamer.check(game, seconds=1).difference is None
    assert ibgamer.measure(game).results.mean == 25
    assert ibgamer.distill(game, min_rows=4, rounds=0).student_mean == 25
    assert ibgamer.train(game, "mlp", check_only=True).findings == []
    assert ibgamer.compare(
        game, "index.html", "index.html", seeds=[1, 2], seconds=1, players=["real"]
    ).to_json()
    with pytest.raises(ibgamer.BadInput, match="params"):
        ibgamer.tune(game)


@pytest.mark.parametrize(
    "wrong",
    [
        {"seeds": "1-3"},
        {"seeds": [-1]},
        {"seconds": float("nan")},
        {"lag_ms": (9, 1)},
        {"lag_ms": 4.5},
        {"jobs": 0},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(ibgamer.BadInput, match=next(iter(wrong))):
        ibgamer.play("runner", **wrong)


def test_an_unknown_argument_is_not_ignored():
    with pytest.raises(TypeError, match="'seed'"):
        ibgamer.play("runner", seed=1)
