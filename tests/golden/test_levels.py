import pytest

from ibgamer.errors import BadInput, CannotRun
from ibgamer.golden.embedding import Embedder
from ibgamer.golden.fields import Tolerance, differences
from tests.golden.support import cases, problems, run
from tests.train.support import Answering

SAID = "The fox jumped too late and hit the rock."
REWORDED = "The fox hit a rock because its jump came too late."
UNRELATED = "Interest on the bank deposit compounds daily."


@pytest.mark.parametrize(
    ("expected", "actual", "tolerance", "problem"),
    [
        ({"Move": "Straße"}, {"move": " STRASSE", "more": 1}, None, None),
        ({"a": {"b": "x"}}, {"a": {"b": "y"}}, None, 'a.b is "y"; expected "x"'),
        ("caf\u00e9\xa0au lait", "Cafe\u0301 au\nlait", None, None),
        ({"a": 1}, {}, None, "a is missing; expected 1"),
        ({"a": None}, {}, None, None),
        ({"a": None}, {"a": 0}, None, "a is 0; expected null"),
        (1, 1.01, None, None),
        (1, 1.011, None, "expected 1"),
        (200, 210, "5%", None),
        (200, 211, "5%", "expected 200"),
        (1, 1.001, 0, "expected 1"),
        (1, True, None, "is true"),
        (1, "1", None, 'is "1"'),
        (1.5, 10**400, None, "expected 1.5"),
        (["a", "b", "b"], ["B", "A", "b"], None, None),
        (["a", "b", "b"], ["b", "a", "a"], None, 'lacks ["b"]'),
        (["a"], ["a", "b"], None, "has 2 items"),
        ([{"a": 1}, {"a": 1, "b": 2}], [{"a": 1, "b": 2}, {"a": 1}], None, None),
        ({"$oneOf": ["a", "b"]}, "B", None, None),
        ({"$oneOf": ["a", "b"]}, "c", None, 'one of ["a", "b"]'),
        ({"$includes": [2]}, [1, 2], None, None),
        ({"$includes": [2]}, 2, None, "a list with [2]"),
        ({"$between": [1, 2]}, 2, None, None),
        ({"$between": [1, 2]}, 2.001, None, "1 to 2"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_fields(expected, actual, tolerance, problem):
    found = list(differences(expected, actual, Tolerance.of(tolerance)))
    assert [problem in line for line in found] == [True] if problem else not found


def test_fields_schemas_and_patterns_must_pass_in_every_run(tmp_path):
    text = r"""
    invariants: [{never: '\bsorry'}]
    cases:
      - {name: steady, input: ['Here: {"n": 1}', "```json\n{\"n\": 1.0}\n```"], expect: {n: 1}}
      - {name: once, input: [{n: 1}, {n: 2}, {n: 1}], expect: {n: 1}}
      - {name: digits, input: ["42"], expect: "42"}
      - {name: shape, input: [{n: "1"}], schema: {properties: {n: {type: integer}}}}
      - {name: after a line break, input: [{say: "No.\nSorry."}]}
      - {name: gone, input: [{}], invariants: [{field: say, never: x}, {field: b, never: x, optional: true}]}
      - {name: deep, input: [{a: [{b: cat}]}], invariants: [{field: "a[0].b", matches: ^dog}]}
    """
    assert problems(cases(tmp_path, text)) == {
        "steady": [],
        "once": ["run 2: n is 2; expected 1"],
        "digits": [],
        "shape": ["n breaks the schema: '1' is not of type 'integer'"],
        "after a line break": [r'the answer must never match /\bsorry/, but has "say: No.\nSorry."'],
        "gone": ["say is missing"],
        "deep": ['a[0].b does not match /^dog/; it is "cat"'],
    }


def test_similarity_is_the_median_of_the_runs(tmp_path, embedder):
    text = f"""
    cases:
      - {{name: mostly, input: [{UNRELATED}, {REWORDED}, {REWORDED}], similar: {SAID}}}
      - {{name: seldom, input: [{UNRELATED}, {SAID}, {UNRELATED}], similar: {SAID}}}
      - {{name: strict, input: [{{why: {REWORDED}}}], similar: {{why: {SAID}}}, similarity: 0.99}}
    """
    outcomes = run(cases(tmp_path, text))
    assert [outcome.passed for outcome in outcomes.values()] == [True, False, False]
    assert (
        outcomes["mostly"].similarity == outcomes["strict"].similarity == embedder.similarity(SAID, REWORDED)
    )
    assert f'under 0.78; it is "{UNRELATED}"' in outcomes["seldom"].problems[0]


def test_the_end_of_a_long_text_counts(embedder):
    opening = f"{SAID} " * 30
    assert embedder.similarity(opening, opening + f"{UNRELATED} " * 90) < 0.78
    assert embedder.similarity(SAID, " ") == 0


def test_a_damaged_sentence_model_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("IBGAMER_EMBEDDING_MODEL", str(tmp_path))
    with pytest.raises(CannotRun, match=r"needs a model\.onnx"):
        Embedder().vector("a")
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("?")
    with pytest.raises(CannotRun, match="cannot be used"):
        Embedder().vector("a")


def test_questions_go_to_the_trainer_once_for_each_different_answer(tmp_path, home):
    text = """
    cases:
      - name: manners
        input: [{say: Thanks}, {say: Go away}, {say: Thanks}]
        invariants:
          - {ask: "Is it rude?", answer: no, field: say}
          - {ask: "Is it English?", field: say}
    """

    def verdicts(prompt):
        rude = "```\nGo away\n```" in prompt
        return {"verdicts": [{"reason": "Its tone.", "yes": rude}, {"reason": "It is.", "yes": True}]}

    with Answering(home, [verdicts] * 2) as trainer:
        found = problems(cases(tmp_path, text))
    assert found == {"manners": ['run 2: the trainer answers yes to "Is it rude?": Its tone.']}
    assert trainer.names == ["verdict", "verdict"]


@pytest.mark.parametrize(
    ("subject", "case", "line", "words"),
    [
        (None, "expcet: 1", 4, 'Did you mean "expect"?'),
        (None, "expect: {}", 3, "checks nothing"),
        (None, "expect: {a: {$oneof: [1]}}", 4, 'Did you mean "$oneOf"?'),
        (None, "expect: {$between: [2, 1]}", 4, "the lower first"),
        (None, "tolerance: lots", 4, '"5%"'),
        (None, "invariants: [{matches: (}]", 4, "not a regular expression"),
        (None, "invariants: [{matches: a, never: b}]", 4, "give one of"),
        (None, "schema: {type: text}", 4, "not a JSON Schema"),
        (None, "schema: {$ref: other.json}", 4, "outside this schema"),
        (None, "schema: {$ref: '#/nowhere'}\n    input: [1]", 3, "leads nowhere"),
        (None, "expect: 1\n  - {name: a, expect: 1}", 5, "another case is named"),
        ("{}", "expect: 1", 1, "subject needs"),
        ("{game: runer}", "expect: 1", 1, 'Did you mean "runner"?'),
        ("{game: runner}", "expect: 1", 3, 'no "input"'),
        ("{game: runner, engine: rule}", "expect: 1\n    input: {}", 1, "no engine named"),
        ("{game: runner}", "expect: 1\n    recorded: {window: gone}", 5, "no window"),
        ("{function: 'subject.py:absent'}", "expect: 1", 1, "no function named"),
        ("{function: 'absent.py:answer'}", "expect: 1", 1, "there is no"),
        ("{prompt: improv}", "expect: 1", 1, 'Did you mean "improve"?'),
        ("{prompt: setup, provider: opnai}", "expect: 1", 1, 'Did you mean "openai"?'),
        ("{prompt: setup}", "expect: 1\n    input:\n      samples: {watchng: a}", 6, '"watching"?'),
        ("{prompt: setup}", "expect: 1\n    input: {code: [{name: a}]}", 5, "source"),
        ("{prompt: setup}", "expect: 1\n    input: {images: [gone.png]}", 5, "not a picture"),
    ],
)
def test_a_mistake_in_a_case_has_its_line(tmp_path, subject, case, line, words):
    path = cases(tmp_path, f"cases:\n  - name: a\n    {case}\n", *filter(None, [subject]))
    with pytest.raises(BadInput) as caught:
        run(path)
    assert f"my.golden.yaml, line {line}" in str(caught.value)
    assert words in str(caught.value)
