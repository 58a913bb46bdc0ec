import json

import pytest

from ibgamer.llm.errors import BadReply
from ibgamer.llm.reply import read_reply
from tests.llm.stand_ins import GOOD, GOOD_TEXT, SCHEMA

LONG_EXAMPLE = json.dumps({"teacher": "x" * 500})


def problem(text: str) -> BadReply:
    with pytest.raises(BadReply) as caught:
        read_reply(text, SCHEMA)
    return caught.value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", ""),
        ("```json\r\n", "\r\n```"),
        ('It\'s 5" wide, so `if (a) { b = {}` and {"teacher": "no"} fail. Here: ', ' Or {"a": 1}. }'),
        ('States start {"gap": and so on.\n```json\n', "\n```"),
        (f"<think>Perhaps {LONG_EXAMPLE}</think>", ""),
        ("", '\nNote that {"gap": is only part of it.'),
    ],
)
def test_the_object_is_found_among_other_text(before, after):
    assert read_reply(before + GOOD_TEXT + after, SCHEMA) == GOOD


def test_a_bare_line_break_in_code_is_kept():
    assert read_reply('{"teacher": "a();\nb();"}', SCHEMA) == {"teacher": "a();\nb();"}


def test_a_reply_is_cut_off_wherever_it_stops():
    whole = json.dumps({"tests": [{"teacher": "inner"}, True, None, -1.5e30], **GOOD}, indent=1)
    assert {problem(whole[:length]).flaw for length in range(1, len(whole))} == {"cut-off"}


def test_an_example_does_not_stand_in_for_a_reply_that_was_cut_off():
    assert problem(f'It was {LONG_EXAMPLE}. Now:\n```json\n{{"teacher": "fun\n```').flaw == "cut-off"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "is empty"),
        ("I would return {} here.", "no JSON object"),
        ('{"teacher": "a",\n "inner": {"teacher": "b"},}', "line 2"),
        ('{"teacher": "5" wide"}', "near"),
        ('{ // mine\n "inner": {"teacher": "b"}}', "property name"),
        ('{"teacher": "a", "x": NaN}', "NaN"),
        ('{"teacher": "a", "x": 1e999}', "1e999"),
        pytest.param('{"x": ' + "[" * 200_000 + "]" * 200_000 + "}", "too deeply", id="deep"),
    ],
)
def test_a_malformed_reply_is_explained(text, message):
    found = problem(text)
    assert (found.flaw, found.text) == ("malformed", text)
    assert message in str(found)


def test_every_schema_error_is_named_briefly():
    found = problem(json.dumps({"tickMs": "x" * 5000}))
    assert found.flaw == "invalid"
    assert "'teacher' is a required property" in str(found)
    assert "tickMs: " in str(found)
    assert "is not of type 'integer'" in str(found)
    assert len(str(found)) < 500
