"""Writes a file of cases whose subject gives scripted answers, and runs it."""

import textwrap

from ibgamer.golden.running import GoldenOptions, run_golden, select
from ibgamer.golden.suites import find_suites

# Each run gives the next item of the case's input.
IN_TURN = """
import collections, json

calls = collections.Counter()

def answer(answers):
    calls[json.dumps(answers)] += 1
    return answers[(calls[json.dumps(answers)] - 1) % len(answers)]
"""


def cases(folder, text, subject="{function: 'subject.py:answer'}", code=IN_TURN):
    """`text` begins on line 2."""
    (folder / "subject.py").write_text(code, encoding="utf-8")
    path = folder / "my.golden.yaml"
    path.write_text(f"subject: {subject}\n{textwrap.dedent(text).lstrip()}", encoding="utf-8")
    return path


def run(target, **options):
    """Each case's outcome, by its name."""
    report, _ = run_golden(select(find_suites([str(target)]), None), GoldenOptions(**options))
    return {outcome.name: outcome for outcome in report.cases}


def problems(target, **options):
    return {name: outcome.problems for name, outcome in run(target, **options).items()}
