"""A real training, played again: pac-man-game from npm, with the replies that a model gave."""

import json
from pathlib import Path

import pytest

from tests.support import ROOT, ibgamer
from tests.train.support import Answering

REQUESTS = ["reader", "setup", "improve"]
REPLIES = [json.loads((Path(__file__).parent / f"recorded/{name}.json").read_bytes()) for name in REQUESTS]


@pytest.mark.timeout(600)
def test_a_bare_page_becomes_a_game_that_plays_well(home):
    page = ROOT / "node_modules/pac-man-game/lib/index.html"
    with Answering(home / "runs/pac/training", REPLIES) as trainer:
        added = ibgamer("add", page, "--id", "pac", "--read", "--json")
        assert added.json["reader"]["accepted"], added.err
        options = ["--seeds", "101,202", "--seconds", 12, "--iterations", 1, "--tune-seconds", 0]
        run = ibgamer("train", "pac", *options, "--no-check", "--json")
    assert (run.code, trainer.names) == (0, REQUESTS), run.err
    report, [candidate] = run.json, run.json["candidates"]
    assert (report["best"], candidate["kept"]) == (2, True)
    assert candidate["mean"] > report["setup"]["mean"] > 3 * report["results"]["random"]["mean"]

    fresh = report["results"]["fresh"]
    played = ibgamer("play", "pac", "--seed", fresh["seeds"][0], "--seconds", 12, "--json").json
    assert (played["version"], played["mean"]) == (2, fresh["scores"][0])
