import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from ibgamer.files import write_bytes
from ibgamer.llm import files, folders
from ibgamer.llm.choice import TrainerChoice
from ibgamer.llm.trainer import Trainer, TrainerUnavailable
from tests.llm.stand_ins import GOOD, GOOD_TEXT, REQUEST, names, record, until

FILES = TrainerChoice("files")


@pytest.fixture
def asking(work):
    """Starts an `ask` in the background, and returns once it says that it waits."""
    trainers = []

    def start(request=REQUEST):
        said = []
        trainers.append(Trainer(FILES, work, said.append))
        reply = pool.submit(trainers[-1].ask, request)
        until(lambda: said)
        return reply, said

    with ThreadPoolExecutor() as pool:
        yield start
        for trainer in trainers:
            trainer.stop()


@pytest.fixture
def abandoned(work, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("IBGAMER_TRAINER_TIMEOUT_MINUTES", "0.001")
        with pytest.raises(TrainerUnavailable, match=r"time limit of 0\.06 seconds.*01-improve.reply\.json"):
            Trainer(FILES, work).ask(REQUEST)
    return work / "01-improve"


@pytest.mark.parametrize(
    ("name", "encoding"), [("reply.json", "utf-8-sig"), ("reply.md", "utf-16"), ("reply.txt", "utf-8")]
)
def test_a_reply_is_read_as_people_save_it(asking, work, name, encoding):
    reply, said = asking()
    folder = work / "01-improve"
    assert str(folder / "prompt.md") in said[0]
    assert "reply.json beside" in (folder / "prompt.md").read_text("utf-8")
    write_bytes(folder / name, data := f"Sure!\r\n```json\r\n{GOOD_TEXT}\r\n```\r\n".encode(encoding))
    assert reply.result(20) == GOOD
    assert (folder / name).read_bytes() == data


def test_the_prompt_appears_last(asking, work, monkeypatch):
    before = {}

    def watched(path, data):
        before[path.name] = names(path.parent)
        write_bytes(path, data)

    monkeypatch.setattr(folders, "write_bytes", watched)
    asking()
    assert before["prompt.md"] == ["call.json", "end-101.png", "schema.json"]


def test_a_file_that_is_still_being_written_is_waited_for(asking, work, monkeypatch):
    reply, _ = asking()
    with (work / "01-improve/reply.json").open("wb", buffering=0) as file:
        time.sleep(3 * files.SETTLE_SECONDS)
        monkeypatch.setattr(files, "SETTLE_SECONDS", 10)
        for byte in GOOD_TEXT.encode():
            file.write(bytes([byte]))
            time.sleep(0.003)
    assert reply.result(20) == GOOD
    assert names(work) == ["01-improve"]


@pytest.mark.parametrize(
    ("bad", "told", "answered_in"),
    [(b'{"teacher": "mine",}', '"mine"', "02-improve"), (b'{"teacher": "caf\xe9"}', "UTF-8", "01-improve")],
)
def test_a_bad_reply_is_kept_and_can_be_answered_in_either_folder(asking, work, bad, told, answered_in):
    reply, said = asking()
    write_bytes(work / "01-improve/reply.json", bad)
    until(lambda: "02-improve" in said[-1])
    assert (work / "01-improve/reply.json").read_bytes() == bad
    assert told in (work / "02-improve/prompt.md").read_text("utf-8")
    write_bytes(work / answered_in / "reply.json", GOOD_TEXT.encode())
    assert reply.result(20) == GOOD
    assert "03-improve" in asking()[1][0]


def test_a_request_left_waiting_is_taken_up_again(abandoned, asking, work):
    reply, _ = asking()
    write_bytes(abandoned / "reply.json", GOOD_TEXT.encode())
    assert reply.result(20) == GOOD
    assert names(work) == ["01-improve"]
    assert (record(abandoned)["outcome"], "problem" in record(abandoned)) == ("ok", False)


def test_a_reply_written_between_runs_answers_only_its_own_request_and_only_once(abandoned, asking, work):
    write_bytes(abandoned / "reply.json", GOOD_TEXT.encode())
    said = asking(replace(REQUEST, prompt="Another"))[1]
    until(lambda: len(said) == 2)
    assert "01-improve is not used" in said[0]
    assert "02-improve" in said[1]
    assert Trainer(FILES, work).ask(REQUEST) == GOOD
    assert "03-improve" in asking()[1][0]


@pytest.mark.parametrize("lost", ["prompt.md", "call.json"])
def test_an_incomplete_folder_is_passed_over(abandoned, asking, lost):
    (abandoned / lost).unlink()
    assert "02-improve" in asking()[1][0]
