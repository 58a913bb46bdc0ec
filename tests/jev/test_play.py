"""Whole games against the stand-in."""

import json

import pytest

from ibgamer.games.rows import read_rows, rows_path
from ibgamer.play.engines import EngineDown
from ibgamer.play.events import Finished
from ibgamer.play.jev import JEV
from ibgamer.play.player import Pacing
from ibgamer.play.playing import PlayOptions, play
from ibgamer.play.replay_file import Replay
from tests.jev.conftest import KEY
from tests.jev.stand_in import Fault
from tests.loop.test_engines import CHASE, PROFILE
from tests.support import ibgamer, page


def logged(game):
    return [
        json.loads(line) for line in rows_path(game, game.profile(1), rules=False).read_text().splitlines()
    ]


def test_it_plays_the_rules_game_on_one_connection_and_logs_each_valid_answer(jev, games):
    game, pacing = games.make(CHASE, profile=PROFILE), Pacing.lagged(10, 20)
    jev.faults += [None, Fault(answer={"choice": "fly"}), Fault(503)]
    played, rules = games.play(game, engine=JEV, pacing=pacing), games.play(game, pacing=pacing)
    assert played.result.digest == rules.result.digest
    assert len({request.connection for request in jev.requests}) == 1
    assert sorted(played.trace[0].probabilities) == [0.05, 0.05, 0.9]
    rows = logged(game)
    assert len(rows) == len(jev.requests) - 2 == played.result.totals.asked
    assert [row["state"] for row in rows] == played.states[: len(rows)]
    asked = jev.requests[0].body["questions"]["action"]
    assert (rows[0]["criteria"], rows[0]["instructions"]) == (asked["criteria"], asked["instructions"])
    assert (rows[0]["seed"], rows[0]["lag"], rows[0]["profileVersion"]) == (
        101,
        {"minMs": 10, "maxMs": 20},
        1,
    )
    read = read_rows(rows_path(game, game.profile(1), rules=False), list(asked["criteria"]))
    assert [row.choice for row in read] == [seen.action for seen in played.trace[: len(rows)]]


def test_an_action_that_changes_nothing_gets_a_note(jev, games):
    extractor = "(raw, m, {nowMs}) => ({gap: 1, frameCount: nowMs, damage: nowMs < 128 ? 0 : 1})"
    games.play(games.make(profile=PROFILE | {"extractor": extractor}), engine=JEV, seconds=0.19)
    offered = [request.body["questions"]["action"]["criteria"] for request in jev.requests]
    note = "on [CHOSEN {} TIMES IN A ROW WITH NO CHANGE IN THE STATE]"
    assert [criteria["on"] for criteria in offered] == [
        "on",
        "on",
        note.format(2),
        note.format(3),
        "on",
        "on",
    ]
    assert {criteria["stay"] for criteria in offered} == {"stay"}


def test_an_outage_stops_the_run_and_keeps_the_games_that_had_ended(jev, games, home):
    game, ended = games.make(CHASE, profile=PROFILE), []
    jev.faults += [None] * 4
    jev.outage = Fault(503)
    options = PlayOptions(JEV, seeds=[1, 2, 3], seconds=0.1, watch=True)
    with pytest.raises(EngineDown, match=r"status 503.*replays of the games that had ended"):
        play(game, options, games.pool, lambda event: isinstance(event, Finished) and ended.append(event))
    assert [(event.result.seed, event.result.error) for event in ended] == [(1, None)]
    assert [Replay.load(path).seed for path in home.rglob("seed-*.json")] == [1]
    assert [row["seed"] for row in logged(game)] == [1] * 4
    assert len(jev.requests) == 4 + 5


def test_a_live_game_drops_a_failed_question_but_never_scores_an_outage(jev, games):
    profile = PROFILE | {"extractor": "(raw, memory, {nowMs}) => ({gap: 1, nowMs})"}
    game = games.make(page("onkeydown = () => setTimeout(() => window.over = true, 600)"), profile=profile)
    jev.faults += [Fault(529)]
    played = games.play(game, engine=JEV, pacing=Pacing("live"), seconds=30)
    times = [request.body["state"]["game"]["nowMs"] for request in jev.requests]
    assert times == sorted(set(times))
    assert "529" in played.result.noted("engine-missed")[0].detail
    assert all(row["lag"]["minMs"] == row["lag"]["maxMs"] for row in logged(game))

    jev.faults += [None]
    jev.outage = Fault(529)
    with pytest.raises(EngineDown, match="529"):
        games.play(game, engine=JEV, pacing=Pacing("live"), seconds=30)


def test_the_command_reads_the_key_from_a_file_and_can_leave_no_log(jev, games, tmp_path, monkeypatch):
    game = games.make(CHASE, profile=PROFILE)
    monkeypatch.delenv("TYPESAFE_API_KEY")
    (tmp_path / ".env").write_text(f"JEV_API_KEY={KEY}\r\n", encoding="utf-8-sig")
    done = ibgamer("play", game.folder, "--engine", "jev", "--no-log-decisions", "--json", cwd=tmp_path)
    assert (done.code, done.json["episodes"][0]["asked"]) == (0, len(jev.requests))
    assert KEY not in done.out + done.err
    assert not (game.folder / "decisions").exists()
