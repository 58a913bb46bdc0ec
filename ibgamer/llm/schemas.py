"""The shapes of the trainer's replies. They are loose: a number out of range is clamped, not refused."""

from typing import Any

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "number"}


def _object(required: list[str], **properties: Schema) -> Schema:
    """A property that may be left out may be null instead."""
    optional = {name: _or_null(schema) for name, schema in properties.items() if name not in required}
    return {"type": "object", "properties": properties | optional, "required": required}


def _or_null(schema: Schema) -> Schema:
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return (
        schema | {"type": [*kinds, "null"]} | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})
    )


def _list(item: Schema, **limits: int) -> Schema:
    return {"type": "array", "items": item, **limits}


_AIM: Schema = {"type": ["boolean", "object", "string"]}
_ACTIONS = _list(
    _object(
        ["id", "description"],
        id=_TEXT,
        description=_TEXT,
        keys=_list(_TEXT),
        click=_AIM,
        pointer=_AIM,
        move=_AIM,
        drag={"type": "object"},
        look={"type": ["object", "string"]},
        touch={"type": "boolean"},
    ),
    minItems=1,
    maxItems=32,
)
_PARAM = _object(["value", "min", "max"], value=_NUMBER, min=_NUMBER, max=_NUMBER)
_PROFILE: dict[str, Schema] = {
    "extractor": _TEXT,
    "teacher": _TEXT,
    "params": {"type": "object", "additionalProperties": _PARAM},
    "actions": _ACTIONS,
    "tickMs": _NUMBER,
    "decideOn": {"type": "string", "enum": ["tick", "change"]},
    "maxHoldMs": _NUMBER,
    "askWhen": _TEXT,
}
_TEST = _object(
    ["window", "ticks", "expect"],
    window=_TEXT,
    ticks={"type": ["string", "array"], "items": {"type": "integer"}},
    expect=_TEXT,
    needsChoice={"type": "boolean"},
    why=_TEXT,
)
_STEP = _object(
    [],
    hold=_list(_TEXT),
    press=_list(_TEXT),
    click={"type": ["boolean", "object"]},
    waitMs=_NUMBER,
    advanceMs=_NUMBER,
)

SETUP = _object(["notes", "extractor", "teacher", "actions", "tickMs"], notes=_TEXT, **_PROFILE)
IMPROVE = _object(["analysis"], analysis=_TEXT, instructions=_TEXT, **_PROFILE, newTests=_list(_TEST))
TEACHER = _object(["teacher"], teacher=_TEXT)
INSTRUCT = _object(["analysis", "instructions"], analysis=_TEXT, instructions=_TEXT)
_INVARIANT = _object(
    ["name", "why"],
    name=_TEXT,
    why=_TEXT,
    always=_TEXT,
    never=_TEXT,
    eventually=_TEXT,
    within=_NUMBER,
    when=_TEXT,
)
JUDGE = _object(["analysis", "invariants"], analysis=_TEXT, invariants=_list(_INVARIANT))
READER = _object(
    ["read", "format"],
    notes=_TEXT,
    read={"type": ["string", "null"]},
    format={"type": ["string", "null"]},
    score=_object([], label=_TEXT, expression=_TEXT) | {"type": ["object", "string"]},
    start=_list(_STEP),
    resume=_list(_STEP),
    controls=_ACTIONS,
    goal=_TEXT,
)


def verdicts(count: int) -> Schema:
    """Answers to that many yes-or-no questions."""
    verdict = _object(["reason", "yes"], reason=_TEXT, yes={"type": "boolean"})
    return _object(["verdicts"], verdicts=_list(verdict, minItems=count, maxItems=count))
