"""An engine in Python answers each tick, and the pool plays many games."""

import threading
from dataclasses import replace

import pytest

from ibgamer.games.library import Library
from ibgamer.play.engines import RULES, Engine
from ibgamer.play.events import Finished, Picture
from ibgamer.play.player import Player
from ibgamer.play.setup import Setup
from ibgamer.play.spec import EpisodeSpec
from tests.support import action, page

CHASE = page("""
let x = 0, held = {};
window.score = 0;
onkeydown = onkeyup = (e) => { held[e.key] = e.type === "keydown"; };
let target = 5;
setInterval(() => {
  x += (held.d ? 1 : 0) - (held.a ? 1 : 0);
  if (x === target) { score++; target = Math.floor(Math.random() * 10); }
  window.seen = {gap: target - x, advice: "none"};
}, 16);
""")
PROFILE = {
    "actions": [action("stay"), action("back", keys=["a"]), action("on", keys=["d"])],
    "teacher": "({gap}) => gap > 0 ? 'on' : gap < 0 ? 'back' : 'stay'",
}


def chase(question):
    gap = question.state["gap"]
    return "on" if gap > 0 else "back" if gap < 0 else "stay"


def test_the_same_policy_plays_the_same_game_from_python(games):
    game, questions = games.make(CHASE, profile=PROFILE), []
    engine = Engine("mine", lambda question: questions.append(question) or chase(question))
    ours, rules = games.play(game, engine=engine, seconds=3), games.play(game, seconds=3)
    assert ours.result.score > 5
    assert ours.result.digest == rules.result.digest
    untimed = [[seen.model_dump(exclude={"took_ms"}) for seen in each.trace] for each in (ours, rules)]
    assert untimed[0] == untimed[1]
    assert [(question.step, question.game_ms) for question in questions[:3]] == [(0, 0), (1, 32), (2, 64)]
    assert questions[0].actions == {"stay": "stay", "back": "back", "on": "on"}
    assert "advice" not in questions[0].state


def test_a_wrong_answer_is_asked_for_twice_more_and_then_the_last_one_stands(games):
    asked = []

    def decide(question):
        asked.append(question.step)
        return "fly" if question.step == 1 else "on"

    played = games.play(games.make(CHASE, profile=PROFILE), engine=Engine("mine", decide), seconds=0.1)
    assert asked == [0, 1, 1, 1, 2, 3]
    assert [sent["keys"] for sent in played.result.inputs] == [["d"]]
    assert "'fly'" in played.result.noted("engine-error")[0].detail


def test_an_engine_that_fails_ends_its_episode_and_no_other(games, pool):
    def decide(question):
        if question.seed == 2 and question.step == 5:
            raise ConnectionError("no route")
        return chase(question)

    game = games.make(CHASE, profile=PROFILE)
    player = Player.of(game, Engine("mine", decide), 1)
    results = pool.run([EpisodeSpec(Setup.of(game), player, seed) for seed in (1, 2, 3)])
    assert [(result.seed, result.ended) for result in results] == [
        (1, "time-up"),
        (2, "error"),
        (3, "time-up"),
    ]
    assert "mine failed: ConnectionError('no route')" in results[1].error


def test_games_run_side_by_side_and_report_on_the_callers_thread(games, pool):
    both_playing, heard = threading.Barrier(2, timeout=120), []

    def decide(question):
        if question.step == 0:
            both_playing.wait()
        return "stay"

    game = games.make(CHASE, profile=PROFILE)
    specs = [EpisodeSpec(Setup.of(game), Player.of(game, Engine("mine", decide), 1), seed) for seed in (1, 2)]
    results = pool.run(specs, lambda event: heard.append((type(event), threading.current_thread())))
    assert [result.error for result in results] == [None, None]
    assert [thread for kind, thread in heard if kind is Finished] == [threading.current_thread()] * 2


@pytest.fixture
def runner():
    game = Library().find("runner")
    return EpisodeSpec(Setup.of(game), Player.of(game, RULES, 1, seconds=3), 7)


def test_a_seed_is_one_game_alone_in_parallel_and_drawn(pool, runner):
    specs = [replace(runner, seed=seed) for seed in (1, 2, 3)]
    alone = [result.digest for result in pool.run(specs, at_once=1)]
    together = [result.digest for result in pool.run(specs + [replace(spec, draw=True) for spec in specs])]
    assert len(set(alone)) == 3
    assert together == alone * 2


def test_a_picture_needs_only_its_last_frames_drawn(pool, runner):
    def pictures(spec):
        heard = []
        pool.run([replace(spec, pictures_at_ms=(1000, 2500))], heard.append)
        return [(event.game_ms, event.jpeg) for event in heard if isinstance(event, Picture)]

    quick = pictures(runner)
    assert [game_ms for game_ms, _ in quick] == [1000, 2500]
    assert quick[0][1] != quick[1][1]
    assert quick == pictures(replace(runner, draw=True))
