"""Single questions, with no browser: the settings, the request, retries and the checks on an answer."""

import time

import pytest

from ibgamer.errors import BadInput, CannotRun, EpisodeFailed
from ibgamer.games.rows import rows_path
from ibgamer.play import systemone
from ibgamer.play.engines import EngineDown, Missed, Question, WrongAnswer
from ibgamer.play.jev import JEV, laya_server_engine
from ibgamer.play.students import LAYA
from tests.jev.conftest import KEY
from tests.jev.stand_in import Fault
from tests.loop.test_engines import PROFILE
from tests.support import Games

ACTIONS = {"stay": "stay", "back": "back", "on": "on"}


@pytest.fixture
def game(tmp_path):
    return Games(tmp_path, None).make(profile=PROFILE)


def ask(game, engine=JEV, state=None, live=False):
    question = Question(state or {"gap": 2}, ACTIONS, 7, 0, 0, live=live)
    return engine.ready(game, game.profile(1)).decide(question)


def test_the_official_client_accepts_the_stand_in_and_sends_what_we_do(jev, game):
    from typesafe_sdk import Choice, TypeSafeAuthenticationError, TypeSafeClient

    ours = ask(game)
    choice = Choice(criteria=ACTIONS, instructions={"goal": "Do well.", "instructions": "Wait."})
    with TypeSafeClient(api_key=KEY, base_url=jev.base_url, compression=False) as client:
        theirs = client.system_one({"game": {"gap": 2}}, {"action": choice}).answers["action"]
    assert (theirs.choice, theirs.probabilities) == (ours.choice, ours.probabilities)
    sent = [
        (it.path, it.body, it.headers["authorization"], it.headers["content-type"]) for it in jev.requests
    ]
    assert sent[0] == sent[1]
    with (
        TypeSafeClient(api_key="no", base_url=jev.base_url) as client,
        pytest.raises(TypeSafeAuthenticationError),
    ):
        client.system_one({"game": {"gap": 2}}, {"action": choice})


def test_the_settings_are_checked_without_a_request(jev, game, monkeypatch):
    profile = game.profile(1)
    assert KEY not in repr(JEV.ready(game, profile))
    monkeypatch.setenv("TYPESAFE_API_KEY", "two words")
    with pytest.raises(BadInput, match="TYPESAFE_API_KEY holds a character"):
        JEV.ready(game, profile)
    monkeypatch.delenv("TYPESAFE_API_KEY")
    monkeypatch.setenv("TYPESAFE_URL", "127.0.0.1:80")
    with pytest.raises(BadInput, match="TYPESAFE_URL is not an http"):
        JEV.ready(game, profile)
    monkeypatch.delenv("TYPESAFE_URL")
    with pytest.raises(CannotRun, match="Set TYPESAFE_API_KEY"):
        JEV.ready(game, profile)
    assert not jev.requests

    jev.key = None
    monkeypatch.setenv("TYPESAFE_BASE_URL", f"{jev.base_url}/")
    monkeypatch.setenv("JEV_MODEL", "jev-1.13.0")
    assert ask(game).choice == "on"
    assert jev.requests[0].body["model"] == "jev-1.13.0"
    assert "authorization" not in jev.requests[0].headers


def test_laya_plays_through_a_server_when_a_model_is_named(jev, game, monkeypatch):
    assert laya_server_engine() is None
    jev.models = {"mine": "mine"}
    for name, value in {"LAYA_MODEL": "mine", "LAYA_URL": jev.base_url, "LAYA_API_KEY": KEY}.items():
        monkeypatch.setenv(name, value)
    assert ask(game, LAYA).choice == "on"
    assert not rows_path(game, game.profile(1), rules=False).exists()


def test_passing_faults_get_five_attempts_and_the_rest_that_they_ask_for(jev, game):
    slow_down = Fault(429, headers={"retry-after-ms": 300, "Retry-After": 3600})
    jev.faults += [Fault(hang_up=True), Fault(200, b"<html>"), slow_down, Fault(529)]
    began = time.monotonic()
    assert ask(game).choice == "on"
    assert time.monotonic() - began >= 0.3
    assert len(jev.requests) == 5


@pytest.mark.parametrize(
    ("fault", "requests", "cause"),
    [
        (Fault(529, {"error": {"message": "Overloaded"}}), 5, r"status 529 \(Overloaded\)"),
        (Fault(hang_up=True), 5, "the connection failed"),
        (Fault(429, headers={"Retry-After": 3600}), 1, "a rest of 3600 s"),
        (Fault(401, {"detail": f"No such key: {KEY}"}), 1, "No such key: <key>.*Check TYPESAFE_API_KEY"),
        (Fault(422, {"detail": [{"msg": "Field required"}]}), 1, "Field required"),
    ],
)
def test_an_outage_or_a_refusal_gives_its_cause(jev, game, fault, requests, cause):
    jev.outage = fault
    with pytest.raises(EngineDown, match=cause):
        ask(game)
    assert len(jev.requests) == requests


def test_a_live_question_is_not_sent_twice(jev, game, monkeypatch):
    monkeypatch.setattr(systemone, "LIVE_SECONDS", 0.1)
    jev.outage = Fault(delay=30)
    with pytest.raises(Missed, match=r"within 0\.1 s"):
        ask(game, live=True)
    assert len(jev.requests) <= 1


def test_a_state_that_is_too_long_is_the_profiles_fault(jev, game):
    with pytest.raises(EpisodeFailed, match="too long for Jev"):
        ask(game, state={"gap": 1, "map": "#" * 150_000})


def test_an_invalid_answer_is_refused_and_not_logged(jev, game):
    for wrong in (
        {"choice": "fly"},
        {"choice": "back"},
        {"probabilities": {"on": 1}},
        {"probabilities": {"stay": 0, "back": 0, "on": 1, "fly": 0}},
        {"probabilities": {"stay": 0.03, "back": 0, "on": 1}},
        {"probabilities": {"stay": -0.1, "back": 0.1, "on": 1}},
        {"probabilities": {"stay": 0, "back": 0, "on": True}},
        {"probabilities": {"stay": float("nan"), "back": 0, "on": 1}},
    ):
        jev.faults.append(Fault(answer=wrong))
        with pytest.raises(WrongAnswer):
            ask(game)
    assert not rows_path(game, game.profile(1), rules=False).exists()
    jev.faults.append(Fault(answer={"probabilities": {"stay": 0.49, "back": 0, "on": 0.49}}))
    assert ask(game).choice == "on"
