"""The checks of one answer that need no model: its schema, its fields and regular expressions."""

import re
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.validators import validator_for
from referencing.exceptions import Unresolvable

from ibgamer.errors import BadInput
from ibgamer.games.record import field_path
from ibgamer.golden.answers import Reply, part, quoted, structured, text_of
from ibgamer.golden.cases import Case, Invariant
from ibgamer.golden.fields import differences
from ibgamer.golden.suites import Suite
from ibgamer.llm.errors import excerpt

_CONTEXT = 30


def invariants_of(suite: Suite, case: Case) -> list[Invariant]:
    return [*suite.content.invariants, *case.invariants]


def exact_problems(suite: Suite, case: Case, reply: Reply) -> list[str]:
    if reply.error is not None:
        return [reply.error]
    value, problems = structured(reply.answer), []
    try:
        problems += [line for schema in suite.schemas(case) for line in _schema_problems(schema, value)]
    except (Unresolvable, RecursionError):
        raise BadInput(f"{suite.where(case)}: a $ref of its schema leads nowhere, or to itself.") from None
    if case.expect is not None:
        wrong = list(differences(case.expect, value, suite.tolerance(case)))
        # The text "42" holds a number, and is text all the same.
        if wrong and (
            value is reply.answer or list(differences(case.expect, reply.answer, suite.tolerance(case)))
        ):
            problems += wrong
    invariants = invariants_of(suite, case)
    # A check of a field that is not there must not pass for having nothing to look at.
    looked_at = dict.fromkeys(
        [*case.similar, *(invariant.field for invariant in invariants if not invariant.optional)]
    )
    problems += [
        f"{path or 'the answer'} is missing" for path in looked_at if part(reply.answer, path) is None
    ]
    return problems + [
        line for invariant in invariants for line in _pattern_problems(invariant, reply.answer)
    ]


def _schema_problems(schema: dict[str, Any], value: Any) -> Iterator[str]:
    for error in validator_for(schema, default=Draft202012Validator)(schema).iter_errors(value):
        name = field_path(list(error.absolute_path)) or "the answer"
        yield f"{name} breaks the schema: {excerpt(error.message, 200)}"


def _pattern_problems(invariant: Invariant, answer: Any) -> Iterator[str]:
    pattern, value = invariant.matches or invariant.never, part(answer, invariant.field)
    if pattern is None or value is None:
        return
    name, text = invariant.field or "the answer", text_of(value)
    found = re.search(pattern, text, re.IGNORECASE)
    if invariant.matches and not found:
        yield f"{name} does not match /{pattern}/; it is {quoted(text)}"
    elif invariant.never and found:
        around = text[max(0, found.start() - _CONTEXT) : found.end() + _CONTEXT]
        yield f"{name} must never match /{pattern}/, but has {quoted(around)}"
