import json
import shutil
from dataclasses import replace

import pytest

from ibgamer.distill.teachers import BadTeacher
from ibgamer.errors import BadInput
from ibgamer.games.checkpoints import checkpoints
from ibgamer.games.rows import rows_path
from ibgamer.play.engines import EngineDown
from ibgamer.play.events import Advanced, Status
from ibgamer.play.students import LAYA, MLP
from ibgamer.train.teaching import report_dataset
from tests.distill.support import SMALL, coins, log, rightly, taught
from tests.jev.stand_in import Fault
from tests.laya_student.conftest import edit_json
from tests.laya_student.tiny import tiny_base
from tests.support import ibgamer
from tests.train.support import HALF_BLIND, PERFECT, Answering

TOP = 25


def rows_of(game, **kind):
    lines = rows_path(game, game.profile(1), **kind).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def test_an_mlp_learns_the_rules_from_rows_that_datasets_loads(games, tmp_path):
    from datasets import load_dataset

    extractor = "({lane, coin}) => ({lane, coin, extra: [null, 'text', {deep: [1.5]}][coin]})"
    game, events = coins(games, profile={"extractor": extractor, "lagAware": True}), []
    report, notices = taught(games, game, events.append)

    assert (report.student_mean, report.teacher_mean, report.collapsed_onto) == (TOP, TOP, None)
    assert report.random_mean < TOP / 2
    assert report.stopped_because == "the student plays as the rules do"
    assert games.play(game, engine=MLP, seed=7).result.score == TOP
    assert "9 distinct states" in notices[0]
    assert any(isinstance(event, Advanced) and event.seconds_left for event in events)
    assert report.checkpoint.report.lagged

    rows = rows_of(game, rules=True)
    assert all(row["choice"] == rightly(row["state"]) and row["seed"] >= 10_000 for row in rows)
    assert len({row["seed"] for row in rows if row["lag"]}) == len({row["seed"] for row in rows}) / 2
    path = rows_path(game, game.profile(1), rules=True)
    loaded = load_dataset("json", data_files=str(path), split="train", cache_dir=str(tmp_path / "cache"))
    assert list(loaded["choice"]) == [row["choice"] for row in rows]

    again, _ = taught(games, game)
    assert not again.replaced
    assert checkpoints(game, "mlp") == [report.checkpoint]
    assert rows_of(game, rules=True) == rows
    report_dataset(game, replace(SMALL, seconds=5), games.pool)
    assert {row["gameSeconds"] for row in rows_of(game, rules=True)} == {4, 5}


def test_laya_learns_the_rules_and_its_commands_find_it(games, tmp_path):
    game = coins(games)
    base = str(tiny_base(tmp_path / "base"))
    report, _ = taught(games, game, student="laya", base=base, device="cpu", epochs=None)

    assert report.student_mean == TOP
    assert games.play(game, engine=LAYA, seed=7).result.score == TOP
    scored = ibgamer("laya", "eval", game.folder, "--seeds", "5", "--json").json
    assert (scored["studentMean"], scored["teacherMean"], scored["agreement"]) == (TOP, TOP, 1)
    edit_json(game.profile_path(1), instructions="Other words.")
    [listed] = ibgamer("laya", "list", game.folder, "--json").json["checkpoints"]
    assert (listed["studentMean"], listed["stale"]) == (TOP, True)
    refused = ibgamer("laya", "serve", game.folder)
    assert (refused.code, "stale" in refused.err) == (2, True)


def test_dagger_corrects_a_poor_student_and_a_stop_loses_no_round(games):
    game = coins(games)

    def stop_in_round_one(event):
        if isinstance(event, Status) and event.text.startswith("round 1"):
            raise KeyboardInterrupt

    log(game, lambda state: "one")
    poor, _ = taught(games, game, teacher="engine", rounds=None)
    assert (poor.collapsed_onto, len(poor.rounds)) == ("one", 1)

    shutil.rmtree(game.folder / "decisions")
    rows_path(game, game.profile(1), rules=True).parent.mkdir()
    narrow = [
        {"state": {"lane": lane, "coin": 0}, "choice": "one", "seed": 10_000 + lane} for lane in range(9)
    ]
    rows_path(game, game.profile(1), rules=True).write_text("\n".join(map(json.dumps, narrow)))
    with pytest.raises(KeyboardInterrupt):
        taught(games, game, stop_in_round_one, rounds=3, student_games=6)

    steps = []
    report, _ = taught(games, game, steps.append, resume=True, rounds=None, student_games=6)
    assert not any(isinstance(event, Status) and event.text.startswith("round 0") for event in steps)
    assert report.rounds[0].mean < TOP == report.student_mean
    assert checkpoints(game, "mlp") == [report.checkpoint]
    corrected = rows_of(game, rules=True, dagger=True)
    assert any(row["student"] == "one" != row["choice"] and row["seed"] >= 1_000_000 for row in corrected)


def test_edited_rules_make_the_student_and_the_rows_stale(games):
    game = coins(games, HALF_BLIND)
    broken = taught(games, game)[0].checkpoint.folder / "weights.json"
    broken.write_text('{"format": 99}')
    assert taught(games, game)[0].replaced
    assert [path.read_text() for path in game.folder.glob("mlp/*.unplayable-*/weights.json")] == [
        '{"format": 99}'
    ]
    edit_json(game.profile_path(1), teacher=PERFECT)

    with pytest.raises(BadInput, match=r"stale.*ibgamer distill"):
        games.play(game, engine=MLP)
    report, notices = taught(games, game)
    assert "set aside" in notices[0]
    assert report.student_mean == TOP
    assert len(list(game.folder.glob("decisions/*.stale-*"))) == 1


RESULTS = {"mean": TOP, "scores": [TOP, TOP], "seeds": [1, 2], "gameSeconds": 4, "measuredAt": "then"}


@pytest.mark.parametrize(
    ("teacher", "profile", "logged", "complaint"),
    [
        (HALF_BLIND, {}, True, "agree with 67% of the logged"),
        (HALF_BLIND, {"results": RESULTS}, False, "results say 25"),
        ("({coin}) => coin ? 'two' : missing", {}, False, "throw on seed.*missing is not defined"),
    ],
)
def test_unfit_rules_teach_nothing(games, teacher, profile, logged, complaint):
    game = coins(games, teacher, profile)
    if logged:
        log(game, rightly)
    with pytest.raises(BadTeacher, match=complaint):
        taught(games, game)
    assert not checkpoints(game, "mlp")


def test_the_trainer_writes_missing_rules_and_repairs_them(games, home):
    game = coins(games, None, {"instructions": "Stand in the coin's lane."})
    log(game, rightly)
    with Answering(home, [{"teacher": HALF_BLIND}, {"teacher": PERFECT}]) as trainer:
        report, _ = taught(games, game)

    assert trainer.names == ["teacher", "repair"]
    assert '{"lane":0,"coin":2} -> three' in trainer.prompts[0]
    assert "They choose two where the engine chose three" in trainer.prompts[1]
    assert (game.active_version(), game.profile(1).teacher, game.profile(2).teacher) == (2, None, PERFECT)
    assert (report.checkpoint.version, report.student_mean) == (2, TOP)


def test_the_hosted_engine_corrects_a_student_and_its_outage_stops_the_run(games, jev):
    game = coins(games, None)
    with pytest.raises(BadInput, match="no logged decisions"):
        taught(games, game, teacher="engine")
    log(game, rightly)
    jev.decide = rightly
    report, _ = taught(games, game, teacher="engine")

    assert (report.student_mean, report.teacher_mean) == (TOP, None)
    assert len(jev.requests) == len({str(row["state"]) for row in rows_of(game, rules=False, dagger=True)})
    jev.outage = Fault(503)
    with pytest.raises(EngineDown, match="503"):
        taught(games, game, teacher="engine", resume=True)
    assert checkpoints(game, "mlp") == [report.checkpoint]


def test_the_commands_report_the_dataset_and_the_student(games):
    game = coins(games, HALF_BLIND)
    shown = ibgamer("dataset", game.folder, "--min-rows", 4)
    assert "Never taken: three." in shown.out
    assert ibgamer("export", game.folder).code == 2

    done = ibgamer("distill", game.folder, "--min-rows", 4, "--exam-games", 2, "--json").json
    assert done["student"] == "mlp"
    assert done["studentMean"] == done["teacherMean"] > done["randomMean"]
    assert ibgamer("export", game.folder, cwd=games.folder).code == 0
    assert "--force" in ibgamer("export", game.folder, cwd=games.folder).err
