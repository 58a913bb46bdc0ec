"""Plan mode: which of a plan's answers are played, and when."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from ibgamer.cli.options import parse_plan
from ibgamer.errors import BadInput
from ibgamer.games.profile import Plan
from ibgamer.games.rows import rows_path
from ibgamer.play.engines import RANDOM, RULES, Engine
from ibgamer.play.jev import JEV
from ibgamer.play.player import Pacing
from ibgamer.play.playing import PlayOptions, choose_player
from tests.input.support import assert_replays
from tests.jev.stand_in import Fault
from tests.support import action, ibgamer, page

PLAN = Plan(slots=8, slot_ms=50)
SLOW = Pacing.lagged(300, plan=PLAN)
# Each slot's state is the game time that it is for.
FORESEES = {
    "extractor": "(raw, memory, {nowMs, slots}) => ({slots: slots?.map((ms) => ({at: nowMs + ms}))})",
    "actions": [
        action("rest"),
        action("jump", keys=["a"]),
        action("duck", keys=["b"]),
        action("shoot", click="({x: state.at / 4000, y: 0.5})"),
    ],
    "tickMs": 250,
}


def timetable(*spans):
    """Rules that choose an action within each span of game time, and else rest."""
    return f"({{at}}) => {json.dumps(spans)}.find(([from, to]) => from <= at && at < to)?.[2] ?? 'rest'"


def planner(games, *spans, html="", **profile):
    return games.make(html, profile=FORESEES | {"teacher": timetable(*spans)} | profile)


def moves(played):
    return [
        (sent["atMs"], "".join(sent.get("keys", [])) or sent.get("click")) for sent in played.result.inputs
    ]


def test_a_plan_plays_one_change_and_its_release_the_same_from_any_engine(games):
    # The plan that starts at 600 also wants the second jump, and the one at 1200 wants to duck.
    spans = [(700, 800, "jump"), (850, 900, "jump"), (1300, 1350, "jump"), (1350, 1650, "duck")]
    game = planner(games, *spans)
    played = games.play(game, pacing=SLOW, seconds=1.8)
    assert moves(played) == [(700, "a"), (800, None), (1300, "a"), (1500, "b"), (1650, None)]
    asked = [json.loads(seen.info) for seen in played.trace if seen.plan]
    assert [info["nowMs"] for info in asked] == [0, 300, 600, 900, 1200, 1500]
    assert asked[2] == {
        "nowMs": 600,
        "lagMs": 300,
        "slots": list(range(300, 700, 50)),
        "pending": [{"inMs": 100, "action": "jump"}, {"inMs": 200, "action": "rest"}],
        "held": "rest",
    }
    assert max(after.game_ms - before.game_ms for before, after in pairwise(played.trace)) == 100
    assert_replays(games, game, played.result, RULES)

    def decide(question):
        return next((id for start, end, id in spans if start <= question.state["at"] < end), "rest")

    from_python = games.play(game, engine=Engine("mine", decide), pacing=SLOW, seconds=1.8)
    assert (moves(from_python), from_python.result.observed) == (moves(played), played.result.observed)
    assert [seen.plan for seen in from_python.trace] == [seen.plan for seen in played.trace]


def test_a_click_is_aimed_by_its_slot_and_ask_when_keeps_what_is_held(games):
    game = planner(games, (500, 600, "shoot"), (950, 1000, "jump"), askWhen="state.at < 1000")
    played = games.play(game, pacing=SLOW, seconds=1.6)
    assert moves(played) == [(500, {"x": 0.125, "y": 0.5}), (950, "a")]
    assert played.result.totals.asked == 3


def test_a_plan_whose_assumed_inputs_have_changed_is_dropped(games):
    """Three questions in flight all see the need to shoot, as none of them knows of the others' shot."""
    extractor = """(raw, memory, {nowMs, slots, pending}) => {
      memory.shot ||= pending.some(({action}) => action === "shoot");
      return {slots: slots.map((ms) => ({at: memory.shot ? 0 : nowMs + ms}))};
    }"""
    game = planner(games, (1200, 9000, "shoot"), extractor=extractor)
    played = games.play(game, pacing=replace(SLOW, plan_every_ms=100), seconds=1.8)
    assert sum(3 in seen.plan for seen in played.trace if seen.plan) == 3
    assert [at_ms for at_ms, _ in moves(played)] == [1200]


def test_a_resume_voids_what_was_planned_and_what_is_in_flight(games):
    game = games.make(
        page(
            "setTimeout(() => window.waits = true, 700); onkeydown = (e) => e.key === 'r' && (waits = false)"
        ),
        profile=FORESEES | {"teacher": timetable((800, 1000, "jump"), (1100, 1200, "duck"))},
        score={"label": "points", "expression": "({score: 0, waiting: window.waits})"},
        resume=[{"press": ["r"], "advanceMs": 48}],
    )
    played = games.play(game, pacing=SLOW, seconds=1.4)
    assert moves(played) == [(700, None), (1148, "b"), (1248, None)]
    assert_replays(games, game, played.result, RULES)


def test_a_live_plan_is_one_request_and_its_past_moments_are_dropped(jev, games):
    jev.decide = lambda state, _: "jump" if state["at"] < 200 else "duck" if state["at"] >= 1500 else "rest"
    jev.delay = 0.25
    jev.faults += [None, Fault(529)]
    game = planner(games)
    played = games.play(game, engine=JEV, pacing=Pacing("live", plan=Plan(slots=16, slot_ms=100)), seconds=3)
    [(at_ms, keys)] = moves(played)
    assert (keys, at_ms >= 1500) == ("b", True)
    asked = [seen for seen in played.trace if seen.plan]
    assert asked[0].plan[:3] == [1, 1, 0]
    assert asked[-1].lag_ms >= 255
    times = [seen.game_ms for seen in played.trace]
    assert all(0 < after - before <= 100 for before, after in pairwise(times))
    questions = jev.requests[0].body["questions"]
    assert list(questions) == [f"slot{number}" for number in range(1, 17)]
    assert (
        "slot 3 alone, `game.slots[2]`, which is 200 ms" in questions["slot3"]["instructions"]["instructions"]
    )
    rows = rows_path(game, game.profile(1), rules=False).read_text().splitlines()
    assert [(row["state"], row["choice"]) for row in map(json.loads, rows[1:3])] == [
        ({"at": 100}, "jump"),
        ({"at": 200}, "rest"),
    ]
    assert_replays(games, game, played.result, RULES)


def test_a_versions_plan_applies_in_real_time_only(games):
    game = planner(games, plan=PLAN.to_json(), lagAware=True)

    def plan(**options):
        return choose_player(game, PlayOptions(**options)).pacing.plan

    assert plan(realtime=True) == plan(lag_ms=(300, 300)) == PLAN
    assert plan() is plan(realtime=True, plan="off") is plan(realtime=True, engine=RANDOM) is None
    with pytest.raises(BadInput, match="Add --realtime"):
        plan(plan=PLAN)
    with pytest.raises(BadInput, match="--plan-every needs a plan"):
        plan(plan_every_ms=100)


def test_an_extractor_with_no_slots_is_told_how_to_get_them(games):
    with pytest.raises(BadInput, match=r"ibgamer train .* --plan 8x50"):
        choose_player(games.make(), PlayOptions(realtime=True, plan=PLAN))
    too_few = planner(games, extractor="() => ({slots: [{}]})")
    assert "each of the 8 `info.slots`" in games.play(too_few, pacing=SLOW, may_fail=True).result.error


def test_the_flags(games):
    for wrong in ("8", "1x50", "8x5", "17x50", "8x50x2"):
        with pytest.raises(BadInput, match="such as 8x50"):
            parse_plan(wrong)
    flags = ["--plan", "4x100", "--latency", 200, "--plan-every", 500, "--json"]
    report = ibgamer("play", planner(games).folder, *flags).json
    assert (report["plan"], report["lagMs"]) == ({"slots": 4, "slotMs": 100}, [200, 200])
    assert report["episodes"][0]["asked"] == 2
