import json
import subprocess
import sys

from ibgamer.golden.history import history
from ibgamer.golden.report import reports_folder
from tests.cli.support import ibgamer
from tests.golden.support import cases, run

TWO = """
cases:
  - {name: good, input: 1, expect: {n: 1}}
  - {name: bad, input: 2, expect: {n: 1}}
"""
CHATTY = "def answer(n):\n    print('thinking')\n    return {'n': n}\n"


def test_the_command_reports_and_its_history_follows(tmp_path):
    cases(tmp_path, TWO, code=CHATTY)
    done = ibgamer("golden", "--json", cwd=tmp_path)
    assert (done.code, [case["passed"] for case in done.json["cases"]]) == (1, [True, False])
    [saved] = reports_folder().iterdir()
    assert json.loads(saved.read_text()) | {"report": str(saved)} == done.json

    cases(tmp_path, TWO, code="def answer(n):\n    return {'n': 1, 'note': 'fixed'}\n")
    done = ibgamer("golden", "-k", "BAD", "my.golden.yaml", cwd=tmp_path)
    assert (done.code, "1 of 1 passed" in done.out) == (0, True)

    (reports_folder() / "torn.json").write_text("{")
    done = ibgamer("golden", "history", "-k", "bad", cwd=tmp_path)
    assert [words in done.out for words in ("FAIL", "n: 2 -> 1", "+214%", "good")] == [
        True,
        True,
        True,
        False,
    ]
    assert "torn.json is left out" in done.err


def test_history_tells_rewording_from_drift(tmp_path, embedder):
    says = ["The fox jumped too late.", "The fox made its jump too late.", "The bank pays too much interest."]
    for index, say in enumerate(says):
        answer = json.dumps({"say": say, "tags": ["a", "b"][:: (-1) ** index]})
        run(cases(tmp_path, f"cases: [{{name: a, input: [{answer}], expect: {{tags: [a, b]}}}}]"))
    [(reworded, drifted)] = history(reports_folder(), lambda outcome: True, 2, embedder).values()
    assert reworded.likeness > 0.78 > drifted.likeness
    assert drifted.changes == ["the input or the prompt"]


def python(folder, *arguments):
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, text=True, check=False
    )


def test_pytest_runs_each_case_when_asked_to(tmp_path):
    cases(tmp_path, TWO, code=CHATTY)
    (tmp_path / "broken.golden.yml").write_text("\ncases: 3")
    options = ("--ibgamer-golden", "--ibgamer-reports=out", "--continue-on-collection-errors")
    shown = python(tmp_path, "-m", "pytest", "-m", "golden", *options).stdout
    assert "1 failed, 1 passed, 1 error" in shown
    assert "n is 2; expected 1" in shown
    assert "broken.golden.yml, line 2: cases should be a list" in shown
    [report] = (tmp_path / "out").iterdir()
    assert len(json.loads(report.read_text())["cases"]) == 2


def test_pytest_otherwise_collects_and_imports_nothing(tmp_path):
    cases(tmp_path, TWO)
    script = "import pytest, sys; print(pytest.main([]), sorted(m for m in sys.modules if 'ibgamer' in m))"
    last = python(tmp_path, "-c", script).stdout.splitlines()[-1]
    assert last == "5 ['ibgamer', 'ibgamer.golden', 'ibgamer.golden.plugin']"
