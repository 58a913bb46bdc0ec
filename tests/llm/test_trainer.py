from dataclasses import replace

import pytest

from ibgamer.errors import BadInput
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.request import Request
from ibgamer.llm.trainer import Trainer, TrainerFailed, TrainerStopped, TrainerUnavailable
from tests.llm.stand_ins import GOOD, GOOD_TEXT, PAGE_TEXT, PNG, REQUEST, completion, names, record, refusal

QWEN = TrainerChoice("openai", "qwen")


def test_the_prompt_and_the_reply_are_saved_under_the_next_number(server, work):
    (work / "09-setup").mkdir(parents=True)
    server.steps = [completion(f"Here:\n{GOOD_TEXT}")]
    assert Trainer(QWEN, work).ask(REQUEST) == GOOD
    folder = work / "10-improve"
    assert names(folder) == ["call.json", "end-101.png", "prompt.md", "reply.txt", "schema.json"]
    assert (folder / "prompt.md").read_text("utf-8") == server.prompts[0]
    assert (folder / "reply.txt").read_text("utf-8") == f"Here:\n{GOOD_TEXT}"
    assert (folder / "end-101.png").read_bytes() == PNG
    expected = {"format": 1, "provider": "openai", "model": "qwen-served", "outcome": "ok"}
    assert record(folder).items() >= expected.items()
    for part in (PAGE_TEXT, "1. end-101.png", "You have 30 seconds", '"required": ["teacher"]'):
        assert part in server.prompts[0]


@pytest.mark.parametrize(
    ("step", "outcome", "told"),
    [
        (completion("Sorry, no."), "malformed", "Sorry, no."),
        (completion(None), "malformed", "is empty"),
        (completion('{"teacher": 7}'), "invalid", "teacher: 7 is not of type 'string'"),
        (completion(GOOD_TEXT[:-9]), "cut-off", "shorter reply"),
        (completion(finish="length"), "cut-off", "was cut off"),
    ],
)
def test_the_second_attempt_is_told_what_went_wrong(server, work, step, outcome, told):
    server.steps = [step, completion(), completion()]
    trainer = Trainer(QWEN, work)
    assert trainer.ask(REQUEST) == GOOD
    assert trainer.calls == 2
    assert record(work / "01-improve")["outcome"] == outcome
    trainer.ask(REQUEST)
    assert [told in prompt for prompt in server.prompts] == [False, True, False]


def test_two_bad_replies_fail_the_request_and_the_next_one_hears_of_it(server, work):
    server.steps = [completion("Sorry."), completion("Sorry."), completion()]
    trainer = Trainer(QWEN, work)
    with pytest.raises(TrainerFailed, match=r"(?s)malformed.*02-improve"):
        trainer.ask(REQUEST)
    assert trainer.ask(replace(REQUEST, prompt="Another")) == GOOD
    assert "previous attempt failed" in server.prompts[2]
    assert "Sorry." not in server.prompts[2]


def test_a_busy_service_is_waited_for_as_long_as_it_asks(server, work):
    server.steps = [refusal(429, "Slow down", headers={"Retry-After": "0.2"}), {"drop": True}, completion()]
    said = []
    trainer = Trainer(QWEN, work, said.append)
    assert trainer.ask(REQUEST) == GOOD
    assert (trainer.calls, names(work)) == (1, ["01-improve"])
    assert "rate-limited" in said[0]
    assert record(work / "01-improve")["seconds"] >= 0.2


@pytest.mark.parametrize(("retry_after", "posts"), [("soon", 3), ("86400", 1)])
def test_waiting_for_a_busy_service_has_an_end(server, work, retry_after, posts):
    server.steps = [refusal(429, "Slow down", headers={"Retry-After": retry_after})] * 9
    with pytest.raises(TrainerUnavailable, match=r"rate-limited.*Try again later"):
        Trainer(QWEN, work).ask(REQUEST)
    assert len(server.posts) == posts


@pytest.mark.parametrize(
    ("ending", "posts"),
    [(KeyboardInterrupt, 1), (TrainerUnavailable, 1), (OSError, 1), (TrainerFailed, 2), (BadInput, 2)],
)
def test_only_an_interrupted_run_leaves_its_reply_for_the_next(server, work, ending, posts):
    def run():
        with Trainer(QWEN, work) as trainer:
            trainer.ask(REQUEST)
            raise ending

    server.steps = [completion()] * 4
    with pytest.raises(ending):
        run()
    with Trainer(QWEN, work) as trainer:
        assert trainer.ask(REQUEST) == GOOD
        assert len(server.posts) == posts
        trainer.ask(REQUEST)
    Trainer(QWEN, work).ask(REQUEST)
    assert len(server.posts) == posts + 2


def test_a_stopped_trainer_asks_nothing(server, work):
    trainer = Trainer(QWEN, work)
    trainer.stop()
    with pytest.raises(TrainerStopped):
        trainer.ask(REQUEST)
    assert not work.exists()


def test_half_a_surrogate_pair_survives_both_ways(server, work):
    server.steps = [completion('{"teacher": "\ud83d"}')]
    assert Trainer(QWEN, work).ask(replace(REQUEST, prompt="score \ud83d")) == {"teacher": "\ud83d"}
    assert "score \\ud83d" in server.prompts[0]


@pytest.mark.parametrize(("name", "image"), [("a/b", "a.png"), ("a", "../a.png"), ("a", "prompt.md")])
def test_a_request_stays_inside_its_folder(name, image):
    with pytest.raises(ValueError, match="name"):
        Request(name, "", {}, {image: PNG})
